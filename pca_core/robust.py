"""Building blocks of a PCA that outliers cannot distort: a clean subset and out-of-sample distances."""

from dataclasses import dataclass, replace

import numpy as np

from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_core.blocks import copy_centred
from pca_core.solvers import compute_sorted_eigenpairs

MAD_TO_SD = 1.4826  # for a normal distribution
_ZERO_VARIANCE_RATIO = 1e-13  # the resolution of a cross-product matrix, relative to its trace
_CONCENTRATION_STEP_COUNT = 2
_DIRECTION_COUNT = 30
_SKEWNESS_STEP_COUNT = 6
_MAX_LEVERAGE = 2.0  # only outliers exceed it, and they must keep a large Q


@dataclass(frozen=True, eq=False)
class Subspace:
    """The first k principal components of a subset of rows with p features."""

    mean: FloatArray  # (p,)
    scale: FloatArray  # (p,)
    components: FloatArray  # (k, p)
    score_variance: FloatArray  # (k,) positive; the denominators of T²
    min_q: float  # a Q below this is rounding error
    score_sum_of_squares: FloatArray  # (k,) of the training rows; the denominators of the leverage

    def project(self, X: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the scores (m, k) and the scaled residuals (m, p) of the rows `X` (m, p)."""
        residuals = X - self.mean
        residuals /= self.scale
        scores = residuals @ self.components.T
        residuals -= scores @ self.components
        return scores, residuals

    def compute_distances(self, X: FloatArray) -> FloatArray:
        """Return T² and Q, (2, m), of the rows `X` (m, p)."""
        scores, residuals = self.project(X)
        return np.array([scores**2 @ (1 / self.score_variance), self.compute_q(scores, residuals)])

    def compute_q(self, scores: FloatArray, residuals: FloatArray) -> FloatArray:
        """Return the squared norms (m,) of `residuals` (m, p), over 1 plus the leverage of `scores` (m, k).

        As in regression, the error of the components adds to a new row's residual in proportion to its
        leverage. With few training rows that would give Q a long tail.
        """
        leverage = scores**2 @ (1 / self.score_sum_of_squares)
        return np.einsum("ij,ij->i", residuals, residuals) / (1 + leverage.clip(max=_MAX_LEVERAGE))

    def compute_contributions(self, row: FloatArray) -> FloatArray:
        """Return each feature's contribution (2, p) to the T² and Q of `row` (p,), which they sum to."""
        scores, residuals = self.project(row[None])
        t2 = (scores / np.sqrt(self.score_variance) @ self.components) ** 2
        q = divide_or_zero(residuals**2, (residuals**2).sum()) * self.compute_q(scores, residuals)
        return np.vstack([t2, q])


def compute_median_and_spread(X: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return each column's median (p,) and its MAD (p,), scaled to estimate a standard deviation.

    Where over half the values are tied the MAD is 0, and the standard deviation replaces it.
    """
    n = len(X)
    columns = np.array(X.T, dtype=np.float64, order="C")
    columns.sort()
    median = (columns[:, (n - 1) // 2] + columns[:, n // 2]) / 2
    columns -= median[:, None]
    deviations = np.sort(np.abs(columns))
    spread = MAD_TO_SD * (deviations[:, (n - 1) // 2] + deviations[:, n // 2]) / 2
    is_tied = spread <= 1e-12 * deviations[:, -1]
    spread[is_tied] = columns[is_tied].std(axis=1)
    return median, spread


def fit_subspace(
    X: FloatArray, k: int, exponent: float = 0, fallback_scale: FloatArray | float = 1.0
) -> tuple[Subspace, FloatArray]:
    """Fit `k` components to `X` (m, p), which may have a lower rank.

    Args:
        X: The rows.
        k: The number of components, at most min(m - 1, p).
        exponent: Each column is divided by its standard deviation to this power.
        fallback_scale: The divisor of a column that is constant in `X`.

    Returns:
        The subspace, and the eigenvalues (min(m, p) - k,) of the discarded components.
    """
    m, p = X.shape
    mean, centred = copy_centred(X)
    scale = np.ones(p)
    if exponent:
        variance = np.einsum("ij,ij->j", centred, centred) / (m - 1)
        scale = np.where(variance > 0, variance ** (exponent / 2), fallback_scale)
        centred /= scale
    values, vectors = compute_sorted_eigenpairs(centred.T @ centred if m > p else centred @ centred.T)
    resolution = _ZERO_VARIANCE_RATIO * (values.sum() or 1.0)
    components = vectors[:k]
    if m <= p:
        norms = np.sqrt(np.where(values[:k] > resolution, values[:k], 0))
        components = divide_or_zero(components, norms[:, None]) @ centred
    values = values.clip(resolution)
    variances, min_q = values / (m - 1), 1e3 * resolution / (m - 1)
    return Subspace(mean, scale, components, variances[:k], min_q, values[:k]), variances[k:]


def compute_row_coordinates(X: FloatArray) -> FloatArray:
    """Return rows (n, min(n, p)) with the same inner products as the rows of `X` (n, p)."""
    if X.shape[1] <= len(X):
        return X
    # Unit rows keep one extreme row from swamping the precision of the Gram matrix.
    gram = X @ X.T
    norms = np.sqrt(gram.diagonal())
    values, vectors = compute_sorted_eigenpairs(divide_or_zero(gram, np.outer(norms, norms)))
    return np.asarray(vectors.T * np.sqrt(values.clip(0)) * norms[:, None])


def select_central_rows(centred: FloatArray, k: int, count: int) -> Array:
    """Return the indices of the `count` rows that are most consistent with one k-dimensional subspace.

    The start is spherical PCA (Locantore et al. 1999), in which every row has the same influence,
    and projection pursuit among its scores. Concentration steps then refit
    on the rows with the smallest T² and Q.

    Args:
        centred: The scaled rows (n, p), centred on the column medians.
        k: The number of components.
        count: The size of the subset, above n / 2.
    """
    unit_rows = divide_or_zero(centred, np.linalg.norm(centred, axis=1, keepdims=True))
    # One more component leaves room for the direction of a cluster.
    spherical, _ = fit_subspace(unit_rows, min(k + 1, centred.shape[1]))
    scores, residuals = replace(spherical, mean=np.zeros(centred.shape[1])).project(centred)
    q = np.einsum("ij,ij->i", residuals, residuals) * (scores.shape[1] < centred.shape[1])
    indices = _select_smallest(np.array([_compute_projection_outlyingness(scores) ** 2, q]), count)
    for _ in range(_CONCENTRATION_STEP_COUNT):
        subspace, _ = fit_subspace(centred[indices], k)
        distances = subspace.compute_distances(centred)
        distances[1] = distances[1].clip(subspace.min_q)
        indices = _select_smallest(distances, count)
    return indices


def _compute_projection_outlyingness(scores: FloatArray) -> FloatArray:
    """Return each row's largest robust z-score (n,) over many directions, after Stahel and Donoho.

    The directions pass through rows, and then climb the third moment of the whitened `scores` (n, k).
    A minority cluster maximises it, however the principal axes mix the cluster with other variation.
    """
    left, singular_values, _ = np.linalg.svd(scores - scores.mean(axis=0), full_matrices=False)
    whitened = left[:, singular_values > 1e-9 * singular_values[0]]
    by_norm = np.argsort(-np.einsum("ij,ij->i", whitened, whitened))
    start = directions = whitened[by_norm[:: -(-len(scores) // _DIRECTION_COUNT)]].T
    for _ in range(_SKEWNESS_STEP_COUNT):
        directions = whitened.T @ (whitened @ directions).clip(0) ** 2
        directions = divide_or_zero(directions, np.linalg.norm(directions, axis=0))
    projections = np.hstack([scores, whitened @ start, whitened @ directions])
    median, spread = compute_median_and_spread(projections)
    return divide_or_zero(np.abs(projections - median), spread).max(axis=1)


def _select_smallest(distances: FloatArray, count: int) -> Array:
    """Return the indices of the `count` rows whose larger standardised distance, of (2, n), is smallest."""
    roots = np.cbrt(distances).T  # the cube root of a χ²-like distance is close to normal
    median, spread = compute_median_and_spread(roots)
    outlyingness = np.where(spread > 0, divide_or_zero(roots - median, spread), -np.inf).max(axis=1)
    return np.sort(np.argsort(outlyingness, kind="stable")[:count])


def compute_held_out_projections(
    X: FloatArray, folds: Array, k: int, exponent: float = 0, fallback_scale: FloatArray | float = 1.0
) -> tuple[FloatArray, FloatArray]:
    """Project each row of `X` (m, p) on a subspace that was fitted without its fold.

    A fitted row attracts the components, so on a wide matrix its residual is far smaller than a
    new row's. Held-out rows are distributed like new ones.

    Args:
        X: The rows.
        folds: The fold number (m,) of each row.
        k, exponent, fallback_scale: As for `fit_subspace`.

    Returns:
        The squared scores over their fitted variances (m, k), and Q (m,).
    """
    m = len(X)
    squared_scores, q = np.empty((m, k)), np.empty(m)
    for fold in np.unique(folds):
        is_held_out = folds == fold
        subspace, _ = fit_subspace(X[~is_held_out], k, exponent, fallback_scale)
        scores, residuals = subspace.project(X[is_held_out])
        training_count = m - len(scores)
        correction = _compute_inflation(m, exponent) / _compute_inflation(training_count, exponent)
        squared_scores[is_held_out] = scores**2 / subspace.score_variance
        q[is_held_out] = subspace.compute_q(scores, residuals) * correction
    return squared_scores, q


def _compute_inflation(row_count: int, exponent: float) -> float:
    """Return the factor by which estimating means and scales from `row_count` rows inflates a new row's Q."""
    return (1 + 1 / row_count) * (1 + exponent * (exponent + 1) / max(row_count - 3, 1))
