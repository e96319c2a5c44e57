"""Keep the features with the largest variances."""

from typing import Annotated

import msgspec
import numpy as np

from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import State, Step


class TopVariance(Step, frozen=True, tag="top"):
    title = "Most variable features"
    accepts_missing = False
    preserves_units = True

    count: Annotated[int, msgspec.Meta(ge=2, title="Features to keep")] = 500

    def estimate(self, matrix: NamedMatrix) -> State:
        ranking = np.argsort(-matrix.values.var(axis=0), kind="stable")
        return {"indices": np.sort(ranking[: self.count]), "input_count": len(ranking)}

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        return matrix.take_columns(state["indices"])

    def describe(self, state: State) -> str | None:
        if self.count >= state["input_count"]:
            return None
        return f"The {self.count:,} most variable of {state['input_count']:,} features were kept."

    def build_python_lines(self, state: State) -> list[str]:
        return [f'X = X.loc[:, X.var().rank(ascending=False, method="first") <= {self.count}]']

    def build_r_lines(self, state: State) -> list[str]:
        return [f'X <- X[, rank(-apply(X, 2, var), ties.method = "first") <= {self.count}]']
