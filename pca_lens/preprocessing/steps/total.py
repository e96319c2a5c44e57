"""Scale each row to a common total."""

import numpy as np

from pca_core.arrays import FloatArray, divide_or_zero
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import InvalidRowsError, State, Step

_ITERATION_COUNT = 20


class TotalNormalisation(Step, frozen=True, tag="total"):
    title = "Total normalisation"
    mixes_columns = True

    def estimate(self, matrix: NamedMatrix) -> State:
        profile = estimate_profile(matrix.values)
        is_incomplete = bool(np.isnan(matrix.values.sum()))
        total = float(estimate_row_totals(matrix.values, profile).mean())
        return {"total": total, "profile": profile, "is_incomplete": is_incomplete}

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        totals = estimate_row_totals(matrix.values, state["profile"])
        if (is_invalid := totals <= 0).any():
            raise InvalidRowsError("Total normalisation needs a row total above 0.", is_invalid)
        return matrix.with_values(matrix.values / (totals / state["total"])[:, None])

    def describe(self, state: State) -> str:
        text = f"Each row was scaled to the same total, {state['total']:.6g}, the mean of the row totals."
        if state["is_incomplete"]:
            text += " In a total, a missing value counted as its feature's usual fraction of a row."
        return text

    def build_python_lines(self, state: State) -> list[str]:
        lines = ["totals = X.sum(axis=1)"]
        if state["is_incomplete"]:
            lines += [
                f"for _ in range({_ITERATION_COUNT}):  # estimate the totals of incomplete rows",
                "    profile = (X.sum() / (totals @ X.notna())).fillna(0)",
                "    totals = X.sum(axis=1) / (X.notna() @ (profile / profile.sum())).astype(float)",
            ]
        return [*lines, "X = X.div(totals, axis=0) * totals.mean()"]

    def build_r_lines(self, state: State) -> list[str]:
        lines = ["totals <- rowSums(X, na.rm = TRUE)"]
        if state["is_incomplete"]:
            lines += [
                f"for (i in 1:{_ITERATION_COUNT}) {{  # estimate the totals of incomplete rows",
                "  profile <- colSums(X, na.rm = TRUE) / pmax(colSums((!is.na(X)) * totals), 1e-300)",
                "  totals <- rowSums(X, na.rm = TRUE) / drop((!is.na(X)) %*% (profile / sum(profile)))",
                "}",
            ]
        return [*lines, "X <- X / totals * mean(totals)"]


def estimate_profile(values: FloatArray) -> FloatArray:
    """Return each column's usual fraction (p,) of a row's total, in `values` (n, p) with NaN where missing.

    This fits `values = totals × profile` to the observed cells, by iterative proportional fitting.
    """
    if not np.isnan((column_sums := values.sum(axis=0)).sum()):
        return divide_or_zero(column_sums, column_sums.sum())
    is_observed = (~np.isnan(values)).astype(np.float64)
    column_sums, row_sums = np.nansum(values, axis=0), np.nansum(values, axis=1)
    totals = row_sums
    for _ in range(_ITERATION_COUNT):
        profile = divide_or_zero(column_sums, totals @ is_observed)
        profile = divide_or_zero(profile, profile.sum())
        totals = divide_or_zero(row_sums, is_observed @ profile)
    return profile


def estimate_row_totals(values: FloatArray, profile: FloatArray) -> FloatArray:
    """Return each row's total (n,): its sum, divided by the part of `profile` (p,) that is observed."""
    totals = values.sum(axis=1)
    incomplete = values[is_incomplete := np.isnan(totals)]
    totals[is_incomplete] = divide_or_zero(np.nansum(incomplete, axis=1), ~np.isnan(incomplete) @ profile)
    return totals
