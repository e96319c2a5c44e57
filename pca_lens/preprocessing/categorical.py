"""Categorical columns that take part in the fit: which they are, and their indicator columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from pca_core.arrays import Array
from pca_lens.notes import Note, Problem, SuggestedAction, format_count, quote_items, quote_text
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.options import PreprocessingOptions
from pca_lens.preprocessing.roles import Roles, is_categorical
from pca_lens.preprocessing.step import InvalidRowsError, State, Step
from pca_lens.reading import Categories, Table
from pca_lens.reading.columns import make_unique_names

MISSING_LEVEL = "(missing)"
MAX_DETECTED_LEVEL_COUNT = 100
MAX_INDICATOR_CELL_COUNT = 100_000_000
_USE_MIXED = SuggestedAction("Analyse the categorical columns", {"variant": "mixed"})


class EncodeCategories(Step, frozen=True, tag="encode_categories"):
    """Append a 0/1 column for each level of each of `columns`. The variant "mixed" adds this step."""

    title = "Indicator columns"
    accepts_missing = False
    mixes_columns = True
    preserves_units = True

    columns: tuple[str, ...] = ()

    def get_used_labels(self) -> tuple[str, ...]:
        return self.columns

    def estimate(self, matrix: NamedMatrix) -> State:
        levels, proportions = {}, {}
        for name in self.columns:
            all_levels, codes = _add_missing_level(matrix.labels[name])
            counts = np.bincount(codes, minlength=len(all_levels))
            if np.count_nonzero(counts) > 1:
                levels[name] = tuple(all_levels[counts > 0])
                proportions[name] = counts[counts > 0] / len(codes)
        level_count = sum(map(len, levels.values()))
        if level_count * len(matrix.values) > MAX_INDICATOR_CELL_COUNT:
            raise Problem(
                f"{level_count:,} categories in {len(matrix.values):,} rows exceed the limit of "
                f"{MAX_INDICATOR_CELL_COUNT:,} indicator values. Make the columns with most levels labels."
            )
        return {"levels": levels, "proportions": proportions}

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        """A level that the training rows lack, as in a fold, is put at the centre of its variable."""
        names = [f"{name}={level}" for name, levels in state["levels"].items() for level in levels]
        row_count, start = matrix.values.shape
        values = np.zeros((row_count, start + len(names)), order="F")
        values[:, :start] = matrix.values
        for name, levels in state["levels"].items():
            indices = _match_levels(matrix.labels[name], levels)
            block, start = values[:, start : start + len(levels)], start + len(levels)
            block[np.arange(row_count), indices] = 1
            block[indices < 0] = state["proportions"][name]
        return replace(matrix, values=values, columns=tuple(make_unique_names([*matrix.columns, *names])[0]))

    def describe(self, state: State) -> str | None:
        if not (levels := state["levels"]):
            return None
        has_missing = any(MISSING_LEVEL in names for names in levels.values())
        return (
            f"{format_count(len(levels), 'categorical column')} entered the fit as "
            f"{sum(map(len, levels.values())):,} indicators: {quote_items(levels)}."
            + (" An empty cell counted as a category of its own." if has_missing else "")
        )


def find_categorical_columns(table: Table, names: Sequence[str]) -> list[str]:
    """Return the categorical columns among `names` that have few enough levels to take part in a fit."""
    max_count = min(MAX_DETECTED_LEVEL_COUNT, max(2, 0.6 * table.n_rows))

    def has_few_levels(name: str) -> bool:
        column = table.get_column(name)
        if not isinstance(column, Categories) and not is_categorical(name, column):
            return False
        return 2 <= len(table.get_categories(name).present_levels) <= max_count

    return list(filter(has_few_levels, names))


def declare_labels(options: PreprocessingOptions, names: Sequence[str]) -> PreprocessingOptions:
    """Return `options` in which the columns `names` are labels, and so not numeric features."""
    return msgspec.structs.replace(options, labels=(*options.labels, *names))


def select_active_columns(
    table: Table, roles: Roles, options: PreprocessingOptions, requested: Sequence[str] | None
) -> tuple[tuple[str, ...], list[Note]]:
    """Return the categorical columns that take part, or raise a Problem if the fit would lack columns.

    These are the `requested` ones. If that is empty, they are the categorical labels of the table itself
    that the user did not make labels. If it is None there are none.
    """
    if requested is None and len(roles.features) >= 2:
        return (), []
    categorical = find_categorical_columns(table, roles.labels)
    supplementary = {*options.labels, *table.annotation_columns, *table.joined_columns}
    active = tuple(dict.fromkeys(requested or (name for name in categorical if name not in supplementary)))
    is_sufficient = len(roles.features) + len(active) >= 2
    if requested is None:
        found = f"only {quote_items(roles.features)}" if roles.features else "none"
        message = f"PCA needs at least two numeric features, and the table has {found}."
        if is_sufficient:
            remedy = "For lack of numeric columns, analyse the categorical ones with --variant mixed."
            raise Problem(f"{message} {remedy}", _USE_MIXED)
        raise Problem(message)
    if not is_sufficient:
        raise Problem("The variant “mixed” needs at least two columns that are numeric or categorical.")
    accounted = {*categorical, *active, *supplementary}
    unused = [name for name in roles.labels if name in table.text_columns and name not in accounted]
    text = f"{quote_items(unused)} took no part in the fit, having one level or too many."
    return active, [Note(text)] if unused and not requested else []


def check_known_levels(labels: Mapping[str, Categories], levels: Mapping[str, Sequence[str]]) -> None:
    """Raise an InvalidRowsError for the new rows that have a category which is not among `levels`."""
    for name, known_levels in levels.items():
        if (is_unknown := _match_levels(labels[name], known_levels) < 0).any():
            all_levels, codes = _add_missing_level(labels[name])
            unknown = quote_items(all_levels[np.unique(codes[is_unknown])])
            raise InvalidRowsError(f"No fitted row has {unknown} in {quote_text(name)}.", is_unknown)


def _add_missing_level(column: Categories) -> tuple[Array, Array]:
    """Return the levels of `column`, with MISSING_LEVEL among them, and each row's index into those."""
    levels = list(dict.fromkeys([*column.levels, MISSING_LEVEL]))
    codes = np.where(column.codes < 0, levels.index(MISSING_LEVEL), column.codes)
    return np.array(levels, dtype=object), codes


def _match_levels(column: Categories, known_levels: Sequence[str]) -> Array:
    """Return each row's index (n,) into `known_levels`, or -1."""
    levels, codes = _add_missing_level(column)
    indices = {level: index for index, level in enumerate(known_levels)}
    return np.asarray(np.array([indices.get(level, -1) for level in levels])[codes])
