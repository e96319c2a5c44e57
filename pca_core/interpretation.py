"""Statistics that relate the first k components to features and rows, with one column a component."""

import numpy as np

from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_core.model import Model


def get_eigenvectors(model: Model, k: int) -> FloatArray:
    """Return the first `k` unit eigenvectors as columns (p, k): R's `rotation`."""
    return model.components[:k].T


def compute_loadings(model: Model, k: int) -> FloatArray:
    """Return the loadings (p, k): each eigenvector times the square root of its eigenvalue."""
    return get_eigenvectors(model, k) * np.sqrt(model.explained_variance[:k])


def compute_correlations(model: Model, k: int) -> FloatArray:
    """Return the correlations (p, k) of the features with the scores; 0 for a constant feature."""
    return divide_or_zero(model.get_structure(k), np.sqrt(model.feature_variance)[:, None])


def compute_cos2(model: Model, k: int) -> FloatArray:
    """Return the fraction (p, k) of each feature's variance that each component explains."""
    return compute_correlations(model, k) ** 2


def compute_contributions(model: Model, k: int) -> FloatArray:
    """Return the contribution (p, k) of each feature to each component, in percent."""
    return 100 * get_eigenvectors(model, k) ** 2


def compute_row_cos2(scores: FloatArray, residual: FloatArray) -> FloatArray:
    """Return the fraction (m, k) of each row's squared distance from the mean on each component.

    `scores` is (m, k), and `residual` (m,) is the rows' Q with the same k components.
    """
    squares = scores**2
    return divide_or_zero(squares, (squares.sum(axis=1) + residual)[:, None])


def compute_row_contributions(scores: FloatArray) -> FloatArray:
    """Return each row's contribution (n, k) in percent, from the `scores` (n, k) of all fitted rows."""
    squares = scores**2
    return 100 * divide_or_zero(squares, squares.sum(axis=0))


def compute_column_correlations(values: FloatArray, scores: FloatArray) -> FloatArray:
    """Return the correlations (k,) of the supplementary variable `values` (m,) with `scores` (m, k)."""
    values, scores = values - values.mean(), scores - scores.mean(axis=0)
    return divide_or_zero(values @ scores, np.linalg.norm(values) * np.linalg.norm(scores, axis=0))


def compute_eta_squared(groups: Array, scores: FloatArray) -> FloatArray:
    """Return the between-group fraction η² (k,) of the variance of each column of `scores` (m, k).

    `groups` (m,) holds integer codes from 0.
    """
    centred = scores - scores.mean(axis=0)
    counts = np.bincount(groups)
    between = [divide_or_zero(np.bincount(groups, column) ** 2, counts).sum() for column in centred.T]
    return divide_or_zero(np.array(between), np.einsum("ij,ij->j", centred, centred))


def compute_centroids(groups: Array, scores: FloatArray) -> FloatArray:
    """Return the mean (g, k) of `scores` (m, k) for each code in `groups` (m,), where -1 is no group."""
    sums = np.column_stack([np.bincount(groups + 1, column) for column in scores.T])
    return divide_or_zero(sums, np.bincount(groups + 1)[:, None])[1:]


def compute_v_tests(groups: Array, scores: FloatArray) -> FloatArray:
    """Return each centroid's distance (g, k) from the mean of all m rows, in standard errors.

    The standard error is that of a group of its size drawn at random from those rows, without replacement.
    """
    row_count, sizes = len(scores), np.bincount(groups + 1)[1:, None]
    variances = scores.var(axis=0) * (row_count - sizes) / ((row_count - 1) * sizes.clip(1))
    return divide_or_zero(compute_centroids(groups, scores) - scores.mean(axis=0), np.sqrt(variances))


def compute_feature_errors(model: Model, k: int) -> FloatArray:
    """Return each feature's mean squared reconstruction error with 0 to `k` components, (p, k + 1).

    Errors are over the fitted rows, in squared original units. Scores are uncorrelated, so each
    component reduces the error by its squared loading.
    """
    explained = np.pad(np.cumsum(compute_loadings(model, k) ** 2, axis=1), ((0, 0), (1, 0)))
    residual_variance = (model.feature_variance[:, None] - explained).clip(0)
    return residual_variance * (model.scale**2 * model.divisor / model.n_rows)[:, None]
