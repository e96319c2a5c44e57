"""Remove the rows that are not observations: empty rows, repeated headers and summary rows."""

from collections import Counter
from dataclasses import replace

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_lens.notes import Note, SuggestedAction, format_count, quote_items
from pca_lens.reading.table import SkippedRow, Table, format_number
from pca_lens.reading.unparsed import UnparsedColumns
from pca_lens.reading.vocabulary import SUMMARY_ROW_NAMES

_MAX_CHECKED_COLUMN_COUNT = 12
_MAX_SUMMARY_ROW_COUNT = 8


def drop_non_data_rows(
    table: Table, unparsed: UnparsedColumns, keep_totals: bool
) -> tuple[Table, UnparsedColumns]:
    """Return `table` and `unparsed` without the rows that are not data. `keep_totals` keeps summary rows."""
    is_kept = ~_find_empty_rows(table, unparsed)
    notes = [] if is_kept.all() else [Note(f"Skipped {format_count(int((~is_kept).sum()), 'empty row')}.")]
    if header_rows := _find_repeated_headers(table, unparsed):
        is_kept[header_rows] = False
        notes.append(Note(f"Skipped {format_count(len(header_rows), 'repeat')} of the header."))
    summaries = {} if keep_totals else _find_summary_rows(table, unparsed, np.flatnonzero(is_kept))
    if summaries:
        is_kept[list(summaries)] = False
        text = f"Excluded {format_count(len(summaries), 'summary row')}: {quote_items(summaries.values())}."
        notes.append(Note(text, SuggestedAction("Keep as data", {"keep_totals": True})))
    if is_kept.all():
        return table, unparsed

    new_indices = np.cumsum(is_kept) - 1
    remaining = {name: cells[is_kept[cells.rows]] for name, cells in unparsed.items()}
    skipped = [
        SkippedRow(int(new_indices[row]) + 1, _format_row(table, unparsed, row))
        for row in sorted([*header_rows, *summaries])
    ]
    table = replace(
        table,
        numbers=table.numbers.T.compress(is_kept, axis=1).T,
        text_columns={name: categories[is_kept] for name, categories in table.text_columns.items()},
        frame_index=None if table.frame_index is None else table.frame_index[is_kept],
        skipped_rows=(*table.skipped_rows, *skipped),
        notes=(*table.notes, *notes),
    )
    return table, {
        name: replace(cells, rows=new_indices[cells.rows])
        for name, cells in remaining.items()
        if len(cells.rows)
    }


def _format_row(table: Table, unparsed: UnparsedColumns, row: int) -> str:
    numbers = [format_number(value) for value in table.numbers[row, :20] if not np.isnan(value)]
    return " ".join([*_get_unique_texts(table, unparsed, row)[:20], *numbers])


def _find_empty_rows(table: Table, unparsed: UnparsedColumns) -> Array:
    is_empty = np.ones(table.n_rows, dtype=bool)
    for categories in table.text_columns.values():
        is_empty &= categories.codes < 0
    for column in table.numbers.T:
        if not is_empty.any():
            break
        is_empty &= np.isnan(column)
    for cells in unparsed.values():
        is_empty[cells.rows] = False
    return is_empty


def _find_repeated_headers(table: Table, unparsed: UnparsedColumns) -> list[int]:
    """Return the rows in which most numeric columns hold their own name."""
    counts = Counter(
        row for name, cells in unparsed.items() for row in cells.rows[cells.texts == name].tolist()
    )
    return [row for row, count in counts.items() if count > len(table.numeric_indices) / 2]


def _find_summary_rows(table: Table, unparsed: UnparsedColumns, rows: Array) -> dict[int, str]:
    """Map each summary row among `rows` to its name.

    A trailing row must be named after a statistic and hold that statistic of the rows above. Without such
    a name, only a first or last row that equals the sum of all others counts.
    """
    named: dict[int, tuple[str, str]] = {}
    for row in reversed(rows[2:][-_MAX_SUMMARY_ROW_COUNT:].tolist()):
        texts = _get_unique_texts(table, unparsed, row)
        matches = (
            (text, key) for text in texts for key, name in SUMMARY_ROW_NAMES.items() if name.match(text)
        )
        if not (match := next(matches, None)):
            break
        named[row] = match
    summaries: dict[int, str] = {}
    for row, (text, statistic) in reversed(named.items()):
        other_rows = rows[(rows < row) & ~np.isin(rows, list(summaries))]
        if _holds_statistic(table.numbers, row, other_rows, statistic):
            summaries[row] = text
    if summaries or len(rows) < 5:
        return summaries
    for row in (int(rows[-1]), int(rows[0])):
        if _is_sum_of_other_rows(table.numbers, row):
            return {row: next(iter(_get_unique_texts(table, unparsed, row)), f"row {row + 1}")}
    return {}


def _get_unique_texts(table: Table, unparsed: UnparsedColumns, row: int) -> list[str]:
    """Return the texts in `row`, except the levels that it shares with other rows."""
    texts = [
        categories.levels[code]
        for categories in table.text_columns.values()
        if (code := categories.codes[row]) >= 0 and categories.counts[code] == 1
    ]
    return texts + [text for cells in unparsed.values() for text in cells.texts[cells.rows == row]]


def _holds_statistic(numbers: FloatArray, row: int, other_rows: Array, statistic: str) -> bool:
    """Return whether at least half of the numbers in `row` agree with `statistic` of `other_rows`."""
    agreements = []
    for column in np.flatnonzero(~np.isnan(numbers[row]))[:_MAX_CHECKED_COLUMN_COUNT]:
        value, others = numbers[row, column], numbers[other_rows, column]
        others = others[~np.isnan(others)]
        if len(others) < 2:
            continue
        decimal_count = len(np.format_float_positional(value).partition(".")[2])
        # A published mean or total is often weighted, or covers more rows than the table lists.
        is_approximate = statistic in ("sum", "mean")
        tolerance = 0.5 * 10.0**-decimal_count + (0.3 if is_approximate else 0.01) * others.std()
        expected = _compute_statistic(others, statistic)
        exceeds_all = statistic == "sum" and abs(value) > np.abs(others).max()
        agreements.append(exceeds_all or any(abs(value - each) <= tolerance for each in expected))
    return 2 * sum(agreements) >= len(agreements)


def _compute_statistic(values: FloatArray, statistic: str) -> list[float]:
    """Return each value that a row named after `statistic` may hold for the column `values`."""
    match statistic:
        case "sum":
            return [values.sum(), values.mean()]  # a column of rates has their mean
        case "std" | "var":
            return [getattr(np, statistic)(values, ddof=ddof) for ddof in (0, 1)]
        case "count":
            return [len(values)]
    return [getattr(np, statistic)(values)]


def _is_sum_of_other_rows(numbers: FloatArray, row: int) -> bool:
    columns = np.flatnonzero(np.abs(numbers[row]) > 0)[:_MAX_CHECKED_COLUMN_COUNT].tolist()
    mismatch_count = 0
    for column in columns:
        values = numbers[:, column]
        rest = np.nansum(values) - values[row]
        mismatch_count += bool(
            abs(rest - values[row]) > 1e-3 * abs(values[row]) or np.count_nonzero(values) < 4
        )
        if mismatch_count > len(columns) // 4:
            return False
    return len(columns) >= 2
