"""A model whose loadings are not the covariances of the features with its scores."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from pca_core import Model
from pca_core.arrays import FloatArray, divide_or_zero


@dataclass(frozen=True, eq=False)
class ObliqueModel(Model):
    structure: FloatArray = field(kw_only=True)  # (k, p); see `Model.get_structure`

    def get_structure(self, k: int) -> FloatArray:
        return self.structure[:k].T

    def inverse_transform(self, scores: object) -> FloatArray:
        raise ValueError("the components are not orthogonal axes of the features, so scores have no inverse")

    def flip_signs(self, indices: Iterable[int]) -> Self:
        signs = np.ones((self.n_components, 1))
        signs[list(indices)] = -1
        # Adding 0 turns -0 into 0.
        return replace(self, components=self.components * signs + 0.0, structure=self.structure * signs)


def compute_structure(model: Model, values: FloatArray) -> FloatArray:
    """Return the covariances (k, p) of the scaled training rows `values` (n, p) with unit-variance scores."""
    scores = model.transform(values)
    scores = divide_or_zero(scores, np.linalg.norm(scores, axis=0) * np.sqrt(model.divisor))
    return (scores.T @ values - np.outer(scores.sum(axis=0), model.mean)) / model.scale
