"""Shift each row of logged values to a common median."""

import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import InvalidRowsError, State, Step


class MedianNormalisation(Step, frozen=True, tag="median"):
    title = "Median normalisation (log scale)"
    mixes_columns = True

    def estimate(self, matrix: NamedMatrix) -> State:
        return {"median": float(_compute_row_medians(matrix.values).mean())}

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        return matrix.with_values(matrix.values - _compute_row_medians(matrix.values) + state["median"])

    def describe(self, state: State) -> str:
        return f"Each row was shifted to the same median, {state['median']:.4g}, the mean of the row medians."

    def build_python_lines(self, state: State) -> list[str]:
        return ["medians = X.median(axis=1)", "X = X.sub(medians, axis=0) + medians.mean()"]

    def build_r_lines(self, state: State) -> list[str]:
        return ["medians <- apply(X, 1, median, na.rm = TRUE)", "X <- X - medians + mean(medians)"]


def _compute_row_medians(values: FloatArray) -> FloatArray:
    if (is_empty := np.isnan(values).all(axis=1)).any():
        raise InvalidRowsError("Median normalisation needs a value that is not missing.", is_empty)
    return np.asarray(np.nanmedian(values, axis=1, keepdims=True))
