"""The components as they are reported: a model's own, of which the leading ones may be rotated and named."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from pca_core import Model, interpretation, oblique
from pca_core.arrays import FloatArray, divide_or_zero
from pca_core.rotation import rotate_varimax
from pca_lens.notes import Problem, SuggestedAction, format_count, format_percent
from pca_lens.options import Rotation

REMOVE_ROTATION = SuggestedAction(
    "Remove the rotation", dict.fromkeys(["rotation", "n_rotated", "flip", "component_names"])
)
ROTATION_DESCRIPTIONS = frozendict(
    varimax="varimax with Kaiser normalisation",
    oblimin="direct oblimin (delta = 0) with Kaiser normalisation",
    promax=f"promax (power {oblique.PROMAX_POWER})",
)
_ROTATORS = frozendict(varimax=rotate_varimax, oblimin=oblique.rotate_oblimin, promax=oblique.rotate_promax)


@dataclass(frozen=True, eq=False)
class Components:
    """The first r components are rotated, and have scores of unit variance. The others are the model's."""

    model: Model
    rotation: Rotation = "none"
    # (r, r): the pattern matrix is the model's first r loadings times this
    transformation: FloatArray = field(default_factory=lambda: np.empty((0, 0)))
    custom_names: tuple[str, ...] = ()  # of the leading components; "" for the default name

    @classmethod
    def from_rotation(cls, model: Model, rotation: Rotation, count: int) -> Self:
        """Rotate the first `count` components of `model`."""
        if rotation == "none":
            return cls(model)
        if count > model.rank:
            available = format_count(model.rank, "component")
            raise Problem(
                f"Cannot rotate {count} components: the fit has {available} with non-zero variance.",
                REMOVE_ROTATION,
            )
        try:
            return cls(model, rotation, _ROTATORS[rotation](interpretation.compute_loadings(model, count))[1])
        except np.linalg.LinAlgError as error:
            message = f"The {rotation} rotation of {count} components is singular. Rotate fewer."
            raise Problem(message, REMOVE_ROTATION) from error

    @property
    def rotated_count(self) -> int:
        return len(self.transformation)

    @property
    def is_oblique(self) -> bool:
        return self.rotation in ("oblimin", "promax")

    @property
    def unrotated(self) -> Components:
        return Components(self.model) if self.rotated_count else self

    @cached_property
    def correlations(self) -> FloatArray:
        """The correlations (r, r) among the rotated components."""
        if not self.is_oblique:
            return np.eye(self.rotated_count)
        return oblique.compute_component_correlations(self.transformation)

    @cached_property
    def explained_variance(self) -> FloatArray:
        """The variance of the features that each component accounts for, (k,)."""
        pattern = self.compute_loadings(self.rotated_count)
        rotated = oblique.compute_rotated_variances(pattern, self.transformation)
        return np.concatenate([rotated, self.model.explained_variance[self.rotated_count :]])

    def get_explained_ratio(self, indices: Iterable[int]) -> float:
        return float(self.explained_variance[list(indices)].sum() / self.model.total_variance)

    def get_default_name(self, index: int) -> str:
        return f"{'RC' if index < self.rotated_count else 'PC'}{index + 1}"

    def get_name(self, index: int) -> str:
        custom_name = self.custom_names[index] if index < len(self.custom_names) else ""
        return custom_name or self.get_default_name(index)

    def get_names(self, count: int) -> list[str]:
        return [self.get_name(index) for index in range(count)]

    def get_axis_title(self, index: int) -> str:
        return f"{self.get_name(index)} ({format_percent(self.get_explained_ratio([index]), 1)})"

    def compute_loadings(self, count: int) -> FloatArray:
        """Return the first `count` columns of the pattern matrix, (p, count)."""
        loadings = interpretation.compute_loadings(self.model, max(count, self.rotated_count))
        return self._multiply_leading(loadings, self.transformation)[:, :count]

    def compute_directions(self, count: int) -> FloatArray:
        """Return the loadings as rows of unit length (count, p): the eigenvectors, where not rotated."""
        pattern = self.compute_loadings(min(count, self.rotated_count)).T
        rotated = pattern / np.linalg.norm(pattern, axis=1, keepdims=True)
        return np.vstack([rotated, self.model.components[len(rotated) : count]])

    def compute_structure(self, count: int) -> FloatArray:
        """Return the covariances (p, count) of the scaled features with the standardised scores."""
        if not self.rotated_count:
            return self.model.get_structure(count)
        pattern = self.compute_loadings(max(count, self.rotated_count))
        return self._multiply_leading(pattern, self.correlations)[:, :count]

    def compute_feature_correlations(self, count: int) -> FloatArray:
        """Return the correlations (p, count) of the features with the scores; 0 for a constant feature."""
        return divide_or_zero(self.compute_structure(count), np.sqrt(self.model.feature_variance)[:, None])

    def rotate_scores(self, scores: FloatArray) -> FloatArray:
        """Convert the model's `scores` (m, j ≥ r) to scores (m, j) on these components."""
        deviations = np.sqrt(self.model.explained_variance[: self.rotated_count])
        return self._multiply_leading(scores, np.linalg.inv(self.transformation).T / deviations[:, None])

    def transform(self, values: FloatArray, count: int | None = None) -> FloatArray:
        """Return the scores (m, count) of the preprocessed rows `values` (m, p); by default all scores."""
        scores = self.model.transform(values, count and max(count, self.rotated_count))
        return self.rotate_scores(scores)[:, :count]

    def flip_signs(self, indices: Iterable[int]) -> Self:
        """Return a copy with the components at `indices` (from 0) negated."""
        signs = np.ones(self.model.n_components)
        signs[list(indices)] = -1
        unrotated = self.rotated_count + np.flatnonzero(signs[self.rotated_count :] < 0)
        model = self.model.flip_signs(unrotated) if len(unrotated) else self.model
        return replace(self, model=model, transformation=self.transformation * signs[: self.rotated_count])

    def _multiply_leading(self, columns: FloatArray, matrix: FloatArray) -> FloatArray:
        count = self.rotated_count
        return np.hstack([columns[:, :count] @ matrix, columns[:, count:]]) if count else columns
