"""One table with its one fit, from which every page, report and export is derived."""

import functools
import itertools
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Concatenate

lazy import pandas as pd

from pca_core import Convention, Model, Scale
from pca_core.arrays import Array, FloatArray
from pca_core.fitting import MagnitudeError
from pca_lens.analysis import pairwise
from pca_lens.analysis.components import REMOVE_ROTATION, ROTATION_DESCRIPTIONS, Components
from pca_lens.analysis.variant import USE_STANDARD, Variant
from pca_lens.analysis.variants import parse_variant
from pca_lens.caching import ResultCache
from pca_lens.notes import Note, Problem, SuggestedAction, join_items, quote_text
from pca_lens.options import Options
from pca_lens.preprocessing import FeatureMatrix, build_feature_matrix
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.pipeline import Pipeline, fit_pipeline
from pca_lens.preprocessing.presets.images import Images
from pca_lens.preprocessing.presets.measurements import Measurements
from pca_lens.reading import Source, Table
from pca_lens.reading.metadata import read_labelled_table
lazy from pca_lens.analysis import cluster_label, rotation, scoring_model

SCALE_DESCRIPTIONS: dict[Scale, str] = {
    "standard": "standardised",
    "none": "centred only",
    "pareto": "Pareto-scaled",
}
_MAX_TOTAL_VARIANCE = 1e140
_SCORE_BATCH_SIZE = 5  # components whose scores are computed in one pass over the table


@dataclass(frozen=True, eq=False)
class Fit:
    """A pipeline and a model, both estimated from the same training rows."""

    pipeline: Pipeline
    model: Model

    def project(self, raw: NamedMatrix, n_components: int | None = None) -> FloatArray:
        """Return the scores (m, n_components) of rows that have not been preprocessed."""
        return self.model.transform(self.pipeline.transform(raw), n_components)


