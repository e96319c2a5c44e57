"""The intermediate value between a file format and a Table: columns with the types that the file declares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa
lazy import pandas as pd

from pca_core.arrays import Array
from pca_lens.notes import Note
from pca_lens.reading.table import Dialect, ImageShape, Photo, PresetHint, SkippedRow

type RawColumn = pa.ChunkedArray | pa.Array | Array


@dataclass(frozen=True, eq=False)
class RawTable:
    """The result of `FileFormat.read`. Fields that `Table` also has are passed on to it.

    A column of an Arrow dictionary type is a declared categorical: its text is not parsed as numbers.
    """

    names: Sequence[str] | None  # None without a header; may hold empty and duplicate names
    columns: list[RawColumn]  # of equal length
    dialect: Dialect
    notes: tuple[Note, ...] = ()
    annotation_columns: frozenset[str] = frozenset()
    image: ImageShape | None = None
    photo: Photo | None = None
    has_row_names: bool = False  # the first column is declared to name the rows
    frame_index: pd.Index | None = None
    preset_hint: PresetHint | None = None
    samples_in_columns: bool = False
    sample_labels: Mapping[str, Sequence[str]] = frozendict()  # name -> one text per sample column
    skipped_rows: tuple[SkippedRow, ...] = ()
    skipped_columns: tuple[str, ...] = ()
