"""Standardise each row."""

import numpy as np

from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.step import InvalidRowsError, State, Step


class StandardNormalVariate(Step, frozen=True, tag="snv"):
    title = "Standard normal variate (SNV)"
    mixes_columns = True

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        values = matrix.values
        if (is_constant := ~(np.fmin.reduce(values, axis=1) < np.fmax.reduce(values, axis=1))).any():
            raise InvalidRowsError("SNV needs values that differ within a row.", is_constant)
        centred = values - np.nanmean(values, axis=1, keepdims=True)
        return matrix.with_values(centred / np.nanstd(centred, axis=1, ddof=1, keepdims=True))

    def describe(self, state: State) -> str:
        return "Each row was given mean 0 and standard deviation 1 (standard normal variate, SNV)."

    def build_python_lines(self, state: State) -> list[str]:
        return ["X = X.sub(X.mean(axis=1), axis=0).div(X.std(axis=1), axis=0)"]

    def build_r_lines(self, state: State) -> list[str]:
        return ["X <- t(scale(t(X)))"]
