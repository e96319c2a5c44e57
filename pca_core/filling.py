"""Imputation of missing values (NaN) by regularised iterative PCA, after Josse and Husson (2012)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, repeat

import numpy as np

from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_core.fitting import compute_scale, fit
from pca_core.model import Model

_MAX_ITERATION_COUNT = 200
_TOLERANCE = 1e-4  # RMS change of the imputed values at convergence, in standard deviations
_MAX_EXACT_SIDE = 200  # with more rows and more columns than this, a full fit in each iteration is too slow
_BLOCK_CELL_COUNT, _MIN_BLOCK_ROW_COUNT = 2**16, 16


@dataclass(frozen=True, eq=False)
class Imputer:
    """A fitted imputation model of p features. With k = 0 components it imputes the column means."""

    mean: FloatArray  # (p,)
    scale: FloatArray  # (p,)
    components: FloatArray  # (k, p)
    shrinkage: FloatArray  # (k,) the fraction of each component's variance that is not noise

    def transform(self, X: FloatArray) -> FloatArray:
        """Return a copy of `X` (m, p) with each NaN imputed. The model is not refitted."""
        is_missing = np.isnan(X)
        imputed = np.where(is_missing, self.mean, X)
        if len(self.components) and is_missing.any():
            rows = np.flatnonzero(is_missing.any(axis=1))
            table = _WorkingTable(X[rows], self.mean, self.scale)
            standardised = replace(self, mean=np.zeros(X.shape[1]), scale=np.ones(X.shape[1]))
            for _ in range(_MAX_ITERATION_COUNT):
                if table.update(standardised) < _TOLERANCE:
                    break
            imputed[rows] = table.restore()
        return imputed


class _WorkingTable:
    """`X` (n, p) as (X - origin) / unit, with the current estimates in its missing cells, at first 0."""

    def __init__(self, X: FloatArray, origin: FloatArray, unit: FloatArray, dtype: type = np.float64) -> None:
        self.X, self.origin, self.unit, self.is_missing = X, origin, unit, np.isnan(X, order="C")
        self.values: Array = np.divide(X - origin, unit, out=np.empty(X.shape, dtype))
        np.putmask(self.values, self.is_missing, 0)
        self.missing_count = max(int(np.count_nonzero(self.is_missing)), 1)

    def update(self, imputer: Imputer, step: float = 1) -> float:
        """Move the estimates by `step` times the difference to their reconstruction; return its RMS.

        `imputer` describes `values`, and the result is in its standard deviations.
        """
        dtype, (n, p) = self.values.dtype, self.values.shape
        encoder = ((imputer.components / imputer.scale).T * imputer.shrinkage).astype(dtype)
        # A last score of 1 adds the mean within the same product.
        decoder = np.vstack([imputer.components * imputer.scale, imputer.mean]).astype(dtype)
        scores = np.ones((n, len(decoder)), dtype)
        scores[:, :-1] = self.values @ encoder - imputer.mean @ encoder
        squares, block_size = np.zeros(p), max(_MIN_BLOCK_ROW_COUNT, _BLOCK_CELL_COUNT // p)
        for start in range(0, n, block_size):
            rows = slice(start, start + block_size)
            changes = scores[rows] @ decoder
            changes -= self.values[rows]
            changes *= self.is_missing[rows]
            squares += np.einsum("ij,ij->j", changes, changes)
            changes *= step
            self.values[rows] += changes
        return float(np.sqrt((squares / imputer.scale**2).sum() / self.missing_count))

    def restore(self) -> FloatArray:
        """Return `X` with the estimates in its missing cells."""
        return np.where(self.is_missing, self.values * self.unit + self.origin, self.X)


def fit_mean_imputer(X: FloatArray) -> Imputer:
    """Return the imputer of the column means of `X` (n, p). A column without values is imputed with 0."""
    p = X.shape[1]
    # Offsets from the column minimum keep a constant column exactly constant.
    minimum = np.nan_to_num(np.fmin.reduce(X, axis=0))
    mean = minimum + divide_or_zero(np.nansum(X - minimum, axis=0), (~np.isnan(X)).sum(axis=0))
    return Imputer(mean, np.ones(p), np.zeros((0, p)), np.zeros(0))


def fill_by_pca(
    X: FloatArray, k: int, progress: Callable[[float], None] = lambda _: None
) -> tuple[FloatArray, Imputer]:
    """Impute each NaN of `X` from `k` standardised components.

    Args:
        X: The incomplete matrix (n, p), which is not modified.
        k: The rank of the imputation model.
        progress: Called after each iteration with the estimated completed fraction, 0 to 1.

    Returns:
        The imputed matrix (n, p), and the fitted imputer for new rows.
    """
    is_large = min(X.shape) > _MAX_EXACT_SIDE
    ranges = np.fmax.reduce(X, axis=0) - np.fmin.reduce(X, axis=0)
    # Single precision is ample for the tolerance, and halves the time of a pass.
    dtype = np.float32 if is_large else np.float64
    table = _WorkingTable(X, fit_mean_imputer(X).mean, np.where(ranges > 0, ranges, 1), dtype)
    # Over-relaxation has the same fixed point, and converges for any step below 2.
    step = 1 + min(1.5 * table.missing_count / X.size, 0.8) if is_large else 1
    models = _track_subspace(table.values, k) if is_large else _refit_exactly(table.values, k)
    for model in islice(models, _MAX_ITERATION_COUNT):
        imputer = _shrink_components(model)
        if (change := table.update(imputer, step)) < _TOLERANCE:
            break
        progress(float(np.log(min(change, 1)) / np.log(_TOLERANCE)))
    unit = table.unit
    return table.restore(), replace(
        imputer, mean=table.origin + imputer.mean * unit, scale=imputer.scale * unit
    )


def _shrink_components(model: Model) -> Imputer:
    variances, dimension_count = model.explained_variance, min(model.n_rows - 1, len(model.mean))
    noise = (model.total_variance - variances.sum()) / max(dimension_count - model.n_components, 1)
    shrinkage = divide_or_zero((variances - noise).clip(0), variances)
    return Imputer(model.mean, model.scale, model.components, shrinkage)


def _refit_exactly(values: Array, k: int) -> Iterator[Model]:
    """Yield the standardised fit of `values` (n, p), which the caller changes between fits."""
    while True:
        yield fit(values, scale="standard", n_components=k)


def _track_subspace(values: Array, k: int) -> Iterator[Model]:
    """Like `_refit_exactly`, by one step of subspace iteration from the previous fit."""
    n, p = values.shape
    components = np.random.default_rng(0).standard_normal((k + 4, p))
    for step_count in chain([3], repeat(1)):
        mean = (np.ones(n, values.dtype) @ values / n).astype(np.float64)
        variances = ((np.einsum("ij,ij->j", values, values) - n * mean**2) / (n - 1)).clip(0)
        scale = compute_scale(variances, "standard")
        for _ in range(step_count):
            directions = (components / scale).T.astype(values.dtype)
            scores = np.linalg.qr(values @ directions - mean @ directions)[0].astype(values.dtype)
            projection = (scores.T @ values - np.outer(scores.sum(axis=0), mean)) / scale
            _, singular_values, components = np.linalg.svd(projection, full_matrices=False)
        yield Model(mean, scale, components[:k], singular_values[:k], variances / scale**2, n, n - 1)
