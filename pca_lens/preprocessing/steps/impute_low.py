"""Impute values that are missing because they are below the detection limit."""

from typing import Annotated

import msgspec
import numpy as np

from pca_lens.notes import format_count
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import State, Step


class ImputeLow(Step, frozen=True, tag="impute_low"):
    """On a log2 scale, `shift` = 1 imputes half of each feature's minimum."""

    title = "Low-value imputation"
    imputes = True
    preserves_units = True

    shift: Annotated[float, msgspec.Meta(title="Distance below the minimum", ge=0)] = 0.0

    def estimate(self, matrix: NamedMatrix) -> State:
        return {
            "low_values": np.nan_to_num(np.fmin.reduce(matrix.values) - self.shift),
            "value_count": int(np.isnan(matrix.values).sum()),
        }

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        return matrix.with_values(np.where(np.isnan(matrix.values), state["low_values"], matrix.values))

    def describe(self, state: State) -> str | None:
        if not (count := state["value_count"]):
            return None
        return (
            f"{format_count(count, 'missing value')} {'was' if count == 1 else 'were'} imputed by the "
            f"feature's minimum{f' minus {self.shift:g}' if self.shift else ''}."
        )

    def build_python_lines(self, state: State) -> list[str]:
        return [f"X = X.fillna(X.min() - {self.shift}).fillna(0)"]

    def build_r_lines(self, state: State) -> list[str]:
        return [
            f"impute_low <- function(x) replace(x, is.na(x), sort(x)[1] - {self.shift})",
            "X <- apply(X, 2, impute_low)",
            "X[is.na(X)] <- 0",
        ]
