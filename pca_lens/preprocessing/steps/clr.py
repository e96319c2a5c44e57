"""Centred log-ratios, after a pseudocount or multiplicative replacement of zeros."""

from typing import Annotated

import msgspec
import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.notes import format_count
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import InvalidRowsError, State, Step, check_non_negative

_LIMIT_FRACTION = 0.65  # of a part's smallest positive proportion, which stands for its detection limit
_MAX_REPLACED_TOTAL = 0.5  # of a row; a very sparse row's replacements shrink to this


class CentredLogRatio(Step, frozen=True, tag="clr"):
    title = "Centred log-ratio (CLR)"
    accepts_missing = False
    yields_common_unit = True
    mixes_columns = True

    pseudocount: Annotated[float, msgspec.Meta(title="Pseudocount (0 replaces only zeros)", ge=0)] = 0.0

    def estimate(self, matrix: NamedMatrix) -> State:
        if self.pseudocount:
            return {}
        check_non_negative(matrix, self.title)
        proportions = _compute_proportions(matrix.values)
        indices = np.flatnonzero(proportions.any(axis=0))
        limits = np.where(proportions > 0, proportions, np.inf).min(axis=0)[indices]
        return {
            "indices": indices,
            "replacements": _LIMIT_FRACTION * limits,
            "zero_count": int(np.count_nonzero(proportions == 0, axis=0)[indices].sum()),
            "absent_count": len(matrix.columns) - len(indices),
        }

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        check_non_negative(matrix, self.title)
        if self.pseudocount:
            logs = np.log(matrix.values + self.pseudocount)
        else:
            matrix = matrix.take_columns(state["indices"])
            proportions = _compute_proportions(matrix.values)
            replaced = (proportions == 0) * state["replacements"]
            replaced /= (replaced.sum(axis=1, keepdims=True) / _MAX_REPLACED_TOTAL).clip(1)
            logs = np.log(proportions * (1 - replaced.sum(axis=1, keepdims=True)) + replaced)
        return matrix.with_values(logs - logs.mean(axis=1, keepdims=True))

    def describe(self, state: State) -> str:
        text = "Each row was converted to centred log-ratios (CLR)"
        if self.pseudocount:
            return f"{text}, after adding {self.pseudocount:g} to every value."
        if count := state["zero_count"]:
            text += (
                f", after multiplicative replacement of {format_count(count, 'zero')} by {_LIMIT_FRACTION} "
                "times the feature's smallest proportion"
            )
        if count := state["absent_count"]:
            text += f", without {format_count(count, 'all-zero feature')}"
        return f"{text}."

    def build_python_lines(self, state: State) -> list[str]:
        lines = [f"X = X + {self.pseudocount}"] if self.pseudocount else ["X = X.loc[:, X.max() > 0]"]
        if state.get("zero_count"):
            lines += [
                "X = X.div(X.sum(axis=1), axis=0)",
                f"replaced = (X == 0) * {_LIMIT_FRACTION} * X.where(X > 0).min()",
                f"replaced = replaced.div((replaced.sum(axis=1) / {_MAX_REPLACED_TOTAL}).clip(1), axis=0)",
                "X = X.mul(1 - replaced.sum(axis=1), axis=0) + replaced",
            ]
        return [*lines, "X = np.log(X).sub(np.log(X).mean(axis=1), axis=0)"]

    def build_r_lines(self, state: State) -> list[str]:
        lines = [f"X <- X + {self.pseudocount}"] if self.pseudocount else ["X <- X[, colSums(X) > 0]"]
        if state.get("zero_count"):
            lines += [
                "X <- X / rowSums(X)",
                "limits <- apply(X, 2, function(x) min(x[x > 0]))",
                f'replaced <- sweep(X == 0, 2, {_LIMIT_FRACTION} * limits, "*")',
                f"replaced <- replaced / pmax(rowSums(replaced) / {_MAX_REPLACED_TOTAL}, 1)",
                "X <- X * (1 - rowSums(replaced)) + replaced",
            ]
        return [*lines, "X <- log(X) - rowMeans(log(X))"]


def _compute_proportions(values: FloatArray) -> FloatArray:
    totals = values.sum(axis=1)
    if (is_empty := totals == 0).any():
        raise InvalidRowsError("Log-ratios need a row total above 0.", is_empty)
    return np.asarray(values / totals[:, None])
