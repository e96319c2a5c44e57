"""Source to Table: read a file or an in-memory table, and record each decision that this took."""

from pca_lens.reading.formats import is_sample_count_file
from pca_lens.reading.images import is_image
from pca_lens.reading.reader import read_table, read_table_like
from pca_lens.reading.sample import DELIMITERS
from pca_lens.reading.sheets import SheetProblem
from pca_lens.reading.source import Source
from pca_lens.reading.table import Categories, Dialect, ImageShape, Photo, Table, format_number

__all__ = [
    "DELIMITERS",
    "Categories",
    "Dialect",
    "ImageShape",
    "Photo",
    "SheetProblem",
    "Source",
    "Table",
    "format_number",
    "is_image",
    "is_sample_count_file",
    "read_table",
    "read_table_like",
]
