"""The pair of features that best separates classes: a baseline for two components."""

import numpy as np

from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_core.blocks import compute_mean_and_scatter
from pca_core.interpretation import compute_eta_squared

MAX_CANDIDATE_COUNT = 1000


def find_best_pair(X: FloatArray, classes: Array) -> tuple[int, int]:
    """Return the indices of the two columns with the largest Fisher criterion, trace(W⁻¹B).

    All pairs are scored at once from the within-class (W) and between-class (B) scatter matrices.
    Only the `MAX_CANDIDATE_COUNT` columns with the largest η² are paired.

    Args:
        X: The matrix (n, p), with p ≥ 2.
        classes: Integer class codes (n,) from 0.
    """
    candidates = np.arange(X.shape[1])
    if len(candidates) > MAX_CANDIDATE_COUNT:
        candidates = np.sort(np.argsort(-compute_eta_squared(classes, X))[:MAX_CANDIDATE_COUNT])
        X = X[:, candidates]
    total = compute_mean_and_scatter(X)[1]
    within = np.zeros_like(total)
    for code in np.unique(classes):
        within += compute_mean_and_scatter(X[classes == code])[1]
    between = total - within
    # The ridge keeps the criterion finite for a perfect separator and for a duplicated column.
    w, b = within.diagonal() + 1e-9 * total.diagonal(), between.diagonal()
    criterion = divide_or_zero(
        np.outer(w, b) + np.outer(b, w) - 2 * within * between, np.outer(w, w) - within**2
    )
    np.fill_diagonal(criterion, -np.inf)
    first, second = sorted(np.unravel_index(criterion.argmax(), criterion.shape))
    return int(candidates[first]), int(candidates[second])
