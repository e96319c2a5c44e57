"""A PCA of the rows that are not outliers, with the null distributions of its T² and Q."""

from dataclasses import dataclass, replace

import numpy as np

from pca_core import Scale, robust
from pca_core.arrays import Array, FloatArray
from pca_core.filling import Imputer, fit_mean_imputer
from pca_core.symmetrising import Symmetriser, fit_symmetriser
from pca_lens.analysis.null_distributions import (
    NullDistribution,
    build_t2_distribution,
    fit_q_distribution,
)

MIN_ROW_COUNT = 6
_CENTRAL_FRACTION = 0.77  # leaves room for a fifth of the rows, and not for one of four equal groups
_MAX_READMISSION_COUNT = 12
SCALE_EXPONENTS = frozendict(none=0.0, pareto=0.5, standard=1.0)


@dataclass(frozen=True, eq=False)
class RobustFit:
    """A robust PCA with k components. It scores new rows without the training rows."""

    symmetriser: Symmetriser | None
    subspace: robust.Subspace  # of the symmetrised rows
    t2_distribution: NullDistribution
    q_distribution: NullDistribution | None  # None if k components span the features

    @property
    def is_heavy_tailed(self) -> bool:
        distributions = self.t2_distribution, self.q_distribution
        return any(each is not None and each.is_heavy_tailed for each in distributions)

    def prepare(self, X: FloatArray) -> FloatArray:
        """Symmetrise the rows `X` (m, p), and impute each NaN from the components."""
        values = X if self.symmetriser is None else self.symmetriser.transform(X)
        if not np.isnan(values.sum()):
            return values
        subspace, (k, p) = self.subspace, self.subspace.components.shape
        noise = self.q_distribution.compute_limit(0.5) / (p - k) if self.q_distribution else 0.0
        shrinkage = (1 - noise / subspace.score_variance).clip(0, 0.99)
        return Imputer(subspace.mean, subspace.scale, subspace.components, shrinkage).transform(values)

    def compute_p_values(self, distances: FloatArray) -> FloatArray:
        """Return each row's p-value (m,) from its T² and Q (2, m), corrected for testing both."""
        p_values = self.t2_distribution.compute_p_values(distances[0])
        if self.q_distribution is None:
            return p_values
        p_values = np.minimum(p_values, self.q_distribution.compute_p_values(distances[1]))
        return p_values * (2 - p_values)

    def compute_limits(self, p_value: float) -> tuple[float, float]:
        """Return the limits of T² and Q, of which a row crosses one if its p-value is below `p_value`."""
        if self.q_distribution is None:
            return self.t2_distribution.compute_limit(p_value), np.inf
        p_each = float(-np.expm1(np.log1p(-p_value) / 2))
        return self.t2_distribution.compute_limit(p_each), self.q_distribution.compute_limit(p_each)

    def compute_excess(self, distances: FloatArray, p_value: float) -> FloatArray:
        """Return each row's larger distance (m,), of T² and Q (2, m), as a multiple of its limit."""
        t2_limit, q_limit = self.compute_limits(p_value)
        return np.maximum(distances[0] / t2_limit, distances[1] / q_limit)


def get_max_component_count(row_count: int) -> int:
    """Return the largest k that the folds of the central subset of `row_count` rows can estimate."""
    return max(1, int(0.8 * _get_central_count(row_count)) - 2)


def _get_central_count(row_count: int, fraction: float = _CENTRAL_FRACTION) -> int:
    return int(np.ceil(fraction * row_count))


def fit_robust(
    X: FloatArray, k: int, scale: Scale, p_limit: float, units: Array | None = None
) -> tuple[RobustFit, FloatArray]:
    """Fit a PCA to the rows of `X` that are not outliers, after removing any skew.

    Args:
        X: The rows (n, p), with n at least `MIN_ROW_COUNT` and NaN for each missing value.
        k: The number of components, at most p and `get_max_component_count(n)`.
        scale: As for `pca_core.fit`.
        p_limit: Rows with a smaller p-value take no part in the fit.
        units: Codes (n,) of dependent rows, such as replicates, which are then held out together. No unit
            has over a fifth of the rows, and k is at most n / 4.

    Returns:
        The fit, and the out-of-sample T² and Q (2, n) of the rows of `X`.
    """
    exponent = SCALE_EXPONENTS[scale]
    if not np.isnan(X.sum()):
        return _fit_symmetrised(X, k, exponent, p_limit, units)
    # A value imputed by the mean contradicts the rest of its row, so that fit is only a start.
    fit, _ = _fit_symmetrised(fit_mean_imputer(X).transform(X), k, exponent, p_limit, units)
    for _ in range(2):
        values = fit.prepare(X)
        is_retained, fallback_scale = _find_retained_rows(values, k, exponent, p_limit, units=units)
        refit, distances = _fit_retained_rows(values, is_retained, k, exponent, fallback_scale, units)
        fit = replace(refit, symmetriser=fit.symmetriser)
    return fit, distances


