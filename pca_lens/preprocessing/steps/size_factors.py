"""Divide each sample by its median-of-ratios size factor (Anders and Huber, 2010)."""

import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import InvalidRowsError, State, Step, check_non_negative

_MIN_REFERENCE_COUNT = 100


class SizeFactors(Step, frozen=True, tag="size_factors"):
    title = "Size factors (median of ratios)"
    accepts_missing = False
    mixes_columns = True

    def estimate(self, matrix: NamedMatrix) -> State:
        check_non_negative(matrix, self.title)
        is_reference, totals = matrix.values.all(axis=0), matrix.values.sum(axis=0)
        has_zeros = bool(is_reference.sum() < min(_MIN_REFERENCE_COUNT, np.count_nonzero(totals) / 2))
        if has_zeros:  # the zeros of the most abundant features say least about depth
            count = min(max(_MIN_REFERENCE_COUNT, len(totals) // 10), int(np.count_nonzero(totals)))
            is_reference = totals >= np.sort(totals)[-count]
        indices = np.flatnonzero(is_reference)
        logs = _compute_positive_logs(matrix.values[:, indices])
        log_means = np.nanmean(logs, axis=0)
        factors = np.exp(np.nanmedian(logs - log_means, axis=1))
        return {
            "indices": indices,
            "log_means": log_means,
            "has_zeros": has_zeros,
            "factor_range": (float(factors.min()), float(factors.max())),
        }

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        check_non_negative(matrix, self.title)
        log_ratios = _compute_positive_logs(matrix.values[:, state["indices"]]) - state["log_means"]
        return matrix.with_values(matrix.values / np.exp(np.nanmedian(log_ratios, axis=1, keepdims=True)))

    def describe(self, state: State) -> str:
        count, (minimum, maximum) = len(state["indices"]), state["factor_range"]
        reference = (
            f"positive counts of the {count:,} most abundant features"
            if state["has_zeros"]
            else f"{count:,} features without a zero"
        )
        return (
            f"Each sample was divided by its median-of-ratios size factor ({minimum:.2f} to "
            f"{maximum:.2f}), estimated from the {reference}."
        )

    def build_python_lines(self, state: State) -> list[str]:
        reference = "X.min() > 0"
        if state["has_zeros"]:
            reference = f'X.sum().rank(ascending=False, method="min") <= {len(state["indices"])}'
        return [
            f"logs = np.log(X.where(X > 0).loc[:, {reference}])",
            "size_factors = np.exp((logs - logs.mean()).median(axis=1))",
            "X = X.div(size_factors, axis=0)",
        ]

    def build_r_lines(self, state: State) -> list[str]:
        reference = "colSums(X == 0) == 0"
        if state["has_zeros"]:
            reference = f'rank(-colSums(X), ties.method = "min") <= {len(state["indices"])}'
        return [
            f"logs <- log(replace(X, X == 0, NA)[, {reference}, drop = FALSE])",
            "log_ratios <- sweep(logs, 2, colMeans(logs, na.rm = TRUE))",
            "size_factors <- exp(apply(log_ratios, 1, median, na.rm = TRUE))",
            "X <- X / size_factors",
        ]


def _compute_positive_logs(counts: FloatArray) -> FloatArray:
    """Return the logarithms of the reference features' `counts` (n, r), with NaN for each zero."""
    if (is_empty := ~counts.any(axis=1)).any():
        raise InvalidRowsError("A size factor needs a count above 0 in an abundant feature.", is_empty)
    return np.log(np.where(counts > 0, counts, np.nan))
