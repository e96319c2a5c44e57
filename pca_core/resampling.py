"""Seeded resampling of a fit. The generators are infinite: the caller sets the number of draws."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pca_core.arrays import Array, FloatArray
from pca_core.model import Model

_MAX_PERMUTED_CELL_COUNT = 200_000


def sample_null_variance_ratios(X: Array, model: Model, seed: int = 0) -> Iterator[FloatArray]:
    """Yield explained variance ratios (k,) under independence of the features, for parallel analysis.

    Args:
        X: The fitted matrix (n, p), whose marginal distributions each draw keeps.
        model: The PCA of `X`, with k components.
        seed: The seed of the random generator.
    """
    rng = np.random.default_rng(seed)
    if uses_wishart_draws(*X.shape):
        products = _sample_wishart_products(model, rng)
    else:
        products = _sample_permuted_products((X - model.mean) / model.scale, rng)
    for product in products:
        yield np.linalg.eigvalsh(product)[::-1][: model.n_components] / product.trace()


def uses_wishart_draws(n: int, p: int) -> bool:
    """Return whether n rows of p features are so many that Wishart draws can replace permutations."""
    return n * p > _MAX_PERMUTED_CELL_COUNT and n > max(2 * p, 1000)


def _sample_permuted_products(scaled: FloatArray, rng: np.random.Generator) -> Iterator[FloatArray]:
    """Yield the smaller cross-product matrix of `scaled` (n, p), each column permuted independently."""
    n, p = scaled.shape
    columns = np.ascontiguousarray(scaled.T)
    # After one shuffle, independent cyclic shifts give further draws at the speed of a copy. They are
    # practically independent only where there are very many combinations of shifts.
    is_large = scaled.size > _MAX_PERMUTED_CELL_COUNT and p >= 100
    if is_large:
        columns = columns.astype(_select_precision(np.einsum("ij,ij->i", columns, columns)))
        shifted = sliding_window_view(np.tile(rng.permuted(columns, axis=1), 2), n, axis=1)
    while True:
        if is_large:
            columns = shifted[np.arange(p), rng.integers(n, size=p)]
        else:
            rng.permuted(columns, axis=1, out=columns)
        yield columns @ columns.T if p < n else columns.T @ columns


def _select_precision(sums_of_squares: FloatArray) -> type:
    """Return float32, which halves the time of a product, unless the columns are too unlike or extreme."""
    median = np.median(sums_of_squares)
    return np.float32 if 1e-12 < median < 1e12 and sums_of_squares.max() < 1e3 * median else np.float64


def _sample_wishart_products(model: Model, rng: np.random.Generator) -> Iterator[FloatArray]:
    """Yield scatter matrices (p, p) of n independent normal rows, by Bartlett's decomposition."""
    p = len(model.mean)
    root, is_below_diagonal = np.zeros((p, p)), np.tri(p, k=-1, dtype=bool)
    while True:
        root[is_below_diagonal] = rng.standard_normal(p * (p - 1) // 2)
        np.fill_diagonal(root, np.sqrt(rng.chisquare(model.n_rows - 1 - np.arange(p))))
        # Each feature keeps its variance, as under permutation.
        root *= (np.sqrt(model.feature_variance) / np.linalg.norm(root, axis=1))[:, None]
        yield root @ root.T


def permute_observed_values(X: FloatArray, strata: Array, rng: np.random.Generator) -> FloatArray:
    """Return `X` (n, p) with each column permuted independently within `strata` (n,). Each NaN stays."""
    permuted = np.empty(X.shape[::-1])
    for stratum in np.unique(strata):
        columns = np.ascontiguousarray(X[strata == stratum].T)
        shuffled = rng.permuted(columns, axis=1)
        columns[~np.isnan(columns)] = shuffled[~np.isnan(shuffled)]
        permuted[:, strata == stratum] = columns
    return permuted.T


def match_components(reference: FloatArray, candidates: FloatArray) -> tuple[Array, FloatArray]:
    """Match unit vectors greedily by absolute cosine.

    Returns:
        For each row of `reference` (k, p), the index (k,) of its match in `candidates` (j ≥ k, p)
        and the sign (k,) that aligns the match with it.
    """
    cosines = reference @ candidates.T
    similarity = np.abs(cosines)
    order = np.zeros(len(reference), dtype=int)
    for _ in reference:
        row, column = np.unravel_index(similarity.argmax(), similarity.shape)
        order[row] = column
        similarity[row, :] = similarity[:, column] = -1
    return order, np.where(cosines[np.arange(len(order)), order] < 0, -1.0, 1.0)
