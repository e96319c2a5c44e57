"""Subtract a polynomial baseline from each spectrum."""

from typing import Annotated

import msgspec
import numpy as np

from pca_lens.notes import Problem
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import State, Step


class Detrend(Step, frozen=True, tag="detrend"):
    title = "Detrend"
    accepts_missing = False
    mixes_columns = True

    polyorder: Annotated[int, msgspec.Meta(title="Polynomial order", ge=0, le=6)] = 2

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        if (count := len(matrix.columns)) <= self.polyorder + 1:
            raise Problem(f"Detrending with polyorder {self.polyorder} leaves nothing of {count} features.")
        basis = np.linalg.qr(np.vander(np.linspace(-1, 1, count), self.polyorder + 1)).Q
        return matrix.with_values(matrix.values - matrix.values @ basis @ basis.T)

    def describe(self, state: State) -> str:
        return f"A least-squares polynomial of order {self.polyorder} was subtracted from each spectrum."

    def build_python_lines(self, state: State) -> list[str]:
        return [
            f"basis = np.linalg.qr(np.vander(np.linspace(-1, 1, X.shape[1]), {self.polyorder + 1})).Q",
            "X = X - X.to_numpy() @ basis @ basis.T",
        ]

    def build_r_lines(self, state: State) -> list[str]:
        return [
            f'basis <- outer(seq(-1, 1, length.out = ncol(X)), 0:{self.polyorder}, "^")',
            "X <- t(qr.resid(qr(basis), t(X)))",
        ]
