"""Decide what becomes of rows and columns with missing values."""

from collections.abc import Sequence

import numpy as np

from pca_core.arrays import Array
from pca_lens.notes import Note, Problem, SuggestedAction, format_count, quote_items
from pca_lens.preprocessing.filters import check_row_count
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.options import MissingMethod
from pca_lens.preprocessing.row_names import RowNames

_IMPUTE = SuggestedAction("Impute the missing values", {"missing": "pca"})


def drop_sparse_columns(raw: NamedMatrix, required: Sequence[str]) -> tuple[NamedMatrix, list[Note]]:
    """Remove the columns that are more than half missing, unless they are among `required`."""
    is_sparse = (np.isnan(raw.values).mean(axis=0) > 0.5) & ~np.isin(raw.columns, required)
    if not is_sparse.any():
        return raw, []
    names = [raw.columns[index] for index in np.flatnonzero(is_sparse)]
    action = SuggestedAction("Keep as features", {"features": (*required, *names)})
    if np.count_nonzero(~is_sparse) < 2:
        raise Problem(f"PCA needs two features, but {quote_items(names)} are more than half empty.", action)
    text = f"Excluded {format_count(len(names), 'column')} more than half empty: {quote_items(names)}."
    return raw.take_columns(np.flatnonzero(~is_sparse)), [Note(text, action)]


def choose_missing_method(raw: NamedMatrix) -> MissingMethod:
    """Drop incomplete rows, unless that would lose more than half of the rows."""
    if np.isnan(raw.values).any(axis=1).mean() <= 0.5:
        return "drop"
    return "pca" if len(raw.columns) > 1 else "mean"


def drop_incomplete_rows(
    raw: NamedMatrix, row_indices: Array, method: MissingMethod, row_names: RowNames
) -> tuple[NamedMatrix, Array, list[Note]]:
    """Remove the rows that `method` does not impute, from `raw` and from their `row_indices` in the table."""
    is_missing = np.isnan(raw.values)
    is_dropped = is_missing.any(axis=1) if method == "drop" else is_missing.all(axis=1)
    if not is_dropped.any():
        return raw, row_indices, []
    kept = np.flatnonzero(~is_dropped)
    check_row_count(len(kept), _IMPUTE if method == "drop" else None)
    dropped = row_names.summarise(row_indices[is_dropped])
    if method == "drop":
        note = Note(f"Excluded {dropped} with a missing value.", _IMPUTE)
    else:
        note = Note(f"Excluded {dropped} in which every feature is missing.")
    return raw.take_rows(kept), row_indices[kept], [note]
