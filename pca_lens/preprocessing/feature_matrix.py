"""The matrix that is fitted, with its labels and the record of how it was made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
lazy import pandas as pd

from pca_core import Scale
from pca_core.arrays import Array, FloatArray
from pca_lens.notes import Note, Problem, SuggestedAction, quote_items, quote_text
from pca_lens.preprocessing import categorical, filters, incomplete
from pca_lens.preprocessing.detection import collect_evidence, resolve_preset, suggest_preprocessing
from pca_lens.preprocessing.missing_codes import find_missing_codes, mask_missing_codes
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.options import MissingMethod, PreprocessingOptions
from pca_lens.preprocessing.pipeline import Pipeline, add_implicit_steps, fit_pipeline, get_requested_steps
from pca_lens.preprocessing.preset import Preset
from pca_lens.preprocessing.presets.measurements import Measurements
from pca_lens.preprocessing.roles import Roles, is_categorical
from pca_lens.preprocessing.row_names import RowNames
from pca_lens.preprocessing.row_ranges import format_row_ranges
from pca_lens.preprocessing.step import InvalidRowsError, Step
from pca_lens.preprocessing.steps.missing_filter import MissingFilter
from pca_lens.preprocessing.subjects import find_subject_label
from pca_lens.reading import Categories, Table
from pca_lens.reading.table import ImageShape

type Column = Categories | FloatArray
type RowSelector = Array | Sequence[int] | slice
type MissingCodes = Mapping[float, tuple[str, ...]]  # numbers that mean "missing", each with its columns

ALL_ROWS = slice(None)
_MAX_EXCLUDED_FRACTION = 0.25  # if a step rejects more of the rows, the step is at fault
_REMOVE_STEPS = SuggestedAction(
    "Remove the steps", {"steps": (), "normalise": None, "transform": None, "top": None}
)


@dataclass(frozen=True, eq=False)
class FeatureMatrix:
    """The n rows in use. Unless stated otherwise, methods take indices into these rows."""

    table: Table
    preset: Preset
    roles: Roles
    row_indices: Array  # (n,) increasing; each row's index in `table`, which is its identity
    raw: NamedMatrix  # (n, inputs) before the pipeline
    steps: tuple[Step, ...]  # the options' or else the preset's; the pipeline also has the implicit ones
    pipeline: Pipeline
    values: FloatArray  # (n, p) complete, and not yet centred or scaled
    labels: Mapping[str, Column]
    subject: str | None  # the label that identifies subjects with repeated rows
    missing_method: MissingMethod
    missing_codes: MissingCodes
    incomplete_row_count: int  # rows that were dropped for missing values
    notes: tuple[Note, ...]
    derived_labels: tuple[str, ...] = ()  # computed from the features, so never tested or predicted

    @property
    def features(self) -> tuple[str, ...]:
        return self.pipeline.output_columns

    @property
    def default_scale(self) -> Scale:
        return "none" if any(step.yields_common_unit for step in self.steps) else self.preset.scale

    @cached_property
    def feature_indices(self) -> Mapping[str, int]:
        return {name: index for index, name in enumerate(self.features)}

    @property
    def image(self) -> ImageShape | None:
        return self.roles.image if len(self.features) == len(self.roles.features) else None

    @cached_property
    def grouping_labels(self) -> list[str]:
        """The labels that divide the rows into groups, as opposed to naming or measuring them."""
        max_level_count = max(2, 0.6 * len(self.row_indices))
        return [
            name
            for name, label in self.labels.items()
            if name not in self.derived_labels
            and isinstance(label, Categories)
            and 2 <= np.count_nonzero(label.counts) <= max_level_count
        ]

    @cached_property
    def subject_codes(self) -> Array | None:
        """Each row's subject (n,), numbered from 0. A row without an id is a subject of its own."""
        if self.subject is None:
            return None
        codes = self.get_categories(self.subject).codes
        return np.unique(np.where(codes < 0, -1 - np.arange(len(codes)), codes), return_inverse=True)[1]

    def get_column(self, name: str) -> Column:
        return self.labels[name] if name in self.labels else self.values[:, self.feature_indices[name]]

    def get_categories(self, name: str) -> Categories:
        column = self.get_column(name)
        return column if isinstance(column, Categories) else Categories.from_numbers(column)

    def find_row(self, row_number: int) -> int | None:
        """Return the index of the table's row `row_number`, counted from 1, or None if it is not in use."""
        index = int(np.searchsorted(self.row_indices, min(row_number, self.table.n_rows + 1) - 1))
        return index if index < len(self.row_indices) and self.row_indices[index] == row_number - 1 else None

    def get_row_number(self, index: int) -> int:
        return int(self.row_indices[index]) + 1

    @cached_property
    def row_names(self) -> RowNames:
        return RowNames(self.table, self.roles.row_names)

    def get_row_names(self, rows: RowSelector = ALL_ROWS) -> list[str]:
        return self.row_names.get_names(self.row_indices[rows])

    def build_index(self, rows: RowSelector = ALL_ROWS) -> pd.Index:
        return self.row_names.build_index(self.row_indices[rows])

    def format_row_name(self, index: int) -> str:
        """Return the name of a row for use in a sentence."""
        name = self.get_row_names([index])[0]
        return quote_text(name) if self.roles.row_names else name


