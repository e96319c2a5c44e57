"""Steps that apply one function to each value."""

from typing import ClassVar

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_lens.notes import SuggestedAction, quote_text
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import InvalidRowsError, State, Step


class ElementwiseStep(Step, frozen=True):
    """A function named `title`, which is defined above `lower_bound`."""

    lower_bound: ClassVar[float] = 0
    includes_bound: ClassVar[bool] = False
    expression: ClassVar[str]  # of X; valid in R, and in Python after "np."

    def evaluate(self, values: FloatArray) -> FloatArray:
        raise NotImplementedError

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        minima = np.fmin.reduce(matrix.values, axis=0)
        if len(invalid_columns := np.flatnonzero(self._is_outside_domain(minima))):
            column, bound = invalid_columns[0], self.lower_bound
            domain = f"of {bound} or more" if self.includes_bound else f"above {bound}"
            raise InvalidRowsError(
                f"{self.title} needs values {domain}, and {quote_text(matrix.columns[column])} holds "
                f"{minima[column]:g}.",
                self._is_outside_domain(matrix.values[:, column]),
                SuggestedAction("Use log2(1 + x)", {"transform": "log2p1"})
                if np.nanmin(minima) == 0
                else None,
            )
        return matrix.with_values(self.evaluate(matrix.values))

    def describe(self, state: State) -> str:
        return f"Each value x was replaced by {self.title}."

    def build_python_lines(self, state: State) -> list[str]:
        return [f"X = np.{self.expression}"]

    def build_r_lines(self, state: State) -> list[str]:
        return [f"X <- {self.expression}"]

    def _is_outside_domain(self, values: FloatArray) -> Array:
        return values < self.lower_bound if self.includes_bound else values <= self.lower_bound


class Log(ElementwiseStep, frozen=True, tag="log"):
    title = "ln(x)"
    expression = "log(X)"

    def evaluate(self, values: FloatArray) -> FloatArray:
        return np.log(values)


class Log2(ElementwiseStep, frozen=True, tag="log2"):
    title = "log2(x)"
    expression = "log2(X)"

    def evaluate(self, values: FloatArray) -> FloatArray:
        return np.log2(values)


class Log10(ElementwiseStep, frozen=True, tag="log10"):
    title = "log10(x)"
    expression = "log10(X)"

    def evaluate(self, values: FloatArray) -> FloatArray:
        return np.log10(values)


class Log1p(ElementwiseStep, frozen=True, tag="log1p"):
    title = "ln(1 + x)"
    expression = "log1p(X)"
    lower_bound = -1

    def evaluate(self, values: FloatArray) -> FloatArray:
        return np.log1p(values)


class Log2p1(ElementwiseStep, frozen=True, tag="log2p1"):
    title = "log2(1 + x)"
    expression = "log2(1 + X)"
    lower_bound = -1

    def evaluate(self, values: FloatArray) -> FloatArray:
        return np.log2(1 + values)


class Sqrt(ElementwiseStep, frozen=True, tag="sqrt"):
    title = "√x"
    expression = "sqrt(X)"
    includes_bound = True

    def evaluate(self, values: FloatArray) -> FloatArray:
        return np.sqrt(values)
