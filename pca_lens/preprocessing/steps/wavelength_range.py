"""Keep the channels whose positions, as their names give them, are in a closed interval."""

from typing import Annotated

import msgspec
import numpy as np

from pca_lens.literals import format_python_literal, format_r_literal
from pca_lens.notes import Problem
from pca_lens.preprocessing.channels import parse_positions
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import State, Step


class WavelengthRange(Step, frozen=True, tag="wavelength_range"):
    title = "Wavelength range"
    preserves_units = True

    minimum: Annotated[float, msgspec.Meta(title="From")] = 0.0
    maximum: Annotated[float, msgspec.Meta(title="To")] = 100_000.0

    def estimate(self, matrix: NamedMatrix) -> State:
        positions = parse_positions(matrix.columns)
        if np.isnan(positions).all():
            raise Problem("A wavelength range needs features whose names hold numbers, such as “900 nm”.")
        low, high = sorted((self.minimum, self.maximum))  # wavenumbers are quoted in descending order
        indices = np.flatnonzero((positions >= low) & (positions <= high))
        if len(indices) < 2:
            raise Problem(
                f"Fewer than two channels are between {low:g} and {high:g}. The channels run from "
                f"{np.nanmin(positions):g} to {np.nanmax(positions):g}."
            )
        return {"indices": indices, "positions": positions}

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        return matrix.take_columns(state["indices"])

    def describe(self, state: State) -> str | None:
        kept, count = state["positions"][state["indices"]], len(state["positions"])
        if len(kept) == count:
            return None
        return f"The {len(kept):,} of {count:,} channels from {kept.min():g} to {kept.max():g} were kept."

    def build_python_lines(self, state: State) -> list[str]:
        return [f"X = X.iloc[:, {format_python_literal(state['indices'].tolist())}]  # the wavelength range"]

    def build_r_lines(self, state: State) -> list[str]:
        return [f"X <- X[, {format_r_literal((state['indices'] + 1).tolist())}]  # the wavelength range"]
