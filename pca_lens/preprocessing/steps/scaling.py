"""Steps that scale each feature, in place of standardising it."""

import numpy as np

from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import State, Step


class ScalingStep(Step, frozen=True):
    """Its state holds a `centre` (p,) and a `spread` (p,), which is 0 for a constant feature."""

    accepts_missing = False
    yields_common_unit = True
    scales_columns = True

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        spread = np.where(state["spread"] > 0, state["spread"], 1)
        return matrix.with_values((matrix.values - state["centre"]) / spread)


class RobustScaling(ScalingStep, frozen=True, tag="robust_scale"):
    title = "Robust scaling (median and IQR)"

    def estimate(self, matrix: NamedMatrix) -> State:
        minimum, lower, median, upper, maximum = np.quantile(matrix.values, np.linspace(0, 1, 5), axis=0)
        # A feature that is mostly one value has no IQR, and must still lose its unit.
        return {"centre": median, "spread": np.where(upper > lower, upper - lower, maximum - minimum)}

    def describe(self, state: State) -> str:
        return (
            "Each feature was centred on its median and divided by its interquartile range, or by its range "
            "where that is 0."
        )

    def build_python_lines(self, state: State) -> list[str]:
        return [
            "spread = X.quantile(0.75) - X.quantile(0.25)",
            "X = (X - X.median()) / spread.where(spread > 0, X.max() - X.min()).replace(0, 1)",
        ]

    def build_r_lines(self, state: State) -> list[str]:
        return [
            "spread <- apply(X, 2, function(x) setdiff(c(IQR(x), max(x) - min(x), 1), 0)[1])",
            "X <- scale(X, apply(X, 2, median), spread)[, ]",
        ]


class RangeScaling(ScalingStep, frozen=True, tag="range_scale"):
    title = "Range scaling (0 to 1)"

    def estimate(self, matrix: NamedMatrix) -> State:
        return {"centre": matrix.values.min(axis=0), "spread": np.ptp(matrix.values, axis=0)}

    def describe(self, state: State) -> str:
        return "Each feature was scaled to the range from 0 to 1."

    def build_python_lines(self, state: State) -> list[str]:
        return ["X = (X - X.min()) / (X.max() - X.min()).replace(0, 1)"]

    def build_r_lines(self, state: State) -> list[str]:
        return ["X <- apply(X, 2, function(x) (x - min(x)) / if (max(x) > min(x)) max(x) - min(x) else 1)"]
