"""Sparse PCA: thresholded power iteration selects each component's features.

scikit-learn's SparsePCA does not serve here: its penalty depends on the units and the row count, and its
first components change with the number requested, which folds and refits vary.
"""

from dataclasses import replace
from typing import Annotated

import msgspec
import numpy as np
lazy from scipy import linalg
lazy from scipy.sparse.linalg import svds

from pca_core import Convention, Model, Scale
from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_core.model import compute_canonical_signs
from pca_core.solvers import compute_sorted_eigenpairs
from pca_lens.analysis.variant import Variant
from pca_lens.analysis.variants.oblique import ObliqueModel, compute_structure
from pca_lens.analysis.variants.standard import StandardPca
from pca_lens.progress import track_progress

MAX_SPARSITY = 0.95
_COMPONENT_COUNT = 10  # always extracted, so that the leading ones do not depend on the number requested
_MAX_ITERATION_COUNT, _TOLERANCE = 100, 1e-6
_MAX_DENSE_SIDE = 300  # above this, one singular vector is found by iteration


class SparsePca(Variant, frozen=True, tag="sparse"):
    title = "Sparse principal component analysis"
    short_title = "Sparse"
    purpose = "Sets small loadings to exactly zero, so that each component has few features."
    capabilities = frozenset({"loadings"})

    # A feature enters a component if its covariance with it exceeds this fraction of the largest.
    sparsity: Annotated[float, msgspec.Meta(ge=0, le=MAX_SPARSITY)] = 0.5

    def fit(
        self,
        values: FloatArray,
        scale: Scale,
        convention: Convention,
        n_components: int | None,
        level_counts: tuple[int, ...] = (),
    ) -> ObliqueModel:
        n, p = values.shape
        linear = StandardPca().fit(values, scale, convention, None if n > p else 1)
        # Any matrix with the table's cross-products has the same components, and (p, p) is smaller.
        if linear.n_components == p:
            residuals = linear.singular_values[:, None] * linear.components
        else:
            residuals = values - linear.mean
            residuals /= linear.scale
        components = _extract_components(residuals, self.sparsity, min(_COMPONENT_COUNT, n - 1, p))
        # The pivots order the components by the variance that each adds (Zou, Hastie and Tibshirani 2006).
        triangle, order = linalg.qr(
            replace(linear, components=components).transform(values), mode="r", pivoting=True
        )
        components, singular_values = components[order][:n_components], np.abs(triangle.diagonal())
        model = replace(
            linear,
            components=components * compute_canonical_signs(components)[:, None] + 0.0,  # -0 becomes 0
            singular_values=singular_values[:n_components],
        )
        return ObliqueModel(**vars(model), structure=compute_structure(model, values))

    def describe(self, model: Model) -> str:
        first_count, second_count = np.count_nonzero(model.components[:2], axis=1)
        return (
            f"With a sparsity of {self.sparsity:g}, PC1 uses {first_count:,} and PC2 {second_count:,} of the "
            f"{len(model.mean):,} features. Sparse scores are correlated, so explained variance is adjusted: "
            "each component counts only what it adds to the earlier ones."
        )


def _extract_components(residuals: FloatArray, sparsity: float, count: int) -> FloatArray:
    """Return sparse unit vectors (count, p) of the centred `residuals` (m, p), which are overwritten."""
    components = np.zeros((count, residuals.shape[1]))
    for component in track_progress("Finding sparse components", components, count):
        support = _select_features(residuals, sparsity)
        # Refitting on the selected features undoes the shrinkage of the threshold.
        component[support] = _find_leading_vector(residuals[:, support])
        scores = residuals @ component
        # Regressing the scores out leaves later components only the variance that they add.
        residuals -= np.outer(scores, divide_or_zero(scores @ residuals, scores @ scores))
    return components


def _select_features(X: FloatArray, sparsity: float) -> Array:
    """Return the indices of the non-zero entries of the soft-thresholded leading vector of `X` (m, p)."""
    vector = _find_leading_vector(X)
    for _ in range(_MAX_ITERATION_COUNT):
        covariances = (X @ vector) @ X
        magnitudes = np.abs(covariances)
        if not magnitudes.any():
            break
        previous, vector = vector, np.sign(covariances) * (magnitudes / magnitudes.max() - sparsity).clip(0)
        vector /= np.linalg.norm(vector)
        if np.linalg.norm(vector - previous) < _TOLERANCE:
            break
    return np.flatnonzero(vector)


def _find_leading_vector(X: FloatArray) -> FloatArray:
    """Return the first right singular vector (p,) of `X` (m, p); any unit vector if `X` is zero."""
    m, p = X.shape
    if not X.any():
        return np.eye(1, p)[0]
    if min(m, p) > _MAX_DENSE_SIDE:
        return np.asarray(svds(X, 1, rng=0)[2][0])
    if p <= m:
        return np.asarray(compute_sorted_eigenpairs(X.T @ X)[1][0])
    vector = compute_sorted_eigenpairs(X @ X.T)[1][0] @ X
    return np.asarray(vector / np.linalg.norm(vector))