@dataclass(frozen=True, eq=False)
class Study:
    source: Source
    options: Options
    matrix: FeatureMatrix = field(repr=False)
    model: Model = field(repr=False)
    _unflipped: Study | None = field(default=None, repr=False)
    _components: Components | None = field(default=None, repr=False)
    serial_number: int = field(default_factory=itertools.count().__next__, init=False, repr=False)
    cache: ResultCache = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "cache", ResultCache(48 if self.matrix.values.size > 10**6 else 128))

    @property
    def unflipped(self) -> Study:
        """This study without flips, rotation or names. Results that depend on none are cached there."""
        return self._unflipped or self

    @cached_property
    def components(self) -> Components:
        """The components as they are reported, with any rotation and names. `model` is never rotated."""
        return self._components or Components(self.model)

    @property
    def scale(self) -> Scale:
        return _get_scale(self.matrix, self.options)

    @property
    def convention(self) -> Convention:
        return self.options.fitting.convention

    @cached_property
    def variant(self) -> Variant:
        return parse_variant(self.options.fitting.variant)

    @property
    def features(self) -> tuple[str, ...]:
        return self.matrix.features

    @cached_property
    def feature_titles(self) -> tuple[str, ...]:
        """The features as charts and sentences name them: by symbol, where the file gives one."""
        titles = self.matrix.table.feature_titles
        return tuple(titles.get(name, name) for name in self.features) if titles else self.features

    @property
    def n_rows(self) -> int:
        return len(self.matrix.values)

    @cached_property
    def preset_note(self) -> Note | None:
        """What the preset did and why, or None where the options or the column roles already say it."""
        preset, options = self.matrix.preset, self.options.preprocessing
        if isinstance(preset, Images):
            return None
        if isinstance(preset, Measurements):
            if self.options.fitting.scale or self.variant.required_scale or self.scale != "standard":
                return None
            text = f"Standardised the {len(self.features):,} features, so that their units do not matter."
            return Note(text, SuggestedAction("Centre only", {"scale": "none"}))
        is_intact = self.scale == preset.scale and self.matrix.steps == preset.get_steps(self.matrix.raw)
        text = f"The data type is “{preset.title}”, with other steps or scaling than its own."
        action = SuggestedAction("Treat as measurements", {"preset": Measurements.get_name()})
        return Note(preset.summary if is_intact else text, None if options.preset else action)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        count = self.model.n_components
        notes = [*filter(None, [self.preset_note]), *self.matrix.notes]
        if self.scale != "none" and any(step.scales_columns for step in self.matrix.steps):
            text = (
                f"The features were then {SCALE_DESCRIPTIONS[self.scale]}, which overrides the scaling step."
            )
            notes.append(Note(text, SuggestedAction("Centre only", {"scale": "none"})))
        if description := self.variant.describe(self.model):
            notes.append(Note(description, USE_STANDARD))
        elif count < min(self.n_rows - 1, len(self.features)):
            text = f"Computed only the first {count} components, by iteration until converged."
            notes.append(Note(f"{text} Their explained variance is relative to the exact total."))
        if pairwise.is_pairwise(self.matrix):
            notes.append(pairwise.describe_pairwise_fit(self.model))
        if rotated_count := self.components.rotated_count:
            method = ROTATION_DESCRIPTIONS[self.components.rotation]
            notes.append(Note(f"Rotated the first {rotated_count} components by {method}.", REMOVE_ROTATION))
        if flipped := [self.components.get_name(number - 1) for number in self.options.fitting.flip]:
            action = SuggestedAction("Flip back", {"flip": None})
            notes.append(Note(f"Flipped the sign of {join_items(flipped)}.", action))
        return tuple(notes)

    def scores(self, n_components: int) -> FloatArray:
        """Return the scores (n, n_components) of the fitted rows, as a new array."""
        return self.get_reported_scores(n_components).copy()

    def transform(self, new_data: Any) -> pd.DataFrame:
        """Score new rows, whose columns are matched to the fitted ones by name.

        `new_data` is a DataFrame, an array, a path or a Source. The result has one row for each of its
        rows, and the columns PC1, PC2, ..., t2, q, p_value and is_outlier.
        """
        return scoring_model.ScoringModel.from_study(self).transform(new_data)

    def get_scores(self, n_components: int) -> FloatArray:
        """Return a read-only view (n, n_components) of the cached scores on the unrotated components."""
        batch_count = -(-n_components // _SCORE_BATCH_SIZE)
        count = min(batch_count * _SCORE_BATCH_SIZE, self.model.n_components)
        return _compute_scores(self, count)[:, :n_components]

    def get_reported_scores(self, n_components: int) -> FloatArray:
        """Like `get_scores`, on `components`. `get_component_scores` and `get_axis_title` go with these."""
        if not (rotated_count := self.components.rotated_count):
            return self.get_scores(n_components)
        return _compute_rotated_scores(self, max(n_components, rotated_count))[:, :n_components]

    def get_component_scores(self, index: int) -> FloatArray:
        return self.get_reported_scores(index + 1)[:, index]

    def get_axis_title(self, index: int) -> str:
        return self.components.get_axis_title(index)

    def get_explained_ratio(self, indices: Iterable[int]) -> float:
        """Return the fraction of the variance that the unrotated components at `indices` explain."""
        return float(self.model.explained_variance_ratio[list(indices)].sum())

    def refit(self, rows: Array | NamedMatrix, n_components: int | None = None) -> Fit:
        """Fit the whole pipeline and the model again, with this study's options.

        `rows` are indices into the study's rows, which may repeat, or simulated raw rows. The result
        has at most `n_components`.
        """
        raw = rows if isinstance(rows, NamedMatrix) else self.matrix.raw.take_rows(rows)
        pipeline, values = fit_pipeline(self.matrix.pipeline.steps, raw)
        model = _fit_model(self.matrix, self.options, raw, pipeline, values, n_components)
        unrotated = range(self.components.rotated_count, model.n_components)
        indices = [number - 1 for number in self.options.fitting.flip if number - 1 in unrotated]
        return Fit(pipeline, model.flip_signs(indices) if indices else model)


def analyse(
    data: Any, options: Options | None = None, *, metadata: Any = None, **option_values: object
) -> Study:
    """Read, preprocess and fit a table.

    `data` is a pandas or polars DataFrame, a 2D array, a path or a Source. So is `metadata`, whose
    columns are joined on the row names as labels. Other keyword arguments are options by name, and
    override those in `options`. Invalid data or options raise a Problem.
    """
    options = (options or Options()).update(option_values)
    source = Source.from_data(data)
    if metadata is not None:
        source = replace(source, metadata=Source.from_data(metadata))
    return analyse_table(source, read_labelled_table(source, options.reading), options)


def analyse_table(
    source: Source, table: Table, options: Options, matrix: FeatureMatrix | None = None
) -> Study:
    """Preprocess and fit `table`, which was read from `source`. A given `matrix` saves the preprocessing."""
    categorical = parse_variant(options.fitting.variant).get_categorical_columns()
    matrix = matrix or build_feature_matrix(table, options.preprocessing, categorical)
    study = fit_study(source, matrix, options.remove_component_options())
    return rotation.apply_component_options(study, options)


def fit_study(source: Source, matrix: FeatureMatrix, options: Options) -> Study:
    """Fit `matrix`, which was built from `source` with `options`. These have no component options."""
    model = _fit_model(matrix, options, matrix.raw, matrix.pipeline, matrix.values)
    study = Study(source, options, matrix, model)
    has_clusters = options.fitting.clusters or options.fitting.keep_clusters
    return cluster_label.add_cluster_label(study) if has_clusters else study


def cache_per_study[**P, T](
    function: Callable[Concatenate[Study, P], T],
) -> Callable[Concatenate[Study, P], T]:
    """Keep the results of `function(study, *arguments)` in the study's cache. Arguments are hashable."""

    @functools.wraps(function)
    def get_result(study: Study, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        key = (get_result, *arguments, *keywords.items())
        return study.cache.get(key, lambda: function(study, *arguments, **keywords))

    return get_result


def is_cached(function: Callable[..., object], study: Study, *arguments: Hashable) -> bool:
    """Whether a function decorated with `cache_per_study` would return without computing."""
    return (function, *arguments) in study.cache


def format_axis_title(model: Model, index: int) -> str:
    return Components(model).get_axis_title(index)


def get_component_names(count: int) -> list[str]:
    return [f"PC{number}" for number in range(1, count + 1)]


@cache_per_study
def _compute_scores(study: Study, n_components: int) -> FloatArray:
    scores = study.model.transform(study.matrix.values, n_components)
    scores.setflags(write=False)
    return scores


@cache_per_study
def _compute_rotated_scores(study: Study, n_components: int) -> FloatArray:
    scores = study.components.rotate_scores(study.get_scores(n_components))
    scores.setflags(write=False)
    return scores


def _get_scale(matrix: FeatureMatrix, options: Options) -> Scale:
    required_scale = parse_variant(options.fitting.variant).required_scale
    return required_scale or options.fitting.scale or matrix.default_scale


def _fit_model(
    matrix: FeatureMatrix,
    options: Options,
    raw: NamedMatrix,
    pipeline: Pipeline,
    values: FloatArray,
    n_components: int | None = None,
) -> Model:
    """Fit `values`, which `pipeline` made from `raw`, with the settings of `matrix` and `options`."""
    variant, convention = parse_variant(options.fitting.variant), options.fitting.convention
    scale = _get_scale(matrix, options)
    if pairwise.is_pairwise(matrix):
        observed = pairwise.restore_missing_values(raw, pipeline, values)
        return pairwise.fit_observed_values(variant, observed, scale, convention, n_components)
    level_counts = tuple(map(len, pipeline.category_levels.values()))
    try:
        model = variant.fit(values, scale, convention, n_components, level_counts)
    except MagnitudeError as error:
        name = quote_text(pipeline.output_columns[error.column])
        raise Problem(f"The values of {name} are {error.cause}. Change their unit.") from error
    except ValueError as error:
        raise Problem(f"The table cannot be fitted: {error}.") from error
    if not 1 / _MAX_TOTAL_VARIANCE < model.total_variance < _MAX_TOTAL_VARIANCE:
        raise Problem(
            f"The total variance is {model.total_variance:.0e}, and the tests need its square in float64. "
            "Standardise the features, or change their unit.",
            SuggestedAction("Standardise", {"scale": "standard"}),
        )
    return model
