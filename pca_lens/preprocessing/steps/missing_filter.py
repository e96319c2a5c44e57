"""Remove the features that are missing in too many rows."""

from typing import Annotated

import msgspec
import numpy as np

from pca_lens.notes import Problem
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import State, Step


class MissingFilter(Step, frozen=True, tag="missing_filter"):
    title = "Missing-value filter"
    preserves_units = True

    max_fraction: Annotated[float, msgspec.Meta(title="Largest missing fraction", ge=0, le=1)] = 0.5

    def estimate(self, matrix: NamedMatrix) -> State:
        indices = np.flatnonzero(np.isnan(matrix.values).mean(axis=0) <= self.max_fraction)
        if len(indices) < 2:
            raise Problem(
                f"Fewer than two features pass the missing-value filter. Raise max_fraction above "
                f"{self.max_fraction:g}."
            )
        return {"indices": indices, "input_count": len(matrix.columns)}

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        return matrix.take_columns(state["indices"])

    def describe(self, state: State) -> str | None:
        if not (count := state["input_count"] - len(state["indices"])):
            return None
        return (
            f"{count:,} of {state['input_count']:,} features {'was' if count == 1 else 'were'} excluded as "
            f"missing in more than {100 * self.max_fraction:g}% of the rows."
        )

    def build_python_lines(self, state: State) -> list[str]:
        return [f"X = X.loc[:, X.isna().mean() <= {self.max_fraction}]"]

    def build_r_lines(self, state: State) -> list[str]:
        return [f"X <- X[, colSums(is.na(X)) / nrow(X) <= {self.max_fraction}]"]
