"""PCA of an incomplete matrix from its pairwise-complete correlations, as psych's `principal` does it."""

import numpy as np

from pca_core.arrays import FloatArray
from pca_core.fitting import compute_scale
from pca_core.model import Convention, Model, Scale, compute_canonical_signs

MIN_PAIR_COUNT = 3


def compute_pairwise_correlations(X: FloatArray) -> FloatArray:
    """Return the correlations (p, p) of `X` (n, p), each from the rows where neither value is NaN.

    A pair gets NaN if it has fewer than MIN_PAIR_COUNT such rows, or if one feature is constant in them.
    """
    centred, is_observed = np.nan_to_num(X - np.nanmean(X, axis=0), copy=False), (~np.isnan(X)).astype(float)
    # Entry (i, j) sums feature i over the rows where feature j is observed.
    counts, sums, squares = (values.T @ is_observed for values in (is_observed, centred, centred**2))
    scatter = squares - sums**2 / counts.clip(1)
    scatter[(counts < MIN_PAIR_COUNT) | (scatter <= 1e-12 * squares)] = np.nan
    return (centred.T @ centred - sums * sums.T / counts.clip(1)) / np.sqrt(scatter * scatter.T)


def fit_pairwise(
    X: FloatArray, correlations: FloatArray, scale: Scale, convention: Convention, n_components: int | None
) -> Model:
    """Decompose `correlations` (p, p), rescaled by the standard deviations of the observed values of `X`.

    The matrix need not be positive semidefinite. Its negative eigenvalues are reported as 0.
    """
    n, p = X.shape
    count, divisor = min(n_components or p, n - 1, p), n if convention == "factominer" else n - 1
    sums_of_squares = np.nanvar(X, axis=0, ddof=1) * (n - 1)  # as expected of n complete rows
    divisors = compute_scale(sums_of_squares / (n - 1 if convention == "r" else n), scale)
    norms = np.sqrt(sums_of_squares) / divisors
    eigenvalues, eigenvectors = np.linalg.eigh(correlations * np.outer(norms, norms))
    components = eigenvectors.T[::-1][:count]
    return Model(
        mean=np.nanmean(X, axis=0),
        scale=divisors,
        components=components * compute_canonical_signs(components)[:, None],
        singular_values=np.sqrt(eigenvalues[::-1][:count].clip(0)),
        feature_variance=norms**2 / divisor,
        n_rows=n,
        divisor=divisor,
    )
