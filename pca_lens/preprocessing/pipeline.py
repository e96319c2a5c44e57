"""An ordered list of steps, fitted on some rows and applicable to any others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_lens.preprocessing.categorical import EncodeCategories
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.options import MissingMethod, PreprocessingOptions
from pca_lens.preprocessing.step import FittedStep, Step
from pca_lens.preprocessing.steps import parse_step
from pca_lens.preprocessing.steps.drop_constant import DropConstant
from pca_lens.preprocessing.steps.impute import Impute
from pca_lens.preprocessing.steps.top import TopVariance


@dataclass(frozen=True, eq=False)
class Pipeline:
    fitted_steps: tuple[FittedStep, ...]
    input_columns: tuple[str, ...]
    output_columns: tuple[str, ...]  # a subset of the inputs, in the same order, and then any indicators
    required_columns: tuple[str, ...]  # the inputs on which the outputs depend

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(fitted_step.step for fitted_step in self.fitted_steps)

    @property
    def imputes(self) -> bool:
        return any(step.imputes for step in self.steps)

    @property
    def preserves_units(self) -> bool:
        return all(step.preserves_units for step in self.steps)

    @property
    def category_levels(self) -> Mapping[str, tuple[str, ...]]:
        """The active categorical columns, each with its levels. Their indicators are the last outputs."""
        encoders = (fitted for fitted in self.fitted_steps if isinstance(fitted.step, EncodeCategories))
        return next((fitted.state["levels"] for fitted in encoders), frozendict())

    @cached_property
    def output_indices(self) -> Array:
        """The index of each output column, other than an indicator, among the input columns."""
        if self.output_columns is self.input_columns:
            return np.arange(len(self.input_columns))
        indices = {name: index for index, name in enumerate(self.input_columns)}
        count = len(self.output_columns) - sum(map(len, self.category_levels.values()))
        return np.array([indices[name] for name in self.output_columns[:count]], dtype=int)

    def transform(self, raw: NamedMatrix) -> FloatArray:
        """Return the rows of `raw` (m, inputs) after all steps, as (m, outputs)."""
        for fitted_step in self.fitted_steps:
            raw = fitted_step.transform(raw)
        return raw.values

    def describe(self) -> list[str]:
        """Return one sentence for each step that had an effect."""
        return [sentence for fitted_step in self.fitted_steps if (sentence := fitted_step.describe())]


def fit_pipeline(steps: Sequence[Step], raw: NamedMatrix) -> tuple[Pipeline, FloatArray]:
    """Fit `steps` in order on the training rows `raw`, and return the pipeline and the transformed rows."""
    matrix, fitted_steps, required_columns = raw, [], None
    for step in steps:
        if step.mixes_columns and required_columns is None:
            required_columns = matrix.columns
        fitted_step, matrix = step.fit_transform(matrix)
        fitted_steps.append(fitted_step)
    required_columns = matrix.columns if required_columns is None else required_columns
    return Pipeline(tuple(fitted_steps), raw.columns, matrix.columns, required_columns), matrix.values


def get_requested_steps(options: PreprocessingOptions) -> tuple[Step, ...] | None:
    """Expand `steps` and its shorthands `normalise`, `transform` and `top`. None if none was given."""
    if (options.normalise, options.transform, options.steps, options.top) == (None, None, None, None):
        return None
    shorthands = [name for name in (options.normalise, options.transform) if name and name != "none"]
    steps = tuple(map(parse_step, [*shorthands, *(options.steps or ())]))
    return (*steps, TopVariance(options.top)) if options.top else steps


def add_implicit_steps(steps: Sequence[Step], missing: MissingMethod, keep_constants: bool) -> list[Step]:
    """Add the removal of constant features at the end, and imputation as late as `steps` allow."""
    imputation = Impute("pca" if missing == "pca" else "mean")
    all_steps, may_be_missing = list[Step](), missing != "drop"
    for step in steps:
        if may_be_missing and not step.accepts_missing:
            all_steps.append(imputation)
        all_steps.append(step)
        may_be_missing = step.creates_missing or (
            may_be_missing and step.accepts_missing and not step.imputes
        )
    if may_be_missing:
        all_steps.append(imputation)
    return all_steps if keep_constants else [*all_steps, DropConstant()]
