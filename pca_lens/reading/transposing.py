"""Transpose a table whose samples are in the columns."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import PureWindowsPath

import numpy as np
import pyarrow as pa

from pca_core.arrays import FloatArray
from pca_lens.notes import Note, SuggestedAction, format_count, quote_items
from pca_lens.reading import vocabulary
from pca_lens.reading.cells import parse_cells
from pca_lens.reading.columns import encode_categories, make_unique_names
from pca_lens.reading.orientation import find_feature_name_column, find_sample_columns
from pca_lens.reading.table import Categories, Table, format_number
from pca_lens.reading.unparsed import UnparsedCells, UnparsedColumns


def transpose_table(
    table: Table, unparsed: UnparsedColumns, sample_labels: Mapping[str, Sequence[str]], reason: str
) -> tuple[Table, UnparsedColumns]:
    """Make each sample column a row. Rows of words become labels, as do the file's `sample_labels`.

    `reason` is the evidence for a detected orientation, and empty if the user chose it.
    """
    name_column = table.row_name_column or find_feature_name_column(table)
    samples = find_sample_columns(table, name_column)
    values = table.get_numbers(samples)
    ids = table.get_categories(name_column).to_strings().tolist() if name_column else [""] * table.n_rows
    given = [name or f"V{row}" for row, name in enumerate(ids, 1)]
    (sample_column, *names), notes = make_unique_names(["sample", *given, *sample_labels])
    names, label_names = names[: table.n_rows], names[table.n_rows :]

    word_rows, unparsed_features = _transpose_unparsed_cells(unparsed, samples, values, names)
    text_columns = {sample_column: encode_categories(pa.array(shorten_sample_names(samples))), **word_rows}
    numeric_labels = {}
    for name, texts in zip(label_names, sample_labels.values(), strict=True):
        parsed = parse_cells(pa.array(texts, pa.string()), "point")
        if parsed.words.any() or np.isnan(parsed.values).all():
            text_columns[name] = encode_categories(pa.array(texts, pa.string()))
        else:
            numeric_labels[name] = parsed.values
    feature_rows = [row for row, name in enumerate(names) if name not in word_rows]
    numeric_names = [*(names[row] for row in feature_rows), *numeric_labels]

    text = f"Transposed: {format_count(len(samples), 'column')} became rows. {reason}".strip()
    used = {name_column, *samples}
    annotations = [name for name in table.names if name not in used]
    if excluded := [name for name in annotations if not vocabulary.FEATURE_TITLE_COLUMN.match(name)]:
        text += f" Excluded the annotations of the features: {quote_items(excluded)}."
    action = SuggestedAction("Do not transpose", {"transpose": False}) if reason else None
    transposed = replace(
        table,
        names=(sample_column, *names, *label_names),
        numeric_indices={name: index for index, name in enumerate(numeric_names)},
        numbers=np.vstack([values[feature_rows], *numeric_labels.values()]).T
        if numeric_labels
        else values[feature_rows].T,
        text_columns=text_columns,
        notes=(*table.notes, Note(text, action), *notes),
        unnamed_columns=frozenset({sample_column}),
        annotation_columns=frozenset(label_names),
        image=None,
        photo=None,
        dialect=replace(table.dialect, transposed=True, sample_columns=tuple(samples)),
        row_name_column=sample_column,
        frame_index=None,
        feature_titles=_find_feature_titles(table, annotations, names),
        skipped_columns=(*table.skipped_columns, *excluded),
        skipped_rows=tuple(replace(row, index=None) for row in table.skipped_rows),
    )
    return transposed, unparsed_features


def shorten_sample_names(names: list[str]) -> list[str]:
    """Return `names` without redundant directories and their shared suffix, if all are file names."""
    if len(names) < 2 or not all(vocabulary.SAMPLE_FILE_SUFFIX.search(name) for name in names):
        return names
    stems = [vocabulary.SAMPLE_FILE_SUFFIX.sub("", name) for name in names]
    if len(set(base_names := [PureWindowsPath(stem).name for stem in stems])) == len(set(stems)):
        stems = base_names
    directory = re.sub(r"[^/\\]*$", "", _find_common_prefix(stems))
    suffix = re.sub(r"^[^._/\\]*", "", _find_common_prefix([stem[::-1] for stem in stems])[::-1])
    shortened = [stem.removeprefix(directory).removesuffix(suffix) for stem in stems]
    return shortened if all(shortened) and len(set(shortened)) == len(set(names)) else names


def _find_common_prefix(texts: list[str]) -> str:
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(min(texts), max(texts), strict=False))
    return "".join(character for character, _ in pairs)


def _find_feature_titles(table: Table, annotations: list[str], names: list[str]) -> Mapping[str, str]:
    """Map the feature `names` to the symbols in the first of `annotations` that holds symbols."""
    for column in filter(vocabulary.FEATURE_TITLE_COLUMN.match, annotations):
        titles = table.get_categories(column).to_strings().tolist()
        return {name: title for name, title in zip(names, titles, strict=True) if title not in ("", "NA")}
    return {}


def _transpose_unparsed_cells(
    unparsed: UnparsedColumns, samples: list[str], values: FloatArray, names: list[str]
) -> tuple[dict[str, Categories], UnparsedColumns]:
    """Return the rows of `values` that hold mostly words as labels, and the other rows' unparsed cells."""
    cells_by_row = defaultdict(list)
    for sample_index, sample in enumerate(samples):
        if cells := unparsed.get(sample):
            for row, text, is_word in zip(cells.rows.tolist(), cells.texts, cells.words, strict=True):
                cells_by_row[row].append((sample_index, text, is_word))
    labels, unparsed_features = {}, {}
    for row, row_cells in cells_by_row.items():
        indices, texts, words = zip(*row_cells, strict=True)
        cells = UnparsedCells(np.array(indices), np.array(texts, dtype=object), np.array(words))
        if cells.words.sum() > np.count_nonzero(~np.isnan(values[row])) / 5:
            column = np.array(
                ["" if np.isnan(value) else format_number(value) for value in values[row]], object
            )
            column[cells.rows] = cells.texts
            labels[names[row]] = encode_categories(pa.array(column))
        else:
            unparsed_features[names[row]] = cells
    return labels, unparsed_features
