"""Find the text columns that hold numbers, and parse them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import batched

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Array, FloatArray
from pca_lens.notes import Note, quote_items, quote_text
from pca_lens.reading import cells, vocabulary
from pca_lens.reading.decimal_marks import weigh_decimal_marks
from pca_lens.reading.options import Decimal
from pca_lens.reading.unparsed import UnparsedCells

_SAMPLE_CELL_COUNT = 200  # per column, to rule out numbers
_MARK_SAMPLE_CELL_COUNT = 20_000
_BATCH_CELL_COUNT = 200_000
_MAX_LEVEL_COUNT = 12  # of a column that mixes numbers and a word as levels, such as doses and "control"


@dataclass
class ParsedColumns:
    numbers: dict[str, FloatArray] = field(default_factory=dict)
    unparsed: dict[str, UnparsedCells] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)


def parse_text_columns(
    columns: dict[str, pa.ChunkedArray], decimal: Decimal, numeric_column_count: int, is_transposed: bool
) -> ParsedColumns:
    """Parse those of the string `columns` that mostly hold numbers, and delete them from it to free memory.

    `numeric_column_count` counts the table's other columns, which are typed as numbers. If `is_transposed`,
    each column is a sample, and may hold many annotations in words.
    """
    result = ParsedColumns()
    if not columns:
        return result
    batch_size = _BATCH_CELL_COUNT // len(next(iter(columns.values()))) + 1
    names, units = _find_candidates(columns, decimal, numeric_column_count)

    def parse_batch(batch_names: Sequence[str]) -> ParsedColumns:
        texts = {name: _remove_unit(columns[name], units.get(name)) for name in batch_names}
        batch = _parse_batch(texts, decimal, is_transposed)
        for name in batch.numbers:
            if name not in batch.unparsed or not batch.unparsed[name].words.any():
                del columns[name]
        del texts
        pa.default_memory_pool().release_unused()
        return batch

    with ThreadPoolExecutor(min(pa.cpu_count(), 4)) as executor:
        for batch in executor.map(parse_batch, batched(names, batch_size, strict=False)):
            result.numbers |= batch.numbers
            result.unparsed |= batch.unparsed
            result.notes += batch.notes
    if not is_transposed:
        _restore_level_columns(result)
    for name in result.numbers:
        columns.pop(name, None)
    if names := [name for name in units if name in result.numbers]:
        removed = dict.fromkeys(units[name] for name in names)
        result.notes.append(
            Note(f"Read {quote_items(names)} as numbers, without the unit {quote_items(removed)}.")
        )
    return result


def _parse_batch(columns: Mapping[str, pa.Array], decimal: Decimal, is_transposed: bool) -> ParsedColumns:
    result, flat = ParsedColumns(), _concatenate_columns(list(columns.values()))
    shape = (len(columns), len(flat) // len(columns))
    parsed = cells.parse_cells(flat, decimal)
    has_percent = cells.find_character(flat, "%").reshape(shape)
    has_other_mark = cells.find_character(flat, "," if decimal == "point" else ".").reshape(shape).any(axis=1)
    for index, name in enumerate(columns):
        column = flat.slice(index * shape[1], shape[1])
        values, words = parsed.values.reshape(shape)[index], parsed.words.reshape(shape)[index]
        missing = np.flatnonzero(np.isnan(values))
        number_count = len(values) - len(missing)
        max_word_count = 4 * number_count if is_transposed else max(number_count / 5, number_count > 2)
        if words.sum() > max_word_count or (number_count == 0 and not _is_below_limit_throughout(column)):
            continue
        if has_other_mark[index]:
            mark = weigh_decimal_marks(column[:: len(column) // _MARK_SAMPLE_CELL_COUNT + 1]).mark
            if mark and mark != decimal:
                values = cells.parse_cells(column, mark).values
        if _mixes_percentages_and_fractions(values, has_percent[index]):
            values[has_percent[index]] /= 100
            result.notes.append(
                Note(f"Read the percentages in {quote_text(name)} as fractions, like its other cells.")
            )
        result.numbers[name] = values
        if len(missing):
            encoded = pc.utf8_trim_whitespace(column.take(missing).fill_null("")).dictionary_encode()
            texts, codes = encoded.dictionary.to_numpy(zero_copy_only=False), encoded.indices.to_numpy()
            if (is_reported := ~np.isin(texts, vocabulary.STANDARD_MISSING_TOKENS)[codes]).any():
                result.unparsed[name] = UnparsedCells(missing, texts[codes], words[missing])[is_reported]
    return result


def _remove_unit(column: pa.Array, unit: str | None) -> pa.Array:
    return pc.replace_substring_regex(column, re.escape(unit) + r"\s*$", "") if unit else column


def _find_candidates(
    columns: Mapping[str, pa.Array], decimal: Decimal, numeric_column_count: int
) -> tuple[list[str], dict[str, str]]:
    """Return the names of the columns that may be numeric by a sample of rows, and their units."""
    row_count = len(next(iter(columns.values())))
    sample_rows = np.arange(0, row_count, row_count // _SAMPLE_CELL_COUNT + 1)
    samples = [column.take(sample_rows) for column in columns.values()]
    flat = _concatenate_columns(samples)
    word_fractions = cells.parse_cells(flat, decimal).words.reshape(len(samples), -1).mean(axis=1)
    may_be_id = cells.match_pattern(flat, r"^(0\d+|\d{16,})$").reshape(len(samples), -1).any(axis=1)
    candidates, units, identifiers = [], {}, set()
    for index, name in enumerate(columns):
        if word_fractions[index] > 0.5 and (unit := cells.detect_unit(samples[index].to_pylist())):
            units[name] = unit
            candidates.append(name)
        elif word_fractions[index] < 0.9:
            candidates.append(name)
            if may_be_id[index] and cells.is_identifier(samples[index].to_pylist()):
                identifiers.add(name)
    # If most columns are zero-padded, that is the file's number format.
    if len(identifiers) <= max(1, (len(candidates) + numeric_column_count) / 2):
        candidates = [name for name in candidates if name not in identifiers]
    return candidates, units


def _is_below_limit_throughout(column: pa.Array) -> bool:
    """Return whether a `column` without numbers or words has values such as "<0.5", and none such as ">5"."""
    return bool(
        cells.match_pattern(column, r"^< ?\d").any() and not cells.match_pattern(column, "[>≥]").any()
    )


def _concatenate_columns(columns: list[pa.ChunkedArray]) -> pa.Array:
    """Join `columns`, so that parsing thousands of them costs no more than their cells."""
    chunks = [chunk for column in columns for chunk in column.chunks]
    return pa.chunked_array(chunks, pa.string()).cast(pa.large_string()).combine_chunks()


def _mixes_percentages_and_fractions(values: FloatArray, has_percent: Array) -> bool:
    """Return whether the cells without a percent sign are fractions, as a spreadsheet stores percentages."""
    if not has_percent.any() or has_percent.all():
        return False
    is_nonzero = np.abs(values) > 0
    percentages, others = np.abs(values[has_percent & is_nonzero]), np.abs(values[~has_percent & is_nonzero])
    return bool(len(percentages) and len(others) and np.median(percentages) > 10 * np.median(others))


def _restore_level_columns(result: ParsedColumns) -> None:
    """Remove from `result` the columns in which a word is one more level, and not a missing value."""
    word_counts = {name: Counter(each.texts[each.words]) for name, each in result.unparsed.items()}
    column_counts = Counter(word for counts in word_counts.values() for word in counts)
    for name, counts in word_counts.items():
        words = [word for word in counts if column_counts[word] <= 2]
        if not words:
            continue
        values = result.numbers[name][~np.isnan(result.numbers[name])]
        has_few_levels = len(np.unique(values)) <= min(_MAX_LEVEL_COUNT, len(values) / 2)
        if any(
            vocabulary.CONTROL_LEVEL.match(word) or (has_few_levels and counts[word] > 1) for word in words
        ):
            del result.numbers[name], result.unparsed[name]
