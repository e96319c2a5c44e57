"""Smooth or differentiate each spectrum with a Savitzky-Golay filter."""

from typing import Annotated

import msgspec
lazy from scipy.signal import savgol_filter

from pca_lens.notes import Problem
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import State, Step


class SavitzkyGolay(Step, frozen=True, tag="savgol"):
    """Derivatives are per channel. Each end is evaluated on the polynomial of the nearest full window."""

    title = "Savitzky-Golay filter"
    accepts_missing = False
    mixes_columns = True

    window_length: Annotated[int, msgspec.Meta(title="Window length (odd)", ge=3)] = 11
    polyorder: Annotated[int, msgspec.Meta(title="Polynomial order", ge=0, le=6)] = 2
    derivative: Annotated[int, msgspec.Meta(title="Derivative", ge=0, le=4)] = 0

    def estimate(self, matrix: NamedMatrix) -> State:
        if self.window_length % 2 == 0 or self.window_length > len(matrix.columns):
            raise Problem(
                f"The Savitzky-Golay window_length must be odd and at most the {len(matrix.columns):,} "
                f"features, got {self.window_length}."
            )
        if not self.derivative <= self.polyorder < self.window_length:
            raise Problem(
                "The Savitzky-Golay filter needs derivative ≤ polyorder < window_length, got "
                f"{self.derivative}, {self.polyorder} and {self.window_length}."
            )
        return {}

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        filtered = savgol_filter(matrix.values, self.window_length, self.polyorder, self.derivative)
        return matrix.with_values(filtered)

    def describe(self, state: State) -> str:
        effect = f"replaced by its derivative of order {self.derivative}" if self.derivative else "smoothed"
        return (
            f"Each spectrum was {effect} with a Savitzky-Golay filter ({self.window_length} points, "
            f"polynomial order {self.polyorder})."
        )

    def build_python_lines(self, state: State) -> list[str]:
        return [
            "from scipy.signal import savgol_filter",
            f"X[:] = savgol_filter(X, {self.window_length}, {self.polyorder}, deriv={self.derivative})",
        ]

    def build_r_lines(self, state: State) -> list[str]:
        length, derivative = self.window_length, self.derivative
        return [
            "X[] <- sapply(seq_len(ncol(X)), function(j) {  # Savitzky-Golay filter",
            f"  window <- min(max(j - {length // 2}, 1), ncol(X) - {length - 1}) + 0:{length - 1}",
            f'  coefficients <- qr.solve(outer(window - j, 0:{self.polyorder}, "^"), t(X[, window]))',
            f"  factorial({derivative}) * coefficients[{derivative + 1}, ]",
            "})",
        ]