def fit_trimmed(
    X: FloatArray, k: int, scale: Scale, p_limit: float, central_fraction: float
) -> tuple[RobustFit, Array]:
    """Like `fit_robust` for complete rows, in their own units, starting from `central_fraction` of them.

    Returns:
        The fit, and the mask (n,) of the rows that it was estimated from.
    """
    exponent = SCALE_EXPONENTS[scale]
    is_retained, fallback_scale = _find_retained_rows(X, k, exponent, p_limit, central_fraction)
    return _fit_retained_rows(X, is_retained, k, exponent, fallback_scale)[0], is_retained


def _fit_symmetrised(
    X: FloatArray, k: int, exponent: float, p_limit: float, units: Array | None
) -> tuple[RobustFit, FloatArray]:
    symmetriser, values = None, X
    is_retained, fallback_scale = _find_retained_rows(X, k, exponent, p_limit, units=units)
    # Skew is estimated from the retained rows alone, so that a cluster of outliers cannot pass for it.
    # The first estimate lacks the long tail, so a second follows if rows were readmitted.
    for _ in range(2):
        if (candidate := fit_symmetriser(X[is_retained], 1 / (20 * p_limit))) is None:
            break
        transformed = candidate.transform(X)
        is_candidate_retained, candidate_scale = _find_retained_rows(
            transformed, k, exponent, p_limit, units=units
        )
        gain = is_candidate_retained.sum() - is_retained.sum()
        if gain >= 0:
            symmetriser, values = candidate, transformed
            is_retained, fallback_scale = is_candidate_retained, candidate_scale
        if gain <= 0 or is_retained.all():
            break
    fit, distances = _fit_retained_rows(values, is_retained, k, exponent, fallback_scale, units)
    return replace(fit, symmetriser=symmetriser), distances


def _find_retained_rows(
    X: FloatArray,
    k: int,
    exponent: float,
    p_limit: float,
    central_fraction: float = _CENTRAL_FRACTION,
    units: Array | None = None,
) -> tuple[Array, FloatArray]:
    """Start from the central rows, and readmit every row that passes the prediction limits.

    Returns:
        The mask (n,) of the retained rows, and the robust column divisors (p,).
    """
    median, spread = robust.compute_median_and_spread(X)
    scale = np.where(spread > 0, spread, 1.0) ** exponent
    scaled = (X - median) / scale
    coordinates = robust.compute_row_coordinates(scaled)
    # The minority value of a binary column is no outlier, but would be one to a subset without it.
    is_binary = ((X.min(axis=0) == X) | (X.max(axis=0) == X)).all(axis=0) & (spread > 0)
    if is_binary.any() and not is_binary.all():
        start = robust.compute_row_coordinates(scaled[:, ~is_binary])
    else:
        start = coordinates
    central_count = _get_central_count(len(X), central_fraction)
    is_retained = np.zeros(len(X), dtype=bool)
    is_retained[robust.select_central_rows(start, min(k, start.shape[1]), central_count)] = True
    for _ in range(_MAX_READMISSION_COUNT):
        fit, distances = _fit_retained_rows(coordinates, is_retained, k, units=units)
        is_readmitted = ~is_retained & (fit.compute_p_values(distances) >= p_limit)
        is_retained |= is_readmitted
        if is_retained.all() or not is_readmitted.any():
            break
    return is_retained, scale


def _fit_retained_rows(
    X: FloatArray,
    is_retained: Array,
    k: int,
    exponent: float = 0,
    fallback_scale: FloatArray | float = 1.0,
    units: Array | None = None,
) -> tuple[RobustFit, FloatArray]:
    """Return the fit of `X[is_retained]`, and the out-of-sample T² and Q (2, n) of all rows."""
    retained = X if is_retained.all() else X[is_retained]
    m, p = retained.shape
    subspace, discarded_eigenvalues = robust.fit_subspace(retained, k, exponent, fallback_scale)
    # Ranks balance the folds, and make them independent of the row order.
    if units is None:
        first_scores = (retained - subspace.mean) @ (subspace.components[0] / subspace.scale)
        ranks = np.argsort(np.argsort(np.abs(first_scores)))
    else:
        _, codes, sizes = np.unique(units[is_retained], return_inverse=True, return_counts=True)
        ranks = np.argsort(np.argsort(sizes, kind="stable"))[codes]
    unit_count = int(ranks.max()) + 1
    effective_count = min(m, max(2 * unit_count, 2 * k + 2))
    folds = ranks % (unit_count if unit_count <= 20 else 10 if retained.size < 50_000 else 5)
    squared_scores, q = robust.compute_held_out_projections(retained, folds, k, exponent, fallback_scale)
    # A component that fits noise has much less variance in new rows than its eigenvalue claims.
    shrinkage = squared_scores.mean(axis=0).clip(1e-3, 1)
    subspace = replace(subspace, score_variance=subspace.score_variance * shrinkage)

    distances = np.empty((2, len(X)))
    distances[:, is_retained] = squared_scores @ (1 / shrinkage), q
    distances[:, ~is_retained] = subspace.compute_distances(X[~is_retained])
    q_distribution = None
    if k < p:
        q_distribution = fit_q_distribution(q.clip(subspace.min_q), discarded_eigenvalues, effective_count)
    return RobustFit(None, subspace, build_t2_distribution(effective_count, k), q_distribution), distances
