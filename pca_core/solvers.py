"""Singular values and right singular vectors from the smaller cross-product matrix.

An eigenvalue of a cross-product matrix has an absolute error of about 1e-16 times the largest. Only
directions whose eigenvalue is below 1e-9 of the largest are therefore recomputed from the data.
"""

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_core.blocks import iterate_shifted_blocks

MIN_ACCURATE_RATIO = 1e-9  # eigenvalues above this fraction of the largest are accurate to 1e-6
_REFINEMENT_RATIO = 1e-4  # directions below this fraction are refined together, for a safety margin


def compute_sorted_eigenpairs(symmetric: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the eigenvalues (p,) of `symmetric` (p, p), decreasing, and the eigenvectors as rows."""
    values, vectors = np.linalg.eigh(symmetric)
    return values[::-1], np.ascontiguousarray(vectors.T[::-1])


def solve_covariance(
    X: Array, mean: FloatArray, scatter: FloatArray, scale: FloatArray, count: int
) -> tuple[FloatArray, FloatArray]:
    """Decompose `(X - mean) / scale` through its scatter matrix, for n > p.

    Args:
        X: The matrix (n, p), which is read only if small eigenvalues need refinement.
        mean: The column means (p,).
        scatter: The unscaled scatter matrix (p, p).
        scale: The column divisors (p,).
        count: The number of leading components that must be accurate.

    Returns:
        Singular values (p,) and components (p, p).
    """
    is_varying = scatter.diagonal() > 0
    if is_varying.all():
        return _solve_varying_columns(X, mean, scatter, scale, is_varying, count)

    # A constant column is a component with zero variance, and needs no second pass.
    varying_count = int(np.count_nonzero(is_varying))
    values, components = np.zeros(len(mean)), np.zeros_like(scatter)
    values[:varying_count], components[:varying_count, is_varying] = _solve_varying_columns(
        X, mean, scatter[is_varying][:, is_varying], scale[is_varying], is_varying, min(count, varying_count)
    )
    components[np.arange(varying_count, len(mean)), ~is_varying] = 1
    return values, components


def _solve_varying_columns(
    X: Array, mean: FloatArray, scatter: FloatArray, scale: FloatArray, is_varying: Array, count: int
) -> tuple[FloatArray, FloatArray]:
    values, vectors = compute_sorted_eigenpairs(scatter / scale / scale[:, None])
    if values[count - 1] > MIN_ACCURATE_RATIO * values[0]:
        return np.sqrt(values.clip(0)), vectors

    # Mixed units spread the eigenvalues but leave the correlation matrix well conditioned.
    # Its square root, rescaled, has the singular values of the scaled matrix.
    norms = np.sqrt(scatter.diagonal())
    values, vectors = compute_sorted_eigenpairs(scatter / norms / norms[:, None])
    root = np.sqrt(values.clip(0))[:, None] * vectors
    if values[-1] <= MIN_ACCURATE_RATIO * values[0]:
        needs_refinement = values < _REFINEMENT_RATIO * values[0]
        directions = np.zeros((len(mean), np.count_nonzero(needs_refinement)))
        directions[is_varying] = (vectors[needs_refinement] / norms).T
        root[needs_refinement] = _compute_blocked_qr(X, mean, directions) @ vectors[needs_refinement]
    _, singular_values, components = np.linalg.svd(root * (norms / scale))
    return singular_values, components


def _compute_blocked_qr(X: Array, mean: FloatArray, directions: FloatArray) -> FloatArray:
    """Return R of the QR decomposition of `(X - mean) @ directions`, without forming cross products."""
    width = directions.shape[1]
    # A first column of ones absorbs the rounding error of the mean.
    triangle = np.zeros((width + 1, width + 1))
    for block in iterate_shifted_blocks(X, mean):
        projected = np.column_stack([np.ones(len(block)), block @ directions])
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, projected]), mode="r"))
    return triangle[1:, 1:]


def solve_gram(centred: FloatArray, count: int) -> tuple[FloatArray, FloatArray]:
    """Decompose `centred` (n, p) through its Gram matrix, for n ≤ p.

    Returns:
        Singular values (j,) and components (j, p), with j ≥ `count`.
    """
    values, vectors = compute_sorted_eigenpairs(centred @ centred.T)
    if values[count - 1] > MIN_ACCURATE_RATIO * values[0]:
        values, vectors = values[:count], vectors[:count]
    # Rounding in the Gram matrix perturbs a direction by about 1e-16 over its relative eigenvalue.
    accurate_count = np.count_nonzero(values > 1e-6 * values[0])
    singular_values = np.sqrt(values[:accurate_count])
    components = (vectors[:accurate_count] / singular_values[:, None]) @ centred
    if accurate_count >= count:
        return singular_values, components

    remainder = vectors[accurate_count:] @ centred
    basis = _compute_orthogonal_complement(components, remainder)
    _, refined_values, rotation = np.linalg.svd(remainder @ basis.T, full_matrices=False)
    # Rounding may reorder a tie across the boundary at accurate_count.
    refined_values = np.minimum(refined_values, singular_values[-1])
    return np.concatenate([singular_values, refined_values]), np.vstack([components, rotation @ basis])


def _compute_orthogonal_complement(basis: FloatArray, vectors: FloatArray) -> FloatArray:
    """Return orthonormal rows, orthogonal to `basis`, that span the rest of the span of `vectors`."""
    rest = np.linalg.qr((vectors - vectors @ basis.T @ basis).T)[0].T
    overlap = rest @ basis.T
    if np.abs(overlap).max() < 1e-6:
        return rest - overlap @ basis
    # Beyond the rank the residual is noise, and only a QR of all rows gives orthogonal directions.
    return np.linalg.qr(np.vstack([basis, vectors]).T)[0].T[len(basis) :]
