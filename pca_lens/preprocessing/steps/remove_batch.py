"""Remove the differences between the means of a label's levels."""

from typing import Annotated

import msgspec
import numpy as np

from pca_lens.literals import format_python_literal, format_r_literal
from pca_lens.notes import format_count, quote_items, quote_text
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import InvalidRowsError, State, Step

_RELATIVE_TOLERANCE = 1e-12  # smaller residuals are rounding errors, which standardising would magnify


class RemoveBatch(Step, frozen=True, tag="remove_batch"):
    title = "Remove a batch effect"
    accepts_missing = False

    label: Annotated[str, msgspec.Meta(title="Batch label")] = ""

    def get_used_labels(self) -> tuple[str, ...]:
        return (self.label,)

    def estimate(self, matrix: NamedMatrix) -> State:
        batches = matrix.labels[self.label]
        codes = np.flatnonzero(batches.counts)
        return {
            "levels": batches.levels[codes].tolist(),
            "batch_means": np.array([matrix.values[batches.codes == code].mean(axis=0) for code in codes]),
            "mean": matrix.values.mean(axis=0),
        }

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        batches, name = matrix.labels[self.label], quote_text(self.label)
        if (is_missing := batches.codes < 0).any():
            raise InvalidRowsError(f"Batch removal needs a value in {name}.", is_missing)
        known = {level: index for index, level in enumerate(state["levels"])}
        indices = np.array([known.get(level, -1) for level in batches.levels])[batches.codes]
        if (is_unseen := indices < 0).any():
            raise InvalidRowsError(
                f"The fitted rows have no batch {quote_items(batches[is_unseen].present_levels)} in {name}, "
                f"so its effect is unknown. They have {quote_items(known)}.",
                is_unseen,
            )
        residuals = matrix.values - state["batch_means"][indices]
        residuals[np.abs(residuals) <= _RELATIVE_TOLERANCE * np.abs(matrix.values)] = 0
        return matrix.with_values(residuals + state["mean"])

    def describe(self, state: State) -> str:
        return (
            f"The effect of {quote_text(self.label)} was removed by giving its "
            f"{format_count(len(state['levels']), 'level')} the same mean in each feature."
        )

    def build_python_lines(self, state: State) -> list[str]:
        return [
            f'residuals = X - X.groupby(labels[{format_python_literal(self.label)}]).transform("mean")',
            f"X = residuals.mask(residuals.abs() <= {_RELATIVE_TOLERANCE} * X.abs(), 0) + X.mean()",
        ]

    def build_r_lines(self, state: State) -> list[str]:
        return [
            f"residuals <- X - apply(X, 2, ave, labels[[{format_r_literal(self.label)}]])",
            f'X <- sweep(residuals * (abs(residuals) > {_RELATIVE_TOLERANCE} * abs(X)), 2, colMeans(X), "+")',
        ]
