"""Test the rows of a matrix, and new rows, against a robust fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pca_core import Scale, robust
from pca_core.arrays import Array, FloatArray
from pca_lens.analysis.heavy_tails import adapt_to_heavy_tails
from pca_lens.analysis.robust_fit import RobustFit, fit_robust

SIGNIFICANCE_LEVEL = 0.05
_BLOCK_CELL_COUNT = 2**16
_MIN_GROUP_SIZE = 3
_MAX_GROUP_P_VALUE = 0.01  # over half the rows of a distinct group have a smaller p-value


@dataclass(frozen=True, eq=False)
class DistinctGroup:
    """A level of a label that lies apart from the other rows. Its rows are judged from its own centre."""

    label: str
    level: str
    row_count: int
    offset: FloatArray  # (p,) its symmetrised median minus the mean of the robust fit
    divisors: FloatArray  # (2,) of T² and Q, for its greater spread

    def compute_distances(self, subspace: robust.Subspace, prepared: FloatArray) -> FloatArray:
        return subspace.compute_distances(prepared - self.offset) / self.divisors[:, None]


@dataclass(frozen=True, eq=False)
class Verdicts:
    """The outlier test of m rows."""

    fit: RobustFit
    distances: FloatArray  # (2, m) T² and Q

    @cached_property
    def p_values(self) -> FloatArray:
        """The probability (m,) that one ordinary row lies at least as far out."""
        return self.fit.compute_p_values(self.distances)

    def get_p_limit(self, significance_level: float = SIGNIFICANCE_LEVEL) -> float:
        """Return the p-value below which a row is an outlier: Bonferroni's correction for m rows."""
        return significance_level / max(1, self.distances.shape[1])

    def compute_excess(self, significance_level: float = SIGNIFICANCE_LEVEL) -> FloatArray:
        """Return each row's larger distance (m,) as a multiple of its limit. Above 1 it is an outlier."""
        return self.fit.compute_excess(self.distances, self.get_p_limit(significance_level))


@dataclass(frozen=True, eq=False)
class OutlierModel:
    """All that the test of a new row needs. It holds no training rows."""

    fit: RobustFit
    groups: tuple[DistinctGroup, ...] = ()

    def test_new_rows(self, X: FloatArray) -> Verdicts:
        """Test rows (m, p) that had no part in the fit, each against the centre that suits it best.

        `X` has NaN for each missing value.
        """
        prepared = self.fit.prepare(X)
        distances = self.fit.subspace.compute_distances(prepared)
        for group in self.groups:
            alternative = group.compute_distances(self.fit.subspace, prepared)
            excess, alternative_excess = (
                self.fit.compute_excess(each, SIGNIFICANCE_LEVEL) for each in (distances, alternative)
            )
            distances = np.where(excess > np.maximum(1, alternative_excess), alternative, distances)
        return Verdicts(self.fit, distances)


def get_sample_size(row_count: int, feature_count: int) -> int:
    """Return how many rows the robust fit uses. The limits allow for that number, and test all rows."""
    affordable_count = 5e7 / feature_count**2
    return int(min(row_count, np.clip(affordable_count, 400 if feature_count <= 10_000 else 200, 10_000)))


def fit_outlier_model(
    X: FloatArray, k: int, scale: Scale, labels: Sequence[tuple[str, Array, Array]] = ()
) -> tuple[OutlierModel, Verdicts]:
    """Fit a robust PCA to `X`, and test each of its rows.

    Args:
        X: The rows (n, p), with NaN for each missing value.
        k: The number of components; see `fit_robust`.
        scale: As for `pca_core.fit`.
        labels: The name, codes (n,) and level names of each label whose levels may be distinct groups,
            from the coarsest label to the finest.
    """
    p_limit = SIGNIFICANCE_LEVEL / len(X)
    fit, distances = _fit_sample(X, k, scale)
    # Where all rows come in replicates, any level that the start omits looks unlike the replicates that it
    # kept. It is an outlier only if it is also unlike the other levels, each held out whole.
    for _, codes, _ in reversed(labels):
        if 4 * k <= get_sample_size(*X.shape) and _has_outlying_replicates(fit, distances, codes, p_limit):
            fit, distances = _fit_sample(X, k, scale, np.where(codes < 0, -1 - np.arange(len(X)), codes))
            if not _has_outlying_replicates(fit, distances, codes, p_limit):
                break

    groups = []
    for name, codes, levels in labels:
        for code in _find_distinct_levels(fit, distances, codes, p_limit):
            members = np.flatnonzero(codes == code)
            group, distances[:, members] = _fit_group(fit, X[members], name, str(levels[code]))
            groups.append(group)
    fit = adapt_to_heavy_tails(fit, X, distances, p_limit)
    return OutlierModel(fit, tuple(groups)), Verdicts(fit, distances)


def _fit_sample(
    X: FloatArray, k: int, scale: Scale, units: Array | None = None
) -> tuple[RobustFit, FloatArray]:
    """Run `fit_robust` on a seeded sample of `X` (n, p), and return the T² and Q (2, n) of all rows."""
    n, p = X.shape
    p_limit, sample_size = SIGNIFICANCE_LEVEL / n, get_sample_size(n, p)
    if sample_size == n:
        return fit_robust(X, k, scale, p_limit, units)
    rows = np.sort(np.random.default_rng(0).choice(n, sample_size, replace=False))
    fit, sample_distances = fit_robust(X[rows], k, scale, p_limit, None if units is None else units[rows])
    block_size = max(64, _BLOCK_CELL_COUNT // p)
    blocks = (X[start : start + block_size] for start in range(0, n, block_size))
    distances = np.hstack([fit.subspace.compute_distances(fit.prepare(block)) for block in blocks])
    distances[:, rows] = sample_distances
    return fit, distances


def _has_outlying_replicates(fit: RobustFit, distances: FloatArray, codes: Array, p_limit: float) -> bool:
    """Whether `codes` (n,) divides the rows into small sets, of which one lies apart."""
    is_fine = np.bincount(codes + 1)[1:].max() <= len(codes) / 5
    return bool(is_fine and len(_find_distinct_levels(fit, distances, codes, p_limit, min_size=2)))


def _find_distinct_levels(
    fit: RobustFit, distances: FloatArray, codes: Array, p_limit: float, min_size: int = _MIN_GROUP_SIZE
) -> Array:
    """Return the codes of the levels that contain an outlier, and whose typical row is unusual too."""
    counts = np.bincount(codes + 1)
    outlier_counts, unusual_counts = (
        np.bincount(codes[fit.compute_excess(distances, p_value) > 1] + 1, minlength=len(counts))
        for p_value in (p_limit, _MAX_GROUP_P_VALUE)
    )
    is_distinct = (counts >= min_size) & (outlier_counts > 0) & (2 * unusual_counts > counts)
    return np.flatnonzero(is_distinct[1:])


def _fit_group(fit: RobustFit, X: FloatArray, label: str, level: str) -> tuple[DistinctGroup, FloatArray]:
    """Return the group of the rows `X` (m, p), and their T² and Q (2, m) within it."""
    prepared = fit.prepare(X)
    group = DistinctGroup(label, level, len(X), np.median(prepared, axis=0) - fit.subspace.mean, np.ones(2))
    distances = group.compute_distances(fit.subspace, prepared)
    # A few rows cannot give the group's own covariance matrix, so its limits get a margin of 2.
    divisors = 2 * np.maximum(1, np.median(distances, axis=1) / fit.compute_limits(0.75))
    return replace(group, divisors=divisors), distances / divisors[:, None]
