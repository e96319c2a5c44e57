"""The names of a table's rows: the values of its row-name column, or else the row numbers."""

import fnmatch
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy import pandas as pd

from pca_core.arrays import Array
from pca_lens.notes import Problem, format_count, join_items, quote_text
from pca_lens.preprocessing.row_ranges import format_row_ranges, parse_row_ranges
from pca_lens.reading import Categories, Table
from pca_lens.reading.table import format_number

_TERM = re.compile(r'\s*(?:"((?:[^"]|"")*)"|([^,;]*[^,;\s]))')  # a quoted name, or the text up to a separator


@dataclass(frozen=True, eq=False)
class RowNames:
    """Methods take indices into `table`."""

    table: Table
    column: str | None

    def get_names(self, indices: Array) -> list[str]:
        if self.column is None:
            return [f"row {index + 1}" for index in indices.tolist()]
        values = self.table.get_column(self.column)[indices]
        if isinstance(values, Categories):
            names = values.to_strings().tolist()
        else:
            names = ["" if value != value else format_number(value) for value in values.tolist()]
        return [name or f"row {index + 1}" for name, index in zip(names, indices.tolist(), strict=True)]

    def build_index(self, indices: Array) -> pd.Index:
        """Return the index of a result table. A DataFrame's own index is kept, so that results join it."""
        frame_index = self.table.frame_index
        if frame_index is not None and (self.column is None or not _is_default_index(frame_index)):
            return frame_index[indices]
        if self.column is None:
            return pd.Index(indices + 1, name="row")
        name = "row" if self.column in self.table.unnamed_columns else self.column
        return pd.Index(self.get_names(indices), name=name, dtype="str")

    def find_rows(self, text: str, allows_partial: bool = False) -> Array:
        """Return a mask (table rows,) for a list of numbers, ranges, names and patterns such as "ctrl*".

        A number stands for a row number if there is such a row; in double quotes it is a name. With
        `allows_partial`, a term that is no row's name matches every name that contains it.
        """
        if self.column is None:
            return parse_row_ranges(text, self.table.n_rows)
        mask = np.zeros(self.table.n_rows, dtype=bool)
        if '"' not in text and (numbered := self._parse_numbers(text)) is not None:
            return numbered
        for quoted, term in _TERM.findall(text):
            if term and (numbered := self._parse_numbers(term)) is not None:
                mask |= numbered
                continue
            name = term or quoted.replace('""', '"')
            indices = self._indices_by_name.get(name) or self._search(name, allows_partial)
            if not indices:
                raise Problem(f"No row has the name or number {quote_text(name)}.")
            mask[indices] = True
        return mask

    def find_patterns(self, text: str) -> list[str]:
        """Return the terms of the list `text` that have a wildcard and are no row's name, in quotes."""
        terms = (term or quoted.replace('""', '"') for quoted, term in _TERM.findall(text))
        return [
            quote_row_name(term)
            for term in terms
            if re.search(r"[*?]", term) and term not in self._indices_by_name
        ]

    def format_rows(self, mask: Array, previous_text: str = "") -> str:
        """Return the list for `mask` (table rows,), with the patterns of `previous_text` that it covers."""
        patterns = [each for each in self.find_patterns(previous_text) if mask[self.find_rows(each)].all()]
        return ", ".join([format_row_ranges(np.flatnonzero(mask)), *dict.fromkeys(patterns)])

    @cached_property
    def _indices_by_name(self) -> dict[str, list[int]]:
        indices: dict[str, list[int]] = {}
        for index, name in enumerate(self.get_names(np.arange(self.table.n_rows))):
            indices.setdefault(name, []).append(index)
        return indices

    def _parse_numbers(self, text: str) -> Array | None:
        try:
            return parse_row_ranges(text, self.table.n_rows)
        except Problem:
            return None

    def _search(self, term: str, allows_partial: bool) -> list[int]:
        """Match `term` in any letter case, with * and ? as wildcards."""
        pattern = term.replace("[", "[[]")
        for candidate in (pattern, f"*{pattern}*")[: 1 + allows_partial]:
            matches = filter(
                re.compile(fnmatch.translate(candidate), re.IGNORECASE).match, self._indices_by_name
            )
            if indices := [index for name in matches for index in self._indices_by_name[name]]:
                return indices
        return []

    def summarise(self, indices: Array, max_count: int = 6) -> str:
        """Return a phrase such as "2 rows (4 and 11)", which names up to `max_count` of them."""
        shown = indices[:max_count]
        names = map(quote_text, self.get_names(shown)) if self.column else map(str, shown + 1)
        return f"{format_count(len(indices), 'row')} ({join_items(names, len(indices), max_count)})"


def quote_row_name(name: str) -> str:
    """Return `name` as one term of a list of rows, whatever characters it has."""
    return '"' + name.replace('"', '""') + '"'


def _is_default_index(index: pd.Index) -> bool:
    return index.name is None and np.array_equal(index, np.arange(len(index)))
