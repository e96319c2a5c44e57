"""Distances of rows within a component subspace (Hotelling's T²) and from it (Q)."""

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_core.blocks import iterate_shifted_blocks
from pca_core.model import Model


def compute_t2_and_q(model: Model, X: Array, k: int) -> tuple[FloatArray, FloatArray]:
    """Compute Hotelling's T² and the squared residual Q for the first `k` components of `model`.

    Args:
        model: The fitted PCA.
        X: Rows (m, p) in the units of the fitted matrix.
        k: The number of components.

    Returns:
        T² (m,), which is unitless, and Q (m,), in squared scaled units.
    """
    components, inverse_variance = model.components[:k], 1 / _compute_score_variance(model, k)
    t2, q = [], []
    for block in iterate_shifted_blocks(X, model.mean):
        block /= model.scale
        scores = components @ block.T
        block -= (components.T @ scores).T if block.flags.f_contiguous else scores.T @ components
        t2.append(inverse_variance @ scores**2)
        q.append(np.einsum("ij,ij->i", block, block))
    return np.concatenate(t2), np.concatenate(q)


def compute_distance_contributions(model: Model, row: FloatArray, k: int) -> tuple[FloatArray, FloatArray]:
    """Return each feature's contribution (p,) to T², and to Q, of `row` (p,) with `k` components.

    Contributions are non-negative and sum to their statistic.
    """
    scaled = (row - model.mean) / model.scale
    components = model.components[:k]
    scores = components @ scaled
    t2_contributions = (scores / np.sqrt(_compute_score_variance(model, k)) @ components) ** 2
    return t2_contributions, (scaled - scores @ components) ** 2


def compute_angles(first: FloatArray, second: FloatArray) -> FloatArray:
    """Return the angles (k,), 0 to 90 degrees, between corresponding unit rows of two (k, p) arrays."""
    cosines = np.einsum("ij,ij->i", first, second)
    return np.asarray(np.degrees(np.arccos(np.abs(cosines).clip(0, 1))))


def compute_ellipse(points: FloatArray, squared_radius: float) -> FloatArray:
    """Return points at squared Mahalanobis distance `squared_radius` from the mean of `points` (m, 2 or 3).

    They are a closed outline (65, 2), or a grid (544, 3) on the ellipsoid.
    """
    variances, axes = np.linalg.eigh(np.cov(points.T))
    angles = np.linspace(0, 2 * np.pi, 65)
    sphere = np.column_stack([np.cos(angles), np.sin(angles)])
    if points.shape[1] == 3:
        circle = np.column_stack([sphere[:-1:2], np.ones(32)])
        sphere = np.vstack([circle * (sine, sine, cosine) for cosine, sine in sphere[:33:2]])
    return np.asarray(points.mean(axis=0) + sphere * np.sqrt(squared_radius * variances) @ axes.T)


def _compute_score_variance(model: Model, k: int) -> FloatArray:
    # The limits for T² assume n - 1, whatever `model.divisor` is.
    return model.singular_values[:k] ** 2 / (model.n_rows - 1)
