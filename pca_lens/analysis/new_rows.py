"""Rows that had no part in the fit: match their columns by name, and apply the fitted pipeline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from pca_core.arrays import Array, FloatArray
from pca_lens.analysis.study import Fit, Study
from pca_lens.notes import Problem, format_count, join_items, quote_items
from pca_lens.preprocessing import FeatureMatrix
from pca_lens.preprocessing.categorical import check_known_levels
from pca_lens.preprocessing.feature_matrix import MissingCodes
from pca_lens.preprocessing.missing_codes import mask_missing_codes
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.options import PreprocessingOptions
from pca_lens.preprocessing.pipeline import Pipeline
from pca_lens.preprocessing.roles import assign_roles
from pca_lens.preprocessing.row_names import RowNames
from pca_lens.preprocessing.step import InvalidRowsError
from pca_lens.reading import Categories, Source, Table, read_table_like
from pca_lens.reading.table import Dialect


@dataclass(frozen=True, eq=False)
class NewRows:
    """The m given rows that the pipeline accepts."""

    names: list[str]  # (m,)
    indices: Array  # (m,) among the given rows
    raw: NamedMatrix  # (m, inputs); NaN in the columns that the pipeline does not require
    values: FloatArray  # (m, p) after the pipeline
    rejections: tuple[str, ...]  # one message for each cause of rejected rows


@dataclass(frozen=True, eq=False)
class InputSchema:
    """How new rows are read and preprocessed. It holds nothing of the fitted rows."""

    pipeline: Pipeline
    dialect: Dialect
    row_name_column: str | None
    label_columns: tuple[str, ...]
    missing_codes: MissingCodes

    @classmethod
    def from_matrix(cls, matrix: FeatureMatrix) -> Self:
        fitted = matrix.table.dialect
        # These are what `read_table_like` uses. Other fields quote cells and name samples.
        dialect = Dialect(
            fitted.kind,
            separator=fitted.separator,
            decimal=fitted.decimal,
            transposed=fitted.transposed,
            pivot=fitted.pivot,
            answer_codes=fitted.answer_codes,
        )
        return cls(
            matrix.pipeline, dialect, matrix.roles.row_names, tuple(matrix.labels), matrix.missing_codes
        )

    def read_row_names(self, source: Source) -> RowNames:
        """Read the table in `source`, and choose the column that names its rows."""
        table = read_table_like(source, self.dialect, self.pipeline.required_columns)
        if self.row_name_column in table.names:
            return RowNames(table, self.row_name_column)
        # In a few new rows any label has distinct values, which must not make it their name.
        labels = tuple(name for name in self.label_columns if name in table.names)
        return RowNames(
            table, assign_roles(table, PreprocessingOptions(labels=labels, images=False)).row_names
        )

    def match_columns(self, row_names: RowNames) -> NewRows:
        """Preprocess the table of `row_names`, or raise a Problem if it lacks a column or a valid row."""
        table, required = row_names.table, self.pipeline.required_columns
        used_labels = [name for step in self.pipeline.steps for name in step.get_used_labels()]
        matches = _find_columns(table, [*required, *used_labels])
        labels = {name: table.get_categories(matches[name]) for name in used_labels}
        names = row_names.get_names(np.arange(table.n_rows))
        names = names if row_names.column else [f"new {name}" for name in names]
        return _preprocess_rows(self, names, table.get_numbers([matches[name] for name in required]), labels)


def build_typed_row(study: Study, values: tuple[float, ...]) -> NewRows:
    """Build one row from a value for each of the pipeline's required columns."""
    if used_labels := study.matrix.raw.labels:
        raise Problem(
            f"A typed row lacks {quote_items(used_labels)}, which a step uses. Upload a file instead."
        )
    schema = InputSchema.from_matrix(study.matrix)
    return _preprocess_rows(schema, ["typed row"], np.array([values], dtype=float), {})


