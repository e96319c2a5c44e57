"""Carry the options that name rows and columns over a change in how the file is read."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from pca_lens.notes import Problem
from pca_lens.options import Options
from pca_lens.preprocessing.row_ranges import format_row_ranges, parse_row_ranges
from pca_lens.reading import Table
from pca_lens.ui.workspace import Workspace

# A change to one of these yields other rows or columns. After the former, they are the same cells.
_LAYOUT_OPTIONS = frozenset({"encoding", "separator", "skip_rows", "header_rows"})
_RESHAPING_OPTIONS = _LAYOUT_OPTIONS | {"sheet", "transpose", "pivot", "patch"}
_COLUMN_OPTIONS = ("features", "labels", "exclude", "row_names", "subject", "keep", "ranges")
_ROW_OPTIONS = ("rows", "leave_out", "groups")


def adapt_to_reading(workspace: Workspace, old: Options, changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return the further changes that keep the options `old` valid for the table that `changes` yield."""
    reading_changes = {name: value for name, value in changes.items() if name in _RESHAPING_OPTIONS}
    new, given = old.update(reading_changes), old.to_dict()
    if new == old or not given.keys() & {*_COLUMN_OPTIONS, *_ROW_OPTIONS, "image_width"}:
        return {}
    old_table, new_table = _find_table(workspace, old), _find_table(workspace, new)
    if new_table is None:  # the user will correct the option, and then needs the others again
        return {}
    renames = dict(zip(new_table.names, new_table.names, strict=True))
    if old_table is None or not reading_changes.keys() <= _LAYOUT_OPTIONS:
        return _rename_columns(old, renames) | dict.fromkeys((*_ROW_OPTIONS, "image_width"))
    if len(old_table.file_columns) == len(new_table.file_columns):
        renames |= dict(zip(old_table.file_columns, new_table.file_columns, strict=True))
    return _rename_columns(old, renames) | _shift_rows(old, old_table.n_rows, new_table.n_rows)


def _find_table(workspace: Workspace, options: Options) -> Table | None:
    try:
        return workspace.get_table(options)
    except Problem:
        return None


def _rename_columns(options: Options, renames: Mapping[str, str]) -> dict[str, Any]:
    """Replace each column name by its entry in `renames`, and drop those that have none."""
    current = options.preprocessing

    def rename_all(names: Iterable[str]) -> list[str]:
        return [renames[name] for name in names if name in renames]

    changes: dict[str, Any] = {
        option: rename_all(getattr(current, option)) for option in ("features", "labels", "exclude")
    }
    for option in ("keep", "ranges"):
        filters = getattr(current, option)
        changes[option] = [(renames[name], *condition) for name, *condition in filters if name in renames]
    for option in ("row_names", "subject"):  # where "" stands for no column
        changes[option] = (name := getattr(current, option)) and renames.get(name)
    return changes


def _shift_rows(options: Options, old_count: int, new_count: int) -> dict[str, Any]:
    """Renumber the rows of a table that has gained or lost rows at its top."""

    def shift_ranges(row_ranges: str) -> str:
        try:
            indices = np.flatnonzero(parse_row_ranges(row_ranges, old_count)) + new_count - old_count
        except Problem:  # row names, which need no shift
            return row_ranges
        return format_row_ranges(indices[indices >= 0])

    current = options.preprocessing
    return {
        "rows": shift_ranges(current.rows),
        "leave_out": shift_ranges(current.leave_out),
        "groups": [(name, shift_ranges(row_ranges)) for name, row_ranges in current.groups],
    }
