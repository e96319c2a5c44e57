"""Read 0 as "not detected"."""

import numpy as np

from pca_lens.notes import format_count
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import State, Step


class ZeroAsMissing(Step, frozen=True, tag="zero_as_missing"):
    title = "Zeros as missing"
    creates_missing = True
    preserves_units = True

    def estimate(self, matrix: NamedMatrix) -> State:
        return {"zero_count": int(np.count_nonzero(matrix.values == 0))}

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        return matrix.with_values(np.where(matrix.values == 0, np.nan, matrix.values))

    def describe(self, state: State) -> str | None:
        if not (count := state["zero_count"]):
            return None
        return f"{format_count(count, 'zero')} {'was' if count == 1 else 'were'} treated as missing."

    def build_python_lines(self, state: State) -> list[str]:
        return ["X = X.mask(X == 0)"]

    def build_r_lines(self, state: State) -> list[str]:
        return ["X[which(X == 0)] <- NA"]
