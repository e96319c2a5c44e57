"""Convert raw columns of any type to a Table of uniquely named numeric and text columns."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Array, FloatArray
from pca_lens.notes import Note, Problem, SuggestedAction, quote_items, quote_text
from pca_lens.reading import cells, limits
from pca_lens.reading.answer_scales import (
    MAX_LEVEL_COUNT,
    AnswerCodes,
    DeclaredLevels,
    describe_answer_codes,
    encode_answers,
    find_answer_codes,
)
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawColumn, RawTable
from pca_lens.reading.table import Categories, Table
from pca_lens.reading.text_numbers import parse_text_columns
from pca_lens.reading.unparsed import UnparsedCells, UnparsedColumns


def build_table(
    raw: RawTable, options: ReadingOptions, is_transposed: bool, fitted_codes: AnswerCodes
) -> tuple[Table, UnparsedColumns]:
    """Return the Table, and its unparsed cells. Empties `raw.columns`, to free memory early.

    `is_transposed` says that each column is a sample. `fitted_codes` override detected answer scales.
    """
    row_count = len(raw.columns[0]) if raw.columns else 0
    if not row_count:
        raise Problem("The table has no rows.")
    limits.check_cell_count(row_count, len(raw.columns))
    given = [unicodedata.normalize("NFC", name) for name in raw.names or [""] * len(raw.columns)]
    names, name_notes = make_unique_names(given)
    columns = dict(zip(names, raw.columns, strict=True))
    raw.columns.clear()

    text_names = [name for name, column in columns.items() if not _is_numeric(column)]
    factors = {name: _get_levels(columns[name]) for name in text_names if _is_categorical(columns[name])}
    declared = {
        name: _cast_to_text(columns.pop(name))
        for name in text_names
        if name in factors or _is_integer(columns[name])
    }
    undeclared = {name: _cast_to_text(columns.pop(name)) for name in text_names if name not in declared}
    parsed = parse_text_columns(undeclared, raw.dialect.decimal or "point", len(columns), is_transposed)
    strings = declared | undeclared
    texts = {
        name: encode_categories(strings[name].combine_chunks()) for name in text_names if name in strings
    }
    answer_codes = find_answer_codes(texts, factors, fitted_codes) if options.answer_scales else {}
    columns |= parsed.numbers
    parsed.numbers.clear()
    columns |= {name: encode_answers(texts.pop(name), codes) for name, codes in answer_codes.items()}

    unnamed = {name for name, original in zip(names, given, strict=True) if not original}
    empty = {name for name in unnamed if _is_empty(texts[name] if name in texts else columns[name])}
    numeric_names = [name for name in names if name not in texts and name not in empty]
    numbers = np.empty((row_count, len(numeric_names)), order="F")
    for index, name in enumerate(numeric_names):
        _copy_into(numbers[:, index], columns.pop(name))
        if np.isinf(numbers[:, index]).any():
            rows = np.flatnonzero(np.isinf(numbers[:, index]))
            numbers[rows, index] = np.nan
            parsed.unparsed.setdefault(name, UnparsedCells(rows, np.full(len(rows), "inf", object), rows < 0))
        if row_count > 100_000:
            pa.default_memory_pool().release_unused()
    table = Table(
        names=tuple(name for name in names if name not in empty),
        numeric_indices={name: index for index, name in enumerate(numeric_names)},
        numbers=numbers,
        text_columns={name: categories for name, categories in texts.items() if name not in empty},
        dialect=replace(raw.dialect, columns=tuple(names), answer_codes=answer_codes),
        notes=(*raw.notes, *name_notes, *parsed.notes, *describe_answer_codes(answer_codes)),
        unnamed_columns=frozenset(unnamed if raw.names else ()),
        annotation_columns=raw.annotation_columns,
        image=raw.image,
        photo=raw.photo,
        row_name_column=names[0] if raw.has_row_names and names[0] not in empty else None,
        frame_index=raw.frame_index,
        preset_hint=raw.preset_hint,
        skipped_rows=raw.skipped_rows,
        skipped_columns=raw.skipped_columns,
    )
    return table, parsed.unparsed


def make_unique_names(given: Sequence[str]) -> tuple[list[str], list[Note]]:
    """Replace each empty name in `given` by V1, V2, ... by position, and number the duplicates."""
    own = set(given)
    indices = (f"V{index}" for index in range(1, len(given) + 1))
    names = [
        name or (f"{index} (unnamed)" if index in own else index)
        for name, index in zip(given, indices, strict=True)
    ]
    taken, seen = set(names), Counter[str]()
    if len(taken) == len(names):
        return names, []
    for index, name in enumerate(names):
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        if seen[name] > 1:
            names[index] = f"{name} ({seen[name]})"
    repeated = [name for name, count in seen.items() if count > 1]
    return names, [Note(f"Numbered the columns that share a name: {quote_items(repeated)}.")]


def encode_categories(column: pa.Array) -> Categories:
    """Dictionary-encode the strings in `column`, trimmed and in Unicode form NFC."""
    text_arrays = column.fill_null("").dictionary_encode()
    trimmed = cells.normalise_unicode(pc.utf8_trim(text_arrays.dictionary, " \t\r\n\0\xa0"), "NFC")
    merged = pc.if_else(pc.equal(trimmed, ""), None, trimmed).dictionary_encode()
    levels = Categories.from_unsorted_levels(
        merged.indices.fill_null(-1).to_numpy(), merged.dictionary.to_numpy(zero_copy_only=False)
    )
    return levels[text_arrays.indices.to_numpy()]


def resolve_case_variants(table: Table, merge: bool, names: Iterable[str]) -> Table:
    """In the columns `names`, merge levels that differ only in case, or ask, as "Aa" may not be "aa"."""
    text, notes = dict(table.text_columns), []
    for name in names:
        if not (categories := table.text_columns.get(name)) or len(categories.levels) > min(
            1000, table.n_rows / 2
        ):
            continue
        modal: dict[str, int] = {}
        for level in np.argsort(-categories.counts, kind="stable"):
            modal.setdefault(_fold_case(categories.levels[level]), level)
        targets = np.array([modal[_fold_case(level)] for level in categories.levels], dtype=int)
        variants = np.flatnonzero(targets != np.arange(len(targets)))
        if not len(variants):
            continue
        pair = f"{quote_items(categories.levels[[targets[variants[0]], variants[0]]])} in {quote_text(name)}"
        if merge:
            kept, codes = np.unique(targets, return_inverse=True)
            text[name] = Categories(np.append(codes, -1)[categories.codes], categories.levels[kept])
            notes.append(Note(f"Merged spellings such as {pair}."))
        else:
            action = SuggestedAction("Merge them", {"merge_case": True})
            notes.append(Note(f"Are {pair} the same group? They were kept apart.", action, is_question=True))
    return replace(table, text_columns=text, notes=(*table.notes, *notes))


def _fold_case(level: str) -> str:
    return unicodedata.normalize("NFKC", level).casefold().rstrip(".")


def _is_integer(column: RawColumn) -> bool:
    return column.dtype.kind in "iu" if isinstance(column, np.ndarray) else pa.types.is_integer(column.type)


def _is_numeric(column: RawColumn) -> bool:
    """Return whether `column` has a numeric type. Integers that are mostly too long for a float are ids."""
    if _is_integer(column):
        first = column[0] if isinstance(column, np.ndarray) else column[0].as_py()
        if first is not None and abs(int(first)) < 2**40:
            return True
        return not (np.abs(np.asarray(column[:1000], dtype=float)) > 2**53).mean() > 0.5
    if isinstance(column, np.ndarray):
        return column.dtype.kind == "f"
    return any(check(column.type) for check in (pa.types.is_floating, pa.types.is_decimal, pa.types.is_null))


def _get_levels(column: pa.Array | pa.ChunkedArray) -> DeclaredLevels:
    array = column.unify_dictionaries().chunk(0) if isinstance(column, pa.ChunkedArray) else column
    levels = array.dictionary[: MAX_LEVEL_COUNT + 1].cast(pa.string()).drop_null()
    return DeclaredLevels(tuple(levels.to_pylist()), array.type.ordered)


def _is_categorical(column: RawColumn) -> bool:
    return not isinstance(column, np.ndarray) and pa.types.is_dictionary(column.type)


def _is_empty(column: Categories | pa.Array | Array) -> bool:
    if isinstance(column, Categories):
        return not len(column.levels)
    return (
        bool(np.isnan(column).all()) if isinstance(column, np.ndarray) else column.null_count == len(column)
    )


def _cast_to_text(column: RawColumn) -> pa.ChunkedArray:
    if isinstance(column, np.ndarray):
        column = pa.array(column, from_pandas=True)
    if _is_categorical(column):
        column = column.cast(pa.dictionary(pa.int32(), pa.string()))
    is_binary = pa.types.is_binary(column.type) or pa.types.is_fixed_size_binary(column.type)
    if is_binary or pa.types.is_nested(column.type) or isinstance(column.type, pa.BaseExtensionType):
        column = pa.array(map(_format_object, column.to_pylist()), pa.string())
    text = column.cast(pa.string())
    return text if isinstance(text, pa.ChunkedArray) else pa.chunked_array([text])


def _format_object(value: object) -> str | None:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return None if value is None else str(value)


def _copy_into(target: FloatArray, column: RawColumn) -> None:
    if isinstance(column, np.ndarray):
        target[:] = column
        return
    if column.type != pa.float64():
        column = column.cast(pa.float64(), safe=False)
    chunks = column.chunks if isinstance(column, pa.ChunkedArray) else [column]
    np.concatenate([chunk.to_numpy(zero_copy_only=False) for chunk in chunks], out=target)
