"""Remove each spectrum's offset and gain relative to the mean training spectrum."""

import numpy as np

from pca_lens.notes import Problem
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import InvalidRowsError, State, Step

_MIN_SLOPE = 1e-9


class ScatterCorrection(Step, frozen=True, tag="msc"):
    title = "Multiplicative scatter correction (MSC)"
    accepts_missing = False
    mixes_columns = True

    def estimate(self, matrix: NamedMatrix) -> State:
        reference = matrix.values.mean(axis=0)
        if np.ptp(reference) <= 1e-12 * np.abs(matrix.values[0]).max():
            raise Problem("MSC needs a mean spectrum that is not flat, so it cannot follow centring.")
        return {"reference": reference}

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        level = state["reference"].mean()
        shape, centred = state["reference"] - level, matrix.values - matrix.values.mean(axis=1, keepdims=True)
        slopes = centred @ shape / (shape @ shape)
        if (is_invalid := np.abs(slopes) < _MIN_SLOPE).any():
            raise InvalidRowsError("MSC needs a spectrum that correlates with the mean spectrum.", is_invalid)
        return matrix.with_values(centred / slopes[:, None] + level)

    def describe(self, state: State) -> str:
        return "Multiplicative scatter correction (MSC) was applied, with the mean spectrum as the reference."

    def build_python_lines(self, state: State) -> list[str]:
        return [
            "slopes, intercepts = np.polyfit(X.mean(), X.T, 1)",
            "X = X.sub(intercepts, axis=0).div(slopes, axis=0)",
        ]

    def build_r_lines(self, state: State) -> list[str]:
        return [
            "coefficients <- qr.solve(cbind(1, colMeans(X)), t(X))",
            "X <- (X - coefficients[1, ]) / coefficients[2, ]",
        ]
