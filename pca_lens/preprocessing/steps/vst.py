"""The variance-stabilising transform of counts whose variance is `linear` × mean + `quadratic` × mean².

This is DESeq2's closed form for its parametric dispersion trend, with moment estimates of dispersion.
"""

import numpy as np

from pca_lens.notes import Problem
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import State, Step, check_non_negative

_MIN_MEAN, _MIN_FEATURE_COUNT = 5, 10  # lower means say little about dispersion
_ITERATION_COUNT = 20
_MIN_COEFFICIENT = 1e-4
_MAX_RESIDUAL_RATIO = 15  # features further above the trend differ between samples, and do not shape it


class VarianceStabilisation(Step, frozen=True, tag="vst"):
    title = "Variance-stabilising transform (VST)"
    accepts_missing = False
    yields_common_unit = True

    def estimate(self, matrix: NamedMatrix) -> State:
        check_non_negative(matrix, self.title)
        means = matrix.values.mean(axis=0)
        min_mean = _MIN_MEAN if np.count_nonzero(means > _MIN_MEAN) >= _MIN_FEATURE_COUNT else 0
        is_used = means > min_mean
        if np.count_nonzero(is_used) < 2:
            raise Problem("The variance-stabilising transform needs two features with a count above 0.")
        squared_cv = matrix.values.var(axis=0, ddof=1)[is_used] / means[is_used] ** 2
        design = np.column_stack([np.ones(len(squared_cv)), 1 / means[is_used]])
        coefficients = np.array([np.median(squared_cv), 1])
        for _ in range(_ITERATION_COUNT):  # a gamma regression, by iteratively reweighted least squares
            trend = design @ coefficients
            weights = (squared_cv < _MAX_RESIDUAL_RATIO * trend) / trend
            solution = np.linalg.lstsq(design * weights[:, None], squared_cv * weights)[0]
            coefficients = solution.clip(_MIN_COEFFICIENT)
        return {"quadratic": float(coefficients[0]), "linear": float(coefficients[1]), "min_mean": min_mean}

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        check_non_negative(matrix, self.title)
        ratio = state["quadratic"] / state["linear"]
        stabilised = 2 / np.log(2) * np.arcsinh(np.sqrt(ratio * matrix.values)) - np.log2(4 * ratio)
        return matrix.with_values(stabilised)

    def describe(self, state: State) -> str:
        return (
            "Counts were variance-stabilised to a log2 scale, for the fitted trend variance = "
            f"{state['linear']:.3g} × mean + {state['quadratic']:.3g} × mean²."
        )

    def build_python_lines(self, state: State) -> list[str]:
        return [
            f"expressed = X.loc[:, X.mean() > {state['min_mean']}]",
            "squared_cv = (expressed.var() / expressed.mean() ** 2).to_numpy()",
            "design = np.column_stack([np.ones(len(squared_cv)), 1 / expressed.mean()])",
            "coefficients = np.array([np.median(squared_cv), 1])",
            f"for _ in range({_ITERATION_COUNT}):  # gamma regression of the dispersion trend",
            "    trend = design @ coefficients",
            f"    weights = (squared_cv < {_MAX_RESIDUAL_RATIO} * trend) / trend",
            "    solution = np.linalg.lstsq(design * weights[:, None], squared_cv * weights)[0]",
            f"    coefficients = solution.clip({_MIN_COEFFICIENT})",
            "ratio = coefficients[0] / coefficients[1]",
            "X = 2 / np.log(2) * np.arcsinh(np.sqrt(ratio * X)) - np.log2(4 * ratio)",
        ]

    def build_r_lines(self, state: State) -> list[str]:
        return [
            f"expressed <- X[, colMeans(X) > {state['min_mean']}]",
            "squared_cv <- apply(expressed, 2, var) / colMeans(expressed)^2",
            "design <- cbind(1, 1 / colMeans(expressed))",
            "coefficients <- c(median(squared_cv), 1)",
            f"for (iteration in 1:{_ITERATION_COUNT}) {{  # gamma regression of the dispersion trend",
            "  trend <- drop(design %*% coefficients)",
            f"  weights <- (squared_cv < {_MAX_RESIDUAL_RATIO} * trend) / trend",
            f"  coefficients <- pmax(qr.solve(design * weights, squared_cv * weights), {_MIN_COEFFICIENT})",
            "}",
            "ratio <- coefficients[1] / coefficients[2]",
            "X <- 2 / log(2) * asinh(sqrt(ratio * X)) - log2(4 * ratio)",
        ]
