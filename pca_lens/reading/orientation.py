"""Detect whether the samples of a table are in its columns."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.notes import quote_text
from pca_lens.reading import vocabulary
from pca_lens.reading.table import Table
from pca_lens.reading.unparsed import UnparsedColumns

_MIN_COUNT_TABLE_ROW_COUNT, _MIN_GENOME_ROW_COUNT = 500, 2000


@dataclass(frozen=True)
class ColumnSampleEvidence:
    """A reason to think that the samples are in the columns. If it is not conclusive, the user is asked."""

    reason: str
    is_conclusive: bool


def find_feature_name_column(table: Table) -> str | None:
    """Return the column that would name the features: ids, an axis such as wavelengths, or the first text."""
    first = table.names[0]
    if first in table.numeric_indices:
        steps = np.diff(table.numbers[:, 0])
        is_axis = len(steps) >= 9 and ((steps > 0).all() or (steps < 0).all())
        is_named = vocabulary.FEATURE_ID_COLUMN.match(first) or "id" in vocabulary.split_words(first)
        if is_axis or is_named or first in table.unnamed_columns:
            # A row counter before the ids, as R and pandas write one, is not the name.
            is_counter = first in table.unnamed_columns and (steps == 1).all() and len(table.names) > 1
            second = table.names[1] if is_counter else first
            return (
                second
                if second in table.text_columns or vocabulary.FEATURE_ID_COLUMN.match(second)
                else first
            )
    return next(iter(table.text_columns), None)


def find_sample_columns(table: Table, name_column: str | None) -> list[str]:
    """Return the numeric columns that would be samples, without ids and annotations such as gene length."""
    start = table.names.index(name_column) if name_column else 0
    counter = table.names[0] if start == 1 and table.names[0] in table.unnamed_columns else None
    names = [name for name in table.numeric_indices if name not in (name_column, counter)]
    return [name for name in names if not vocabulary.FEATURE_ANNOTATION_COLUMN.match(name)] or names


def find_column_sample_evidence(table: Table, unparsed: UnparsedColumns) -> ColumnSampleEvidence | None:
    """Weigh the row ids, the column names and the values. Neither shape nor a name is enough alone."""
    if table.image or table.photo or not (name_column := find_feature_name_column(table)):
        return None
    samples = find_sample_columns(table, name_column)
    if len(samples) < 3:
        return None
    step = table.n_rows // 2000 + 1
    ids = table.get_column(name_column)[::step]
    id_texts = [] if isinstance(ids, np.ndarray) else ids.to_strings().tolist()
    if len(set(id_texts or np.asarray(ids).tolist())) < 0.8 * len(range(0, table.n_rows, step)):
        return None
    has_feature_ids = sum(bool(vocabulary.FEATURE_ID.match(text)) for text in id_texts) > len(id_texts) / 2
    if id_texts and not has_feature_ids and table.n_rows < 10**5:
        symbols = {level.upper() for level in table.text_columns[name_column].levels}
        has_feature_ids = len(symbols & vocabulary.COMMON_GENE_SYMBOLS) >= 3
    if isinstance(ids, np.ndarray):  # a numeric column named "protein" may as well be a nutrient
        is_id_like = not (ids % 1 > 0).any() or _is_monotonic(ids)
    else:  # "Wavelength" above a column of text is the caption of the header row
        is_id_like = not vocabulary.AXIS_ROW_NAME.match(name_column)
    names_features = has_feature_ids or (is_id_like and bool(vocabulary.FEATURE_ID_COLUMN.match(name_column)))
    subject = "The first column" if name_column in table.unnamed_columns else quote_text(name_column)

    word_rows = np.concatenate([cells.rows[cells.words] for cells in unparsed.values()] or [np.zeros(0, int)])
    if table.dialect.has_group_row or (np.bincount(word_rows, minlength=1)[:30] > len(samples) / 2).any():
        return ColumnSampleEvidence("A row of words assigns the columns to groups.", names_features)

    values = table.numbers[::step][:, [table.numeric_indices[name] for name in samples[:200]]]
    values = values[~np.isnan(values).all(axis=1)]
    if len(values) < 5:
        return None
    is_tall = table.n_rows > len(samples)
    if names_features and _have_one_scale(values):
        is_conclusive = _is_count_matrix(values) or _have_common_profile(values) or _are_sample_names(samples)
        return ColumnSampleEvidence(
            f"{subject} names features, and the columns share one scale.", is_conclusive
        )
    if is_tall and vocabulary.POSSIBLE_FEATURE_ID_COLUMN.match(name_column) and _have_one_scale(values):
        return ColumnSampleEvidence(f"{subject} may name features.", _are_sample_names(samples))
    is_long = table.n_rows >= max(_MIN_COUNT_TABLE_ROW_COUNT, 5 * len(samples))
    if not (is_long and _have_one_scale(values) and _have_common_profile(values)):
        return None
    # Places and products have names with spaces, and gene ids do not.
    has_gene_counts = _is_count_matrix(values) and sum(" " in text for text in id_texts) <= len(id_texts) / 2
    if _are_sample_names(samples) or (has_gene_counts and _are_replicate_names(samples)):
        reason = (
            f"The {table.n_rows:,} rows vary alike in {len(samples)} columns that are named like samples."
        )
        return ColumnSampleEvidence(reason, has_gene_counts)
    if has_gene_counts and (values == 0).any() and not all(map(_is_period, samples)):
        is_generic = name_column in table.unnamed_columns or vocabulary.GENERIC_ID_COLUMN.match(name_column)
        return ColumnSampleEvidence(
            f"The {table.n_rows:,} rows look like read counts of genes.",
            bool(is_generic) and table.n_rows >= _MIN_GENOME_ROW_COUNT,
        )
    return None


def _is_monotonic(values: FloatArray) -> bool:
    steps = np.diff(values)
    return bool((steps > 0).all() or (steps < 0).all())


def _has_year(name: str) -> bool:
    return bool(re.search(r"(?<!\d)(19|20)\d\d(?!\d)", name))


def _is_period(name: str) -> bool:
    return _has_year(name) or bool(vocabulary.PERIOD_NAME.match(name))


def _are_sample_names(names: list[str]) -> bool:
    return sum(bool(vocabulary.SAMPLE_NAME.match(name)) for name in names) >= len(names) / 3


def _are_replicate_names(names: list[str]) -> bool:
    """Return whether `names` are two or more stems that each have numbered replicates, as in A1 A2 B1 B2."""
    stems = Counter(re.sub(r"\d+\D?$", "", name) for name in names)
    return len(stems) >= 2 and min(stems.values()) >= 2 and not any(map(_has_year, names))


def _is_count_matrix(values: FloatArray) -> bool:
    """Return whether `values` are non-negative integers whose row means span orders of magnitude."""
    if np.nanmin(values) < 0 or (values % 1 > 0).mean() > 0.01:
        return False
    low, high = np.quantile(np.nanmean(values, axis=1), [0.05, 0.95])
    return bool(high > 10 * max(low, 1))


def _compress_range(values: FloatArray) -> FloatArray:
    """Log-transform right-skewed, non-negative `values`, and fill each missing one with its row's mean."""
    values = np.where(np.isnan(values), np.nanmean(values, axis=1, keepdims=True), values)
    positive = values[values > 0]
    is_skewed = values.min() >= 0 and len(positive) and positive.mean() > 1.5 * np.median(positive)
    return np.log(values + np.quantile(positive, 0.05)) if is_skewed else values


def _have_one_scale(values: FloatArray) -> bool:
    """Return whether most columns of `values` have a similar location and spread, as samples do."""
    values = _compress_range(values)
    spreads, means = values.std(axis=0), values.mean(axis=0)
    typical_spread = np.median(spreads)
    is_similar = (spreads > typical_spread / 2.5) & (spreads < 2.5 * typical_spread)
    return bool((is_similar & (np.abs(means - np.median(means)) < 1.5 * typical_spread)).mean() > 0.85)


def _have_common_profile(values: FloatArray) -> bool:
    """Return whether differences between the rows account for most of the variance of `values`."""
    values = _compress_range(values)
    return bool(values.mean(axis=1).var() > 0.6 * values.var(axis=0).mean())
