"""Detect a table in long format, with one measurement per row, and pivot it to one sample per row."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from pca_core.arrays import Array
from pca_lens.notes import Note, Problem, SuggestedAction, format_count, quote_items, quote_text
from pca_lens.reading import limits, vocabulary
from pca_lens.reading.columns import encode_categories, make_unique_names
from pca_lens.reading.table import Categories, Table
from pca_lens.reading.unparsed import UnparsedColumns

_MAX_VALUE_COLUMN_COUNT = 5
_SAMPLE_ROW_COUNT = 5000


@dataclass(frozen=True, eq=False)
class LongLayout:
    """Which columns of a long table hold what."""

    value_columns: list[str]  # the first is pivoted
    variable_column: str
    key_columns: list[str]  # together they identify a sample
    sample_codes: Array  # (n_rows,) the sample of each row, numbered in order of appearance


def find_long_layout(table: Table, requested: str | None) -> LongLayout | None:
    """Return the layout if `table` is in long format, or if a value column is `requested`.

    With several numeric columns, repeated measures look the same, so the column names must also say so.
    """
    if requested and requested not in table.numeric_indices:
        raise Problem(f"Cannot pivot on {quote_text(requested)}: the table has no such column of numbers.")
    if not requested and (
        table.image or table.photo or len(table.numeric_indices) > 2 * _MAX_VALUE_COLUMN_COUNT
    ):
        return None
    numeric = [
        name for name in table.numeric_indices if name != requested and not _is_row_counter(table, name)
    ]
    numeric_keys = [name for name in numeric if _is_numeric_key(table, name)]
    values = [name for name in numeric if name not in numeric_keys]
    values = [requested, *values] if requested else values
    if not values or (not requested and len(values) > _MAX_VALUE_COLUMN_COUNT):
        return None
    texts = [
        name
        for name, column in table.text_columns.items()
        if requested or 2 <= len(column.levels) <= table.n_rows / 2
    ]
    keys = [name for name in table.names if name in texts or name in numeric_keys]
    is_value_named = vocabulary.VALUE_COLUMN.match(values[0]) or vocabulary.COUNT_COLUMN.match(values[0])
    variable_words = vocabulary.VARIABLE_WORDS
    if len(values) == 1 or is_value_named:
        variable_words |= vocabulary.POSSIBLE_VARIABLE_WORDS
    named = [name for name in keys if variable_words.intersection(vocabulary.split_words(name))]
    if requested or (len(values) == 1 and texts):
        others = keys
    else:
        others = texts if vocabulary.VALUE_COLUMN.match(values[0]) else []
    # Without a telling name, the variable column is the last key before the values.
    value_index = table.names.index(values[0])
    others = sorted(
        others,
        key=lambda name: (table.names.index(name) > value_index, _names_samples(name), -keys.index(name)),
    )
    for variable in dict.fromkeys([*named, *others]):
        # A sparse table of species or genes lists only what was found.
        min_density = 0 if requested or (variable in named and len(values) == 1) else 0.5
        if layout := _match_samples(table, values, variable, keys, min_density):
            return layout
    if requested:
        raise Problem(
            f"Cannot pivot on {quote_text(requested)}: no columns identify one sample and variable per row."
        )
    return None


def pivot_table(table: Table, unparsed: UnparsedColumns, layout: LongLayout) -> tuple[Table, UnparsedColumns]:
    """Return `table` with one row per sample, and one column per level of the variable column."""
    value_column, *other_values = layout.value_columns
    variables, samples = table.get_categories(layout.variable_column), layout.sample_codes
    first_rows = np.unique(samples, return_index=True)[1]
    limits.check_cell_count(len(first_rows), len(variables.levels))
    values = table.get_numbers([value_column])[:, 0]
    is_listed = variables.codes >= 0
    omits_zeros = bool(vocabulary.COUNT_COLUMN.match(value_column)) and bool((values > 0).all())
    numbers = np.full((len(first_rows), len(variables.levels)), 0.0 if omits_zeros else np.nan, order="F")
    numbers[samples[is_listed], variables.codes[is_listed]] = values[is_listed]

    remaining = [name for name in table.names if name not in (value_column, layout.variable_column)]
    labels = {
        name: column[first_rows]
        for name in remaining
        if np.array_equal((column := table.get_categories(name)).codes, column.codes[first_rows][samples])
    }
    if len(layout.key_columns) > 1:
        parts = zip(*(labels[name].to_strings() for name in layout.key_columns), strict=True)
        labels = {" ".join(layout.key_columns): encode_categories(pa.array(map(" ".join, parts))), **labels}
    names, notes = make_unique_names([*labels, *variables.levels])
    features = names[len(labels) :]
    unparsed_features = {}
    if cells := unparsed.get(value_column):
        codes = variables.codes[cells.rows]
        for code in np.unique(codes[codes >= 0]):
            unparsed_features[features[code]] = replace(cells, rows=samples[cells.rows])[codes == code]

    text = (
        f"Pivoted from long format: a row for each {quote_items(layout.key_columns)}, and a column of "
        f"{quote_text(value_column)} for each {quote_text(layout.variable_column)}."
    )
    if absent_count := numbers.size - int(is_listed.sum()):
        text += f" Read {format_count(absent_count, 'unlisted pair')} as {'0' if omits_zeros else 'missing'}."
    notes.insert(0, Note(text, SuggestedAction("Do not pivot", {"pivot": ""})))
    notes += [
        Note(f"{quote_text(name)} also holds values.", SuggestedAction(f"Pivot on {name}", {"pivot": name}))
        for name in other_values
        if name not in labels
    ]
    pivoted = replace(
        table,
        names=tuple(names),
        numeric_indices={name: index for index, name in enumerate(features)},
        numbers=numbers,
        text_columns=labels,
        notes=(*table.notes, *notes),
        unnamed_columns=frozenset(),
        annotation_columns=frozenset(),
        dialect=replace(table.dialect, pivot=value_column),
        row_name_column=" ".join(layout.key_columns),
        frame_index=None,
        skipped_columns=(*table.skipped_columns, *(name for name in remaining if name not in labels)),
        skipped_rows=tuple(replace(row, index=None) for row in table.skipped_rows),
    )
    return pivoted, unparsed_features


def _names_samples(name: str) -> bool:
    return bool(vocabulary.SAMPLE_WORDS.intersection(vocabulary.split_words(name)))


def _is_row_counter(table: Table, name: str) -> bool:
    values = table.numbers[:_SAMPLE_ROW_COUNT, table.numeric_indices[name]]
    is_named = name in table.unnamed_columns or name.lower() in vocabulary.COUNTER_WORDS
    return name == table.names[0] and bool(
        (np.diff(values) > 0).all() if is_named else (np.diff(values) == 1).all()
    )


def _is_numeric_key(table: Table, name: str) -> bool:
    """Return whether the column `name` has repeated values, and is named like an id, a time or an axis."""
    words = vocabulary.split_words(name)
    if not words or not {words[0], words[-1]} & (vocabulary.KEY_WORDS | {"wavelength", "wavenumber", "item"}):
        return False
    return 2 <= len(np.unique(table.numbers[:, table.numeric_indices[name]])) <= table.n_rows / 2


def _match_samples(
    table: Table, values: list[str], variable: str, keys: list[str], min_density: float
) -> LongLayout | None:
    """Add `keys` from the left until they and `variable` identify each row; None if they never do."""
    variables = table.get_categories(variable)
    samples, key_columns = np.zeros(table.n_rows, dtype=np.int64), []
    for name in keys:
        column = table.get_categories(name)
        refined = _combine_codes(samples, column)
        describes_variable = _combine_codes(variables.codes, column).max() < len(variables.levels)
        if name == variable:
            continue
        if refined.max() == 0 and len(variables.levels) == table.n_rows:  # new rows may be one sample
            return LongLayout(values, variable, [name], samples)
        if describes_variable or refined.max() == samples.max():
            continue
        samples = refined
        key_columns.append(name)
        if _combine_codes(samples, variables).max() + 1 == table.n_rows:
            sample_count = int(samples.max()) + 1
            is_dense = table.n_rows >= min_density * sample_count * len(variables.levels)
            is_valid = is_dense and sample_count <= 0.6 * table.n_rows
            return LongLayout(values, variable, key_columns, samples) if is_valid else None
    return None


def _combine_codes(codes: Array, column: Categories) -> Array:
    """Number the distinct pairs of `codes` and `column` in order of appearance."""
    pairs = codes.astype(np.int64) * (len(column.levels) + 1) + column.codes + 1
    return pa.array(pairs).dictionary_encode().indices.to_numpy()