def build_feature_matrix(
    table: Table, options: PreprocessingOptions, categorical_columns: tuple[str, ...] | None = None
) -> FeatureMatrix:
    """Choose the preset and the roles, filter the rows, handle missing values and fit the pipeline.

    `categorical_columns` take part as indicators. An empty tuple detects them, and None means no column.
    """
    if categorical_columns:
        options = categorical.declare_labels(options, categorical_columns)
    preset, roles = resolve_preset(table, options)
    active_columns, active_notes = categorical.select_active_columns(
        table, roles, options, categorical_columns
    )
    row_names, is_image = RowNames(table, roles.row_names), bool(roles.image or table.photo)
    raw, codes = read_features(table, roles, options)
    row_indices, filter_notes = filters.filter_rows(row_names, options)
    notes = [*table.notes, *roles.notes, *active_notes, *_describe_missing_codes(codes), *filter_notes]
    filtered_count = len(row_indices)
    if filtered_count < table.n_rows:
        raw = raw.take_rows(row_indices)

    requested_steps = get_requested_steps(options)
    steps = _get_preset_steps(preset, raw, options) if requested_steps is None else requested_steps
    handles_missing = any(step.imputes or step.creates_missing for step in steps)
    method = options.missing or ("mean" if handles_missing else preset.missing_method)
    if np.isnan(raw.values.sum()):
        keeps_sparse_columns = roles.image or any(isinstance(step, MissingFilter) for step in steps)
        raw, column_notes = (
            (raw, []) if keeps_sparse_columns else incomplete.drop_sparse_columns(raw, options.features)
        )
        method = method or incomplete.choose_missing_method(raw)
        raw, row_indices, row_notes = incomplete.drop_incomplete_rows(raw, row_indices, method, row_names)
        notes += [*column_notes, *row_notes]
    method = method or "drop"

    labels = _read_labels(table, roles, options, codes, row_indices)
    subject, subject_notes = find_subject_label(labels, options.subject)
    notes += subject_notes
    labels |= {name: table.get_categories(name)[row_indices] for name in active_columns}
    all_steps = (*steps, categorical.EncodeCategories(active_columns)) if active_columns else steps
    raw = replace(raw, labels=_get_used_labels(all_steps, labels))
    try:
        pipeline, values = fit_pipeline(add_implicit_steps(all_steps, method, keep_constants=is_image), raw)
    except InvalidRowsError as error:
        affected = row_names.summarise(row_indices[error.row_mask])
        action = _choose_remedy(error, options, row_indices)
        raise Problem(f"{error} This affects {affected}.", action) from error
    if (
        preset == Measurements()
        and options.preset is None
        and requested_steps is None
        and not (table.image or active_columns)
    ):
        notes += suggest_preprocessing(collect_evidence(table, pipeline.output_columns, options), raw.values)
    return FeatureMatrix(
        table=table,
        preset=preset,
        roles=roles,
        row_indices=row_indices,
        raw=raw,
        steps=steps,
        pipeline=pipeline,
        values=values,
        labels=labels,
        subject=subject,
        missing_method=method,
        missing_codes=codes,
        incomplete_row_count=filtered_count - len(row_indices),
        notes=(*notes, *map(Note, pipeline.describe())),
        derived_labels=active_columns,
    )


def read_features(
    table: Table, roles: Roles, options: PreprocessingOptions
) -> tuple[NamedMatrix, MissingCodes]:
    """Return the features of all the table's rows, with NaN for each missing code, and those codes."""
    values = table.get_numbers(roles.features)
    is_image = roles.image or table.photo
    codes = find_missing_codes(
        values, () if is_image and options.missing_codes is None else options.missing_codes
    )
    names = {code: tuple(roles.features[index] for index in indices) for code, indices in codes.items()}
    return NamedMatrix(mask_missing_codes(values, codes), roles.features), names


def _get_preset_steps(preset: Preset, raw: NamedMatrix, options: PreprocessingOptions) -> tuple[Step, ...]:
    """Return the preset's steps, without its imputation if `options` choose the method."""
    return tuple(step for step in preset.get_steps(raw) if not (step.imputes and options.missing))


def _choose_remedy(
    error: InvalidRowsError, options: PreprocessingOptions, row_indices: Array
) -> SuggestedAction:
    if error.action and options.transform:
        return error.action
    if error.row_mask.mean() > _MAX_EXCLUDED_FRACTION:
        return _REMOVE_STEPS
    row_ranges = filter(None, [options.leave_out, format_row_ranges(row_indices[error.row_mask])])
    return SuggestedAction("Exclude these rows", {"leave_out": ", ".join(row_ranges)})


def _read_labels(
    table: Table, roles: Roles, options: PreprocessingOptions, codes: MissingCodes, row_indices: Array
) -> dict[str, Column]:
    labels: dict[str, Column] = {}
    for name in roles.labels:
        column = table.get_column(name)
        if not isinstance(column, Categories):
            column = np.where(np.isin(column, list(codes)), np.nan, column) if codes else column
            column = Categories.from_numbers(column) if is_categorical(name, column) else column
        labels[name] = column
    if options.groups:
        labels[filters.NAMED_GROUP_LABEL] = filters.build_named_groups(table, options)
    if len(row_indices) == table.n_rows:
        return labels
    return {name: column[row_indices] for name, column in labels.items()}


def _get_used_labels(steps: Sequence[Step], labels: Mapping[str, Column]) -> dict[str, Categories]:
    used_labels = {}
    for name in (name for step in steps for name in step.get_used_labels()):
        if not name:
            raise Problem("A step has no label. Choose one, as in remove_batch:label=batch.", _REMOVE_STEPS)
        if not isinstance(label := labels.get(name), Categories):
            raise Problem(f"A step uses {quote_text(name)}, which is not a categorical label.", _REMOVE_STEPS)
        used_labels[name] = label
    return used_labels


def _describe_missing_codes(codes: MissingCodes) -> list[Note]:
    return [
        Note(
            f"Read {code:.10g} as a code for “missing” in {quote_items(names)}.",
            SuggestedAction(
                "Keep as a number", {"missing_codes": tuple(other for other in codes if other != code)}
            ),
        )
        for code, names in codes.items()
    ]
