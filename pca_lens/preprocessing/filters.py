"""Select rows by number or name, by label and by range."""

import sys

import numpy as np

from pca_core.arrays import Array
from pca_lens.notes import Note, Problem, SuggestedAction, format_count, quote_items, quote_text
from pca_lens.preprocessing.options import PreprocessingOptions
from pca_lens.preprocessing.roles import check_column_names
from pca_lens.preprocessing.row_names import RowNames
from pca_lens.preprocessing.row_ranges import parse_row_ranges
from pca_lens.reading import Categories, Table

USE_ALL_ROWS = SuggestedAction("Use all rows", dict.fromkeys(("rows", "keep", "ranges", "leave_out")))
UNBOUNDED = sys.float_info.max  # the open end of a range; JSON has no infinity
NAMED_GROUP_LABEL = "named group"
_UNGROUPED_LEVEL = "other rows"


def filter_rows(row_names: RowNames, options: PreprocessingOptions) -> tuple[Array, list[Note]]:
    """Return the indices of the rows that pass the filters and are not excluded, with notes on both."""
    table, notes = row_names.table, []
    mask, conditions = evaluate_conditions(row_names, options)
    if conditions:
        kept = format_count(int(mask.sum()), "row")
        notes.append(
            Note(f"Kept the {kept} of {table.n_rows:,} where {' and '.join(conditions)}.", USE_ALL_ROWS)
        )
    if options.leave_out:
        is_excluded = mask & row_names.find_rows(options.leave_out)
        mask &= ~is_excluded
        action = SuggestedAction("Include them again", {"leave_out": None})
        notes.append(Note(f"Excluded {row_names.summarise(np.flatnonzero(is_excluded))}.", action))
    row_indices = np.flatnonzero(mask)
    check_row_count(len(row_indices), USE_ALL_ROWS if len(row_indices) < table.n_rows else None)
    return row_indices, notes


def check_row_count(row_count: int, action: SuggestedAction | None) -> None:
    if row_count < 3:
        available = f"{'is' if row_count == 1 else 'are'} {format_count(row_count, 'row')}"
        raise Problem(f"PCA needs at least three rows, and there {available} to use.", action)


def build_named_groups(table: Table, options: PreprocessingOptions) -> Categories:
    """Return the label formed by `options.groups`. A row in several groups belongs to the last."""
    levels = list(dict.fromkeys([*(name for name, _ in options.groups), _UNGROUPED_LEVEL]))
    codes = np.full(table.n_rows, levels.index(_UNGROUPED_LEVEL), dtype=np.int32)
    for name, row_ranges in options.groups:
        codes[parse_row_ranges(row_ranges, table.n_rows)] = levels.index(name)
    return Categories(codes, np.array(levels, dtype=object))


def evaluate_conditions(row_names: RowNames, options: PreprocessingOptions) -> tuple[Array, list[str]]:
    """Return the mask (table rows,) of the rows that pass the filters, and a clause for each filter."""
    table = row_names.table
    check_column_names(table, {*dict(options.keep), *(name for name, _, _ in options.ranges)})
    mask, conditions = np.ones(table.n_rows, dtype=bool), []
    if options.rows:
        mask &= row_names.find_rows(options.rows)
        conditions.append(f"the row is in {quote_text(options.rows)}")
    for name, levels in options.keep:
        categories = table.get_categories(name)
        mask &= np.isin(categories.codes, np.flatnonzero(np.isin(categories.levels, levels)))
        conditions.append(f"{quote_text(name)} is {'one of ' if levels[1:] else ''}{quote_items(levels)}")
    for name, minimum, maximum in options.ranges:
        values = table.get_column(name)
        if isinstance(values, Categories):
            raise Problem(f"{quote_text(name)} holds text, so it has no range.", USE_ALL_ROWS)
        mask &= (values >= minimum) & (values <= maximum)
        conditions.append(f"{quote_text(name)} is {_describe_range(minimum, maximum)}")
    return mask, conditions


def _describe_range(minimum: float, maximum: float) -> str:
    if minimum <= -UNBOUNDED:
        return f"at most {maximum:g}"
    return f"at least {minimum:g}" if maximum >= UNBOUNDED else f"from {minimum:g} to {maximum:g}"
