"""A sample of lines, split by one separator, with the type of each cell."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from pca_core.arrays import Array, FloatArray
from pca_lens.reading import cells
from pca_lens.reading.answer_scales import MAX_LEVEL_COUNT, is_answer
from pca_lens.reading.options import Separator

DELIMITERS: dict[Separator, str] = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "spaces": " "}
COMMENT = re.compile(r"\s*(%|#(?!\d|N/A|[A-Z/0]+[!?]))")

_MAX_SAMPLED_COLUMN_COUNT = 60

csv.field_size_limit(2**30)  # by default, a cell of over 128 kB is an error


@dataclass(frozen=True, eq=False)
class LineSample:
    """Parsed records. `texts`, `values` and `words` have shape (records, len(column_indices))."""

    records: list[list[str]]
    starts: list[int]  # the line on which each record begins, and last the number of lines
    width: int
    column_indices: Array
    texts: Array
    values: FloatArray
    words: Array

    @classmethod
    def parse(cls, lines: Sequence[str], separator: Separator, width: int | None = None) -> LineSample:
        if separator == "spaces":
            lines = [" ".join(filter(None, re.split(r"[ \t]", line.strip()))) + "\n" for line in lines]
        reader = csv.reader(lines, delimiter=DELIMITERS[separator], skipinitialspace=True)
        records, starts = [], [0]
        for record in reader:
            records.append([cell.strip() for cell in record])
            starts.append(reader.line_num)
        width = width or _find_modal_width(records)
        column_indices = np.unique(np.linspace(0, width - 1, _MAX_SAMPLED_COLUMN_COUNT).round().astype(int))
        indices = column_indices.tolist()
        flat = [record[index] if index < len(record) else "" for record in records for index in indices]
        texts = np.array(flat, dtype=object).reshape(-1, len(indices))
        parsed = cells.parse_cells(
            pa.array(flat, pa.string()), "comma" if separator == "semicolon" else "point"
        )
        values, words = parsed.values.reshape(texts.shape), parsed.words.reshape(texts.shape)
        for index in np.flatnonzero(words.sum(axis=0) > len(records) / 2):
            is_value = _find_worded_values(texts[:, index].tolist())
            values[is_value, index], words[is_value, index] = 0, False
        return cls(records, starts, width, column_indices, texts, values, words)

    @cached_property
    def filled(self) -> Array:
        return self.texts != ""

    @cached_property
    def numbers(self) -> Array:
        return ~np.isnan(self.values)

    @cached_property
    def blank(self) -> Array:
        return np.array([not any(record) for record in self.records], dtype=bool)

    @cached_property
    def comment(self) -> Array:
        return np.array([bool(record and COMMENT.match(record[0])) for record in self.records], dtype=bool)

    @cached_property
    def fits(self) -> Array:
        return np.array([len(record) == self.width for record in self.records], dtype=bool)

    @cached_property
    def is_rectangular(self) -> bool:
        """Whether all records have one width above 1. The header may be a cell short, as R writes it."""
        is_regular = self.fits | self.blank
        has_short_header = self.width > 2 and len(self.records[0]) == self.width - 1
        return self.width > 1 and bool(is_regular[int(has_short_header) :].all())

    @cached_property
    def body(self) -> Array:
        """Records that are as wide as the table and hold a number."""
        return self.fits & self.numbers.any(axis=1) & ~self.comment

    @cached_property
    def numeric(self) -> Array:
        """Columns that hold more numbers than words."""
        return self.numbers[self.body].sum(axis=0) > self.words[self.body].sum(axis=0)

    @cached_property
    def full(self) -> Array:
        """Records that fill more than half as many cells as a usual row, which a title does not."""
        counts = self.filled.sum(axis=1)
        return counts > max(1, np.median(counts[self.body]) / 2) if self.body.any() else counts > 1

    def get_line(self, index: int) -> str:
        return " ".join(filter(None, self.records[index]))


def _find_worded_values(column: list[str]) -> Array:
    """Mask the cells that are numbers with a unit or answers in words, if most of `column` are."""
    distinct = set(column)
    if len(distinct) <= MAX_LEVEL_COUNT:
        matching = set(filter(is_answer, distinct))
        if sum(cell in matching for cell in column) >= len(column) / 2:
            return np.array([cell in matching for cell in column])
    has_unit = cells.detect_unit(column) is not None
    return np.array([has_unit and bool(re.match(cells.NUMBER_WITH_UNIT, cell)) for cell in column])


def _find_modal_width(records: list[list[str]]) -> int:
    """Return the record width that covers the most cells, among records with a digit or an answer."""
    cell_counts: Counter[int] = Counter()
    for record in reversed(records):
        if (
            record
            and not COMMENT.match(record[0])
            and (re.search(r"\d", "".join(record)) or is_answer(record[-1]))
        ):
            cell_counts[len(record)] += len(record)
    return max(cell_counts, key=cell_counts.__getitem__, default=max(map(len, records), default=1) or 1)


def detect_separator(lines: Sequence[str]) -> tuple[Separator, LineSample]:
    """Return the separator that yields the most numbers and no ragged row, and `lines` split by it."""
    samples: dict[Separator, LineSample] = {}
    for separator, delimiter in DELIMITERS.items():
        marks = " \t" if separator == "spaces" else delimiter
        if any(mark in line for line in lines for mark in marks):
            samples[separator] = LineSample.parse(lines, separator)
    if not samples:
        return "comma", LineSample.parse(lines, "comma")
    return max(samples.items(), key=lambda item: _score_separator(*item))


def _score_separator(separator: Separator, sample: LineSample) -> tuple[bool, bool, float]:
    """Return a sort key: (yields numbers, has no ragged row, number count less unsplit cells)."""
    words = pa.array(sample.texts[sample.fits][sample.words[sample.fits]], pa.string())
    # Numbers still joined by another separator, as in "5;2" or "3.1,", show a wrong split.
    unsplit_count = cells.match_pattern(words, r"^[-+\d.eE]*\d\.?([ \t;|,]+[-+\d.eE]*)+$").sum()
    score = (
        float(sample.numbers[sample.body].sum() - 2 * unsplit_count)
        * sample.width
        / len(sample.column_indices)
    )
    if separator == "spaces":
        score /= 2  # spaces also occur inside names, as in "Plot 12"
    rows = np.flatnonzero(sample.body)
    if sample.width == 1 or score <= 0 or not len(rows):
        return False, sample.is_rectangular, score
    fitting = sample.fits | sample.blank | sample.comment
    return True, bool(fitting[rows[0] : rows[-1]].all() and fitting.mean() > 0.3), score
