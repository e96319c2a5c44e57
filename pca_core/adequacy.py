"""Whether a positive definite correlation matrix (p, p) has enough shared variance for a PCA."""

import numpy as np

from pca_core.arrays import FloatArray, divide_or_zero


def compute_kmo(correlations: FloatArray) -> tuple[float, FloatArray]:
    """Return the Kaiser-Meyer-Olkin measure of sampling adequacy, overall and for each feature (p,)."""
    precision = np.linalg.inv(correlations)
    partial_correlations = precision / np.sqrt(np.outer(precision.diagonal(), precision.diagonal()))
    is_off_diagonal = ~np.eye(len(correlations), dtype=bool)
    shared = (correlations**2).sum(axis=0, where=is_off_diagonal)
    total = shared + (partial_correlations**2).sum(axis=0, where=is_off_diagonal)
    return float(shared.sum() / total.sum()) if total.any() else 0.0, divide_or_zero(shared, total)


def compute_bartlett_statistic(correlations: FloatArray, row_count: int) -> tuple[float, int]:
    """Return χ² and its degrees of freedom for the hypothesis that no two features are correlated."""
    p = len(correlations)
    log_determinant = float(np.linalg.slogdet(correlations).logabsdet)
    return -(row_count - 1 - (2 * p + 5) / 6) * log_determinant, p * (p - 1) // 2
