"""Remove the features that do not vary."""

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_lens.notes import Problem, format_count, quote_items
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import State, Step

_RELATIVE_TOLERANCE = 1e-14  # a smaller range is rounding error, as in a sum of fractions
_SCREENING_ROW_COUNT = 20  # most columns vary within these rows, and need no further pass


class DropConstant(Step, frozen=True, tag="drop_constant"):
    title = "Drop constant features"
    preserves_units = True

    def estimate(self, matrix: NamedMatrix) -> State:
        is_varying = find_varying_columns(matrix.values)
        dropped = [matrix.columns[index] for index in np.flatnonzero(~is_varying).tolist()]
        return {"indices": np.flatnonzero(is_varying), "dropped": dropped}

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        return matrix.take_columns(state["indices"])

    def describe(self, state: State) -> str | None:
        if not (dropped := state["dropped"]):
            return None
        verb = "was" if len(dropped) == 1 else "were"
        return f"{format_count(len(dropped), 'constant feature')} {verb} excluded: {quote_items(dropped)}."

    def build_python_lines(self, state: State) -> list[str]:
        return [f"X = X.loc[:, X.max() - X.min() > {_RELATIVE_TOLERANCE} * X.abs().max()]"]

    def build_r_lines(self, state: State) -> list[str]:
        return [
            f"varies <- function(x) length(x) > 0 && diff(range(x)) > {_RELATIVE_TOLERANCE} * max(abs(x))",
            "X <- X[, apply(X, 2, function(x) varies(na.omit(x)))]",
        ]


def find_varying_columns(values: FloatArray) -> Array:
    """Return a mask (p,) of the columns of `values` that vary, or raise a Problem if fewer than two do."""

    def has_range(block: FloatArray) -> Array:
        low, high = np.fmin.reduce(block, axis=0), np.fmax.reduce(block, axis=0)
        return high - low > _RELATIVE_TOLERANCE * np.maximum(-low, high)

    is_varying = has_range(values[:_SCREENING_ROW_COUNT])
    is_varying[~is_varying] = has_range(values[:, ~is_varying])
    if (count := np.count_nonzero(is_varying)) < 2:
        raise Problem(
            f"PCA needs two features that vary, and in these rows {'only one' if count else 'none'} does."
        )
    return is_varying
