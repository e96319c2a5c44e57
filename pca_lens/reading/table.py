"""The result of reading: a Table, its columns and its dialect."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
lazy import pandas as pd

from pca_core.arrays import Array, FloatArray
from pca_lens.notes import Note, Problem, quote_text
from pca_lens.reading.cells import parse_cells
from pca_lens.reading.options import Decimal, Separator

type PresetHint = Literal["counts", "intensities", "community"]


@dataclass(frozen=True, eq=False)
class Categories:
    """A text column. `codes`, shape (n_rows,), index into `levels`; -1 marks an empty cell."""

    codes: Array
    levels: Array  # of str

    @classmethod
    def from_unsorted_levels(cls, codes: Array, levels: Array) -> Categories:
        """Sort `levels` naturally and remap `codes`. Over 1,000 levels keep their order."""
        if len(levels) > 1000:
            return cls(codes, levels)
        order = sorted(range(len(levels)), key=[_get_natural_sort_key(level) for level in levels].__getitem__)
        return cls(np.append(np.argsort(order), -1).astype(np.int32)[codes], levels[order])

    @classmethod
    def from_numbers(cls, values: FloatArray) -> Categories:
        """Make each distinct number in `values` a level, in ascending order."""
        distinct = np.unique(values)
        distinct = distinct[~np.isnan(distinct)]
        codes = np.where(np.isnan(values), -1, np.searchsorted(distinct, values)).astype(np.int32)
        return cls(codes, np.array([format_number(value) for value in distinct], dtype=object))

    def __getitem__(self, rows: Array | slice) -> Categories:
        return Categories(self.codes[rows], self.levels)

    @cached_property
    def counts(self) -> Array:
        """The number of rows at each level."""
        return np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]

    @property
    def present_levels(self) -> list[str]:
        return list(self.levels[self.counts > 0])

    def to_strings(self) -> Array:
        """Return the level of each row, shape (n_rows,), with "" for an empty cell."""
        if not len(self.levels):
            return np.full(len(self.codes), "", dtype=object)
        return np.where(self.codes < 0, "", self.levels[self.codes])


@dataclass(frozen=True)
class Dialect:
    """How a file was read: each detected value, or the option that overrode it."""

    kind: str
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: Separator | None = None
    decimal: Decimal | None = None
    skip_rows: int | None = None
    header_rows: int | None = None
    has_units: bool = False  # in a header row of their own
    data_line: int = 0  # lines above the first row of data
    columns: tuple[str, ...] = ()  # every column of the file, empty ones too
    transposed: bool = False  # the samples were in the columns
    sample_columns: tuple[str, ...] = ()  # the file's columns that became rows
    has_group_row: bool = False  # a header row assigns the columns to groups
    pivot: str | None = None  # the value column, if the table was pivoted from long format
    ambiguous_cell: str | None = None  # a number such as "1,234", if no cell proves the decimal mark
    answer_codes: Mapping[str, Mapping[str, float]] = frozendict()  # column -> answer in words -> value
    bit_depth: int | None = None  # of an image file's pixels


@dataclass(frozen=True)
class SkippedRow:
    """A line of the file that is not a row of the table."""

    index: int | None  # of the table row that follows it; None if it is not among the rows
    text: str


@dataclass(frozen=True)
class ImageShape:
    """The shape, in pixels, to which a row's features reshape in row-major order."""

    height: int
    width: int
    channels: int = 1


@dataclass(frozen=True)
class Photo:
    """An image whose tiles, in row-major order, are the rows of a table. Edge tiles are padded."""

    height: int
    width: int
    tile: ImageShape
    file_size: tuple[int, int] | None = None  # (width, height) in the file, if it was scaled down


@dataclass(frozen=True, eq=False)
class Table:
    """Named numeric and text columns with one row per observation."""

    names: tuple[str, ...]  # unique, in the file's order
    numeric_indices: Mapping[str, int]  # the index of each numeric column in `numbers`
    numbers: FloatArray  # (rows, numeric columns), NaN where missing
    text_columns: Mapping[str, Categories]
    dialect: Dialect
    notes: tuple[Note, ...] = ()
    unnamed_columns: frozenset[str] = frozenset()  # columns under an empty cell of a header
    annotation_columns: frozenset[str] = frozenset()  # columns that the file keeps beside its matrix
    image: ImageShape | None = None
    photo: Photo | None = None
    row_name_column: str | None = None  # if the source declares one, as a pandas index does
    frame_index: pd.Index | None = None  # the caller's labels of the rows, for in-memory data
    preset_hint: PresetHint | None = None  # the kind of data that the exporting program writes
    feature_titles: Mapping[str, str] = frozendict()  # column name -> gene or protein symbol
    skipped_rows: tuple[SkippedRow, ...] = ()
    skipped_columns: tuple[str, ...] = ()  # names of the file's columns that are not in the table
    joined_columns: tuple[str, ...] = ()  # the last of `names`, which are not in the file

    @property
    def file_columns(self) -> tuple[str, ...]:
        return self.names[: len(self.names) - len(self.joined_columns)]

    @property
    def n_rows(self) -> int:
        return len(self.numbers)

    def get_column(self, name: str) -> FloatArray | Categories:
        """Return the column `name`: a view of shape (n_rows,) if it is numeric."""
        return (
            self.text_columns[name]
            if name in self.text_columns
            else self.numbers[:, self.numeric_indices[name]]
        )

    def get_categories(self, name: str) -> Categories:
        """Return the column `name` as categories, even if it is numeric."""
        column = self.get_column(name)
        return column if isinstance(column, Categories) else Categories.from_numbers(column)

    def get_numbers(self, names: Sequence[str]) -> FloatArray:
        """Return the columns `names`, shape (n_rows, len(names)); a view if they are adjacent and numeric.

        In a text column, each cell that is not a number becomes NaN.
        """
        if self.text_columns.keys() & names:
            return np.array([self._parse_column(name) for name in names]).T
        indices = [self.numeric_indices[name] for name in names]
        if indices and indices == list(range(indices[0], indices[-1] + 1)):
            return self.numbers[:, indices[0] : indices[-1] + 1]
        return self.numbers[:, indices]

    def _parse_column(self, name: str) -> FloatArray:
        column = self.get_column(name)
        if not isinstance(column, Categories):
            return column
        values = parse_cells(pa.array(column.levels, pa.string()), self.dialect.decimal or "point").values
        if np.isnan(values).all():
            raise Problem(f"{quote_text(name)} holds no numbers, so it cannot be a feature.")
        return np.append(values, np.nan)[column.codes]


def format_number(value: float) -> str:
    """Format `value` with 15 significant digits, or all those of an exact integer."""
    return f"{value:.16g}" if 1e15 <= abs(value) <= 2**53 else f"{value:.15g}"


def _get_natural_sort_key(text: str) -> list[tuple[float, str]]:
    parts = re.findall(r"([0-9]+(?:\.[0-9]+)?)|([^0-9]+)", text.casefold())
    return [(float(digits or "inf"), letters) for digits, letters in parts]
