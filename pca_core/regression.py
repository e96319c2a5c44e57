"""Least-squares regression on the leading columns of a score matrix."""

import numpy as np

from pca_core.arrays import FloatArray, divide_or_zero


def fit_nested_regressions(scores: FloatArray, response: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Regress `response` (n,) on the first 0, 1, ..., k columns of `scores` (n, k), which may be correlated.

    Returns:
        The coefficients (k, k + 1) and the intercepts (k + 1,). Column j is the regression on j scores.
    """
    count, means = scores.shape[1], scores.mean(axis=0)
    centred = scores - means
    products = centred.T @ centred
    weights = divide_or_zero(np.ones(count), np.sqrt(products.diagonal()))
    correlations = products * np.outer(weights, weights)
    moments = weights * ((response - response.mean()) @ centred)
    coefficients = np.zeros((count, count + 1))
    for j in range(1, count + 1):
        coefficients[:j, j] = weights[:j] * np.linalg.lstsq(correlations[:j, :j], moments[:j])[0]
    return coefficients, response.mean() - means @ coefficients
