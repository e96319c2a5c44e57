"""Impute missing values by the mean or by regularised iterative PCA."""

from functools import partial
from typing import Annotated, Literal

import msgspec
import numpy as np

import pca_core
from pca_core import filling, retention
from pca_core.arrays import FloatArray
from pca_lens.notes import Problem, format_count
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import FittedStep, State, Step
from pca_lens.preprocessing.steps.drop_constant import find_varying_columns
from pca_lens.progress import report_progress

_MAX_COMPONENT_COUNT = 10
_IMPUTER_FIELDS = ("mean", "scale", "components", "shrinkage")


class Impute(Step, frozen=True, tag="impute"):
    title = "Imputation"
    imputes = True
    preserves_units = True

    method: Annotated[Literal["mean", "pca"], msgspec.Meta(title="Method")] = "mean"

    def fit_transform(self, matrix: NamedMatrix) -> tuple[FittedStep, NamedMatrix]:
        # The iteration yields the imputed training rows as a by-product.
        imputer = filling.fit_mean_imputer(matrix.values)
        imputed = imputer.transform(matrix.values)
        if self.method == "pca":
            on_progress = partial(report_progress, "Imputing missing values")
            imputed, imputer = filling.fill_by_pca(
                matrix.values, _choose_component_count(imputed), on_progress
            )
        missing_counts = np.isnan(matrix.values).sum(axis=1)
        state = {name: getattr(imputer, name) for name in _IMPUTER_FIELDS}
        state |= {
            "value_count": int(missing_counts.sum()),
            "row_count": int(np.count_nonzero(missing_counts)),
        }
        return FittedStep(self, state), matrix.with_values(imputed)

    def estimate(self, matrix: NamedMatrix) -> State:
        return self.fit_transform(matrix)[0].state

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        imputer = filling.Imputer(*(state[name] for name in _IMPUTER_FIELDS))
        return matrix.with_values(imputer.transform(matrix.values))

    def describe(self, state: State) -> str | None:
        if not (count := state["value_count"]):
            return None
        method = "the mean of each feature" if self.method == "mean" else "regularised iterative PCA"
        return (
            f"{format_count(count, 'missing value')} in {format_count(state['row_count'], 'row')} "
            f"{'was' if count == 1 else 'were'} imputed by {method}."
        )

    def build_python_lines(self, state: State) -> list[str]:
        if self.method == "mean":
            return ["X = X.fillna(X.mean()).fillna(0)"]
        return [
            "from pca_core.filling import fill_by_pca",
            f"X[:] = fill_by_pca(X.to_numpy(), {len(state['components'])})[0]  # regularised iterative PCA",
        ]

    def build_r_lines(self, state: State) -> list[str]:
        if self.method == "pca":
            raise Problem(
                "Base R cannot impute by regularised iterative PCA. Impute the mean, or use Python."
            )
        return ["X <- apply(X, 2, function(x) replace(x, is.na(x), mean(x, na.rm = TRUE)))"]


def _choose_component_count(mean_imputed: FloatArray) -> int:
    find_varying_columns(mean_imputed)
    row_count, column_count = mean_imputed.shape
    max_count = max(1, min(_MAX_COMPONENT_COUNT, row_count - 2, column_count - 1))
    model = pca_core.fit(mean_imputed, scale="standard", n_components=max_count)
    return max(1, retention.count_by_kaiser(model))