def read_new_rows(study: Study, source: Source) -> NewRows:
    schema = InputSchema.from_matrix(study.matrix)
    return schema.match_columns(schema.read_row_names(source))


def project_new_rows(fit: Fit, rows: NewRows, n_components: int) -> FloatArray:
    """Return the scores (m, n_components) of `rows` in a refit of the study that accepted them."""
    values = fit.pipeline.transform(rows.raw)
    # The refit may keep a feature that the full fit dropped, and that new rows therefore lack.
    return fit.model.transform(np.where(np.isnan(values), fit.model.mean, values), n_components)


def evaluate_new_data(
    schema: InputSchema, source: Source, evaluate: Callable[[NewRows], pd.DataFrame]
) -> pd.DataFrame:
    """Return `evaluate`'s line for every row of `source`, or missing values if the pipeline rejects it."""
    row_names = schema.read_row_names(source)
    rows = schema.match_columns(row_names)
    return index_results(evaluate(rows), rows, row_names)


def index_results(results: pd.DataFrame, rows: NewRows, row_names: RowNames) -> pd.DataFrame:
    """Index the `results` of `rows` by `row_names`, with missing values for the rejected rows."""
    table, all_indices = results.set_axis(rows.indices), np.arange(row_names.table.n_rows)
    if rows.rejections:
        table = table.astype(dict.fromkeys(table.select_dtypes("bool"), "boolean")).reindex(all_indices)
    return table.set_axis(row_names.build_index(all_indices))


def _find_columns(table: Table, names: Sequence[str]) -> dict[str, str]:
    """Map each of `names` to the table's column of that name, ignoring letter case if necessary."""
    spellings = {name.casefold(): name for name in table.names} | {name: name for name in table.names}
    matches = {name: spellings.get(name) or spellings.get(name.casefold(), "") for name in names}
    if absent := [name for name, match in matches.items() if not match]:
        raise Problem(f"The new rows lack {format_count(len(absent), 'column')}: {quote_items(absent, 12)}.")
    return matches


def _preprocess_rows(
    schema: InputSchema, names: list[str], required_values: FloatArray, labels: dict[str, Categories]
) -> NewRows:
    pipeline = schema.pipeline
    input_indices = {name: index for index, name in enumerate(pipeline.input_columns)}
    required_indices = [input_indices[name] for name in pipeline.required_columns]
    values = np.full((len(names), len(input_indices)), np.nan)
    values[:, required_indices] = required_values
    codes = {
        code: [input_indices[name] for name in columns if name in input_indices]
        for code, columns in schema.missing_codes.items()
    }
    raw = NamedMatrix(mask_missing_codes(values, codes), pipeline.input_columns, labels)

    indices, rejections = np.arange(len(names)), list[str]()
    while len(indices):
        try:
            _check_complete(raw.take_columns(np.array(required_indices, dtype=int)), pipeline.imputes)
            check_known_levels(raw.labels, pipeline.category_levels)
            accepted_names = [names[index] for index in indices.tolist()]
            return NewRows(accepted_names, indices, raw, pipeline.transform(raw), tuple(rejections))
        except InvalidRowsError as error:
            rejected_names = [names[index] for index in indices[error.row_mask].tolist()]
            rejections.append(f"Cannot score {join_items(rejected_names)}. {error}")
            indices, raw = indices[~error.row_mask], raw.take_rows(np.flatnonzero(~error.row_mask))
    raise Problem(" ".join(rejections))


def _check_complete(required: NamedMatrix, imputes: bool) -> None:
    is_missing = np.isnan(required.values)
    if not required.columns:
        return
    if (is_rejected := is_missing.all(axis=1) if imputes else is_missing.any(axis=1)).any():
        columns = [required.columns[index] for index in np.flatnonzero(is_missing[is_rejected].any(axis=0))]
        raise InvalidRowsError(f"A value is missing in {quote_items(columns)}.", is_rejected)
