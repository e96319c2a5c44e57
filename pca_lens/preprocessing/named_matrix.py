"""The value that passes from one step to the next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_lens.reading import Categories


@dataclass(frozen=True, eq=False)
class NamedMatrix:
    values: FloatArray  # (n, p), NaN where missing; never modified
    columns: tuple[str, ...]  # (p,)
    labels: Mapping[str, Categories] = frozendict()  # (n,) each: the labels that steps use

    def with_values(self, values: FloatArray) -> Self:
        return replace(self, values=values)

    def take_rows(self, indices: Array) -> Self:
        labels = {name: label[indices] for name, label in self.labels.items()}
        return replace(self, values=take_rows(self.values, indices), labels=labels)

    def take_columns(self, indices: Array) -> Self:
        """Return the columns at these increasing indices."""
        if len(indices) == len(self.columns):
            return self
        columns = tuple(map(self.columns.__getitem__, indices.tolist()))
        return replace(self, values=take_columns(self.values, indices), columns=columns)


def take_columns(values: FloatArray, indices: Sequence[int] | Array) -> FloatArray:
    """Return a view for consecutive `indices`, which saves copying a large table, and else a copy."""
    if len(indices) and (np.diff(indices) == 1).all():
        return values[:, indices[0] : indices[-1] + 1]
    return values.T[indices].T


def take_rows(values: FloatArray, indices: Array) -> FloatArray:
    """Copy rows, keeping the memory order of `values`."""
    return values.T.take(indices, axis=1).T if values.flags.f_contiguous else values.take(indices, axis=0)
