"""The distributions of T² and Q among ordinary rows, tabulated as survival functions."""

from dataclasses import dataclass

import numpy as np
lazy from scipy import special

from pca_core.arrays import FloatArray

_MIN_P_VALUE = 1e-300
_PRIOR_ROW_COUNT = 10


@dataclass(frozen=True, eq=False)
class NullDistribution:
    """A survival function, interpolated linearly between knots on logarithmic axes."""

    log_distances: FloatArray  # (g,) increasing
    log_p_values: FloatArray  # (g,) non-increasing
    is_heavy_tailed: bool = False

    def compute_p_values(self, distances: FloatArray) -> FloatArray:
        """Return the probability (m,) that an ordinary row exceeds each of `distances` (m,)."""
        log_distances = np.log(np.maximum(distances, _MIN_P_VALUE))
        return np.exp(np.interp(log_distances, self.log_distances, self.log_p_values))

    def compute_limit(self, p_value: float) -> float:
        """Return the distance that an ordinary row exceeds with probability `p_value`."""
        return float(np.exp(np.interp(-np.log(p_value), -self.log_p_values, self.log_distances)))


def _tabulate(distances: FloatArray, p_values: FloatArray, is_heavy_tailed: bool = False) -> NullDistribution:
    log_p_values = np.minimum.accumulate(np.log(p_values.clip(_MIN_P_VALUE, 1)))
    return NullDistribution(np.log(distances), log_p_values, is_heavy_tailed)


def _build_grid(typical_distance: float, relative_spread: float) -> FloatArray:
    """Return knots that are dense within `relative_spread` of `typical_distance` and sparse far from it."""
    width = np.clip(relative_spread, 1e-3, 1)
    steps = np.linspace(-np.arcsinh(15 / width), np.arcsinh(60 / width), 400)
    return typical_distance * np.exp(width * np.sinh(steps))


def build_t2_distribution(row_count: int, k: int) -> NullDistribution:
    """Return the scaled F distribution of a new row's T², with `k` components from `row_count` rows."""
    factor = k * (row_count**2 - 1) / (row_count * (row_count - k))
    grid = _build_grid(factor, np.sqrt(2 / k))
    return _tabulate(grid, special.fdtrc(k, row_count - k, grid / factor))


def fit_q_distribution(
    held_out_q: FloatArray, eigenvalues: FloatArray, effective_count: int
) -> NullDistribution:
    """Fit the distribution of a new row's Q.

    Under normality Q is a sum of χ² variables weighted by the discarded eigenvalues. That shape maps Q
    to normal scores, whose location and spread come from the held-out rows: a t prediction limit.

    Args:
        held_out_q: Positive cross-validated Q (m,) of the retained rows.
        eigenvalues: The positive eigenvalues of the discarded components.
        effective_count: The number of independent rows among those m.
    """
    m, mean = effective_count, float(held_out_q.mean())
    grid = _build_grid(mean, float(held_out_q.std()) / mean)
    quantiles, normal_scores = _approximate_weighted_chi2(eigenvalues / eigenvalues.sum())
    roots = np.cbrt(quantiles * mean)
    observed = np.interp(np.cbrt(held_out_q), roots, normal_scores)
    spread = max(float(observed.std(ddof=1)), 1e-3) * np.sqrt(1 + 1 / m)
    statistics = (np.interp(np.cbrt(grid), roots, normal_scores) - observed.mean()) / spread
    # Held-out rows share their training rows, so they carry fewer than m - 1 degrees of freedom.
    return _tabulate(grid, special.stdtr(2 / 3 * (m - 1), -statistics))


def _approximate_weighted_chi2(weights: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return increasing quantiles of Σ weights χ²₁ and their normal scores.

    This is Barndorff-Nielsen's saddlepoint approximation. Unlike a match of moments, it stays accurate
    at the p-values of 1e-8 that a million rows need.
    """
    steps = np.sinh(np.linspace(-3.3, 3.7, 120))
    saddlepoints = -np.expm1(-steps) / (2 * weights.max())
    denominators = 1 - 2 * np.outer(saddlepoints, weights)
    quantiles = (weights / denominators).sum(axis=1)
    cumulants = -0.5 * np.log(denominators).sum(axis=1)
    signed_roots = np.sign(saddlepoints) * np.sqrt(2 * (saddlepoints * quantiles - cumulants))
    wald = saddlepoints * np.sqrt(2 * ((weights / denominators) ** 2).sum(axis=1))
    return quantiles, signed_roots + np.log(wald / signed_roots) / signed_roots


def fit_pareto_tail(
    normal: NullDistribution, distances: FloatArray, tail_probability: float
) -> NullDistribution:
    """Return `normal`, with a Pareto tail fitted to the `distances` (n,) in its top `tail_probability`."""
    threshold = normal.compute_limit(tail_probability)
    tail = distances[distances > threshold]
    # A few rows say little about the tail index, so a prior of twice the normal tail's length joins them.
    prior_log_excess = 2 * np.log(normal.compute_limit(tail_probability / np.e) / threshold)
    log_excess_sum = np.log(tail / threshold).sum() + _PRIOR_ROW_COUNT * prior_log_excess
    fraction = np.clip(len(tail) / len(distances), tail_probability, 0.4)
    log_excess = normal.log_distances - np.log(threshold)
    # The predictive distribution of a Pareto tail, which allows for the error of Hill's estimate.
    pareto = fraction * (1 + log_excess.clip(0) / log_excess_sum) ** -float(len(tail) + _PRIOR_ROW_COUNT)
    normal_p_values = np.exp(normal.log_p_values)
    body = np.interp(np.log(normal_p_values), np.log([tail_probability, 0.5]), np.log([fraction, 0.5]))
    p_values = np.maximum(normal_p_values, np.where(log_excess > 0, pareto, np.exp(body)))
    return _tabulate(np.exp(normal.log_distances), p_values, is_heavy_tailed=True)
