"""Labels from a second table that is joined on row names, or from the row names themselves."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PureWindowsPath

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_lens.notes import Note, Problem, format_count, quote_items, quote_text
from pca_lens.reading import vocabulary
from pca_lens.reading.columns import make_unique_names
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.reader import read_label_table, read_table
from pca_lens.reading.source import Source
from pca_lens.reading.table import Categories, Table

NAME_GROUP_LABEL = "group"
_MAX_NAMED_ROW_COUNT, _MAX_GROUP_COUNT = 2000, 20
# A replicate's number or letter at the end of a sample name: treated1, WT_rep2, KO-B.
_REPLICATE_SUFFIX = re.compile(r"(?i)(?:[\W_]*rep(?:licate)?[\W_]*\d+|[\W_]+r\d+|[\W_]*\d+|[\W_]+[a-z])$")


def read_labelled_table(source: Source, options: ReadingOptions) -> Table:
    """Read `source`, and append the columns of its metadata or, without any, the groups in its row names."""
    table = read_table(source, options)
    if source.metadata is None:
        return _derive_groups(table)
    try:
        metadata = read_label_table(source.metadata)
        if _is_headerless(metadata, table):
            metadata = read_label_table(source.metadata, header_rows=0)
    except Problem as problem:
        raise Problem(f"The metadata cannot be read. {problem}") from problem
    return _join_metadata(table, metadata)


def _is_headerless(metadata: Table, table: Table) -> bool:
    """Return whether the first column name of `metadata` is the name of a row of `table`."""
    name_column = table.row_name_column or next(iter(table.text_columns), None)
    return name_column is not None and metadata.names[0] in _get_texts(table, name_column)


def _join_metadata(table: Table, metadata: Table) -> Table:
    key, metadata_key = _find_join_columns(table, metadata)
    names, metadata_names = _get_texts(table, key), _get_texts(metadata, metadata_key)
    value_names = [name for name in metadata.names if name != metadata_key]
    # Letter case and punctuation are ignored only where that leaves all of the table's names distinct.
    fold = _fold_name if len(set(map(_fold_name, names))) == len(set(names)) else str
    rows_by_name: dict[str, list[int]] = defaultdict(list)
    for index, name in enumerate(metadata_names):
        if name:
            rows_by_name[fold(name)].append(index)
    duplicates = {name: rows for name, rows in rows_by_name.items() if len(rows) > 1}
    value_codes = [metadata.get_categories(name).codes for name in value_names] if duplicates else []
    conflicting = {
        name for name, rows in duplicates.items() if any(np.ptp(codes[rows]) for codes in value_codes)
    }
    folded_names = list(map(fold, names))
    indices = np.array(
        [-1 if name in conflicting else rows_by_name.get(name, [-1])[0] for name in folded_names]
    )

    unused = rows_by_name.keys() - set(folded_names)
    exceptions = {
        "Rows without metadata": [name for name in names if fold(name) not in rows_by_name],
        "Metadata without a row": [
            metadata_names[rows[0]] for name, rows in rows_by_name.items() if name in unused
        ],
        "Duplicate names in the metadata, with equal values": [
            metadata_names[rows[0]] for name, rows in duplicates.items() if name not in conflicting
        ],
        "Duplicate names in the metadata, with conflicting values that were not used": [
            metadata_names[rows[0]] for name, rows in duplicates.items() if name in conflicting
        ],
        "Duplicate row names, which share their metadata": [
            name for name, count in Counter(names).items() if count > 1
        ],
    }
    summary = (
        f"Joined {quote_items(value_names)} from the metadata to {np.count_nonzero(indices >= 0):,} of "
        f"{format_count(table.n_rows, 'row')}."
    )
    notes = [
        Note(summary),
        *(Note(f"{title}: {quote_items(items, 12)}.") for title, items in exceptions.items() if items),
    ]
    return _append_columns(
        table, {name: _take_rows(metadata.get_column(name), indices) for name in value_names}, notes
    )


def _find_join_columns(table: Table, metadata: Table) -> tuple[str, str]:
    """Return the column of `table` and the column of `metadata` that have the most names in common."""

    def get_name_sets(source: Table) -> dict[str, set[str]]:
        id_names = list(filter(_is_id_name, source.numeric_indices))
        leading = [name for name in source.names[:1] if name in source.numeric_indices]
        integral = [name for name in (*leading, *id_names) if not (source.get_numbers([name]) % 1 > 0).any()]
        names = [*source.text_columns, *integral]
        return {name: set(map(_fold_name, source.get_categories(name).present_levels)) for name in names}

    keys, metadata_keys = get_name_sets(table), get_name_sets(metadata)
    if not (keys and metadata_keys):
        raise Problem(f"The {'metadata' if keys else 'table'} has no column of names or ids to join on.")
    overlaps = {(a, b): len(keys[a] & metadata_keys[b]) for a in keys for b in metadata_keys}
    key, metadata_key = max(overlaps, key=overlaps.__getitem__)
    if not overlaps[key, metadata_key]:
        raise Problem(
            f"The metadata matches no row. The rows are named {quote_items(_get_texts(table, key), 3)}, and "
            f"its column {quote_text(metadata_key)} holds "
            f"{quote_items(_get_texts(metadata, metadata_key), 3)}."
        )
    if len(metadata.names) < 2:
        raise Problem("The metadata has only the row names, and no column to join.")
    return key, metadata_key


def _is_id_name(name: str) -> bool:
    return bool({"id", "sample"} & {*vocabulary.split_words(name)} or vocabulary.ID_COLUMN.match(name))


def _derive_groups(table: Table) -> Table:
    """Group rows by their names without the replicate suffix, unless the table has another text column."""
    if len(table.text_columns) != 1 or table.n_rows > _MAX_NAMED_ROW_COUNT or NAME_GROUP_LABEL in table.names:
        return table
    names = _get_texts(table, next(iter(table.text_columns)))
    stems = [_REPLICATE_SUFFIX.sub("", name) for name in names]
    sizes = Counter(stems)
    if len(set(names)) < len(names) or not all(re.search(r"[^\W\d_]", stem) for stem in sizes):
        return table
    if not 2 <= len(sizes) <= _MAX_GROUP_COUNT or min(sizes.values()) < 2:
        return table
    levels, codes = np.unique(np.array(stems, dtype=object), return_inverse=True)
    groups = Categories.from_unsorted_levels(codes, levels)
    note = Note(
        f"Derived the label {quote_text(NAME_GROUP_LABEL)} from the row names: {quote_items(groups.levels)}."
    )
    return _append_columns(table, {NAME_GROUP_LABEL: groups}, [note])


def _append_columns(table: Table, columns: Mapping[str, Categories | FloatArray], notes: list[Note]) -> Table:
    names = make_unique_names([*table.names, *columns])[0][len(table.names) :]
    renamed = dict(zip(names, columns.values(), strict=True))
    text_columns = {name: column for name, column in renamed.items() if isinstance(column, Categories)}
    numeric_columns = {name: column for name, column in renamed.items() if not isinstance(column, Categories)}
    numbers = np.vstack([table.numbers.T, *numeric_columns.values()]).T if numeric_columns else table.numbers
    numeric_indices = {name: index for index, name in enumerate(numeric_columns, table.numbers.shape[1])}
    return replace(
        table,
        names=(*table.names, *names),
        numbers=numbers,
        numeric_indices={**table.numeric_indices, **numeric_indices},
        text_columns={**table.text_columns, **text_columns},
        annotation_columns=table.annotation_columns | set(names),
        joined_columns=tuple(names),
        notes=(*table.notes, *notes),
    )


def _take_rows(column: Categories | FloatArray, indices: Array) -> Categories | FloatArray:
    """Return the entries at `indices`, where -1 gives a missing value."""
    if isinstance(column, Categories):
        return Categories(np.where(indices < 0, -1, column.codes[indices]), column.levels)
    return np.where(indices < 0, np.nan, column[indices])


def _get_texts(table: Table, name: str) -> list[str]:
    return table.get_categories(name).to_strings().tolist()


def _fold_name(name: str) -> str:
    """Ignore letter case, punctuation and a file's directory and suffix: "WT-1" equals "run/wt.1.bam"."""
    if (stem := vocabulary.SAMPLE_FILE_SUFFIX.sub("", name)) != name:
        name = PureWindowsPath(stem).name  # which splits at both kinds of slash
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")
