"""Matrix Market, in its coordinate and its array layout."""

import io

import numpy as np
lazy import scipy.io

from pca_lens.reading import limits
from pca_lens.reading.arrays import build_raw_table
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.table import Dialect


class MatrixMarket(FileFormat, frozen=True, tag="matrix_market"):
    title = "Matrix Market"
    signature = rb"(?i)\s*%%MatrixMarket"
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        content = content.strip() + b"\n"
        row_count, column_count, *_ = scipy.io.mminfo(io.BytesIO(content))
        limits.check_cell_count(row_count, column_count)
        matrix = scipy.io.mmread(io.BytesIO(content), spmatrix=False)
        dense = matrix if isinstance(matrix, np.ndarray) else matrix.toarray(order="F")
        return build_raw_table({"": dense}, None, Dialect(self.title))
