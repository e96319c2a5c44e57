"""The square root of each row's proportions (Legendre and Gallagher, 2001)."""

import numpy as np

from pca_core.arrays import divide_or_zero
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import State, Step, check_non_negative


class Hellinger(Step, frozen=True, tag="hellinger"):
    """An empty site stays all zero, as in vegan."""

    title = "Hellinger transform"
    accepts_missing = False
    yields_common_unit = True
    mixes_columns = True

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        check_non_negative(matrix, self.title)
        totals = matrix.values.sum(axis=1, keepdims=True)
        return matrix.with_values(np.sqrt(divide_or_zero(matrix.values, totals)))

    def describe(self, state: State) -> str:
        return "Each value was replaced by the square root of its share of the row total (Hellinger)."

    def build_python_lines(self, state: State) -> list[str]:
        return ["X = np.sqrt(X.div(X.sum(axis=1).replace(0, 1), axis=0))"]

    def build_r_lines(self, state: State) -> list[str]:
        return ["X <- sqrt(X / ifelse(rowSums(X) > 0, rowSums(X), 1))"]
