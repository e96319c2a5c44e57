"""Tell a heavy or a skewed tail from outliers, and widen the limits of a robust fit for it."""

from dataclasses import replace

import numpy as np
lazy from scipy import special

from pca_core.arrays import FloatArray, divide_or_zero
from pca_lens.analysis.null_distributions import fit_pareto_tail
from pca_lens.analysis.robust_fit import RobustFit

# Consecutive squared distances this far apart do not belong to one tail.
_GAP_RATIO, _SKEWED_GAP_RATIO = 2.0, 6.0
_MIN_SKEWNESS = 0.35
_MIN_Z_SCORE, _MIN_Z_SCORE_OF_SKEWED_TABLE = 2.3, 1.3  # less evidence suffices once features are skewed
_MAX_SAMPLE_CELL_COUNT = 500_000


def adapt_to_heavy_tails(fit: RobustFit, X: FloatArray, distances: FloatArray, p_limit: float) -> RobustFit:
    """Give `fit` Pareto tails if the T² and Q (2, n) of the rows `X` have heavier tails than normal data.

    Rows past a gap beyond the outlier limit at `p_limit` take no part, so a gross outlier stays one.
    """
    tail_probability = min(0.06, 60 / distances.shape[1])
    excess = fit.compute_excess(distances, p_limit)
    tail = np.sort(excess[fit.compute_excess(distances, tail_probability) > 1])
    if not len(tail) or tail[0] > 1:
        return fit
    is_skewed = tail[-1] > 1 and _is_skewed_towards_outliers(fit, X, excess)
    is_crowded = _is_tail_crowded(tail, len(excess) * tail_probability)
    if not (
        is_skewed or is_crowded or (tail[-1] > 1 and _is_t2_overdispersed(fit, distances[0, excess <= 1]))
    ):
        return fit
    gap_ratio = _SKEWED_GAP_RATIO if is_skewed else _GAP_RATIO
    gaps = np.flatnonzero((tail[1:] > gap_ratio * tail[:-1]) & (tail[1:] > 1))
    t2, q = distances[:, excess <= tail[gaps[0]]] if len(gaps) else distances
    if fit.q_distribution is None:
        return replace(fit, t2_distribution=fit_pareto_tail(fit.t2_distribution, t2, tail_probability))
    return replace(
        fit,
        t2_distribution=fit_pareto_tail(fit.t2_distribution, t2, tail_probability / 2),
        q_distribution=fit_pareto_tail(fit.q_distribution, q, tail_probability / 2),
    )


def _is_tail_crowded(tail: FloatArray, expected_count: float) -> bool:
    """Whether too many rows lie on both sides of the outlier limit, and thin out across it.

    `tail` holds the largest distances, sorted, as multiples of the limit. Outliers alone would add rows
    beyond the limit only.
    """
    # The outer zone is as wide as the inner one, on a logarithmic axis.
    inner_count, count = np.count_nonzero(tail <= 1), np.count_nonzero(tail <= 1 / tail[0])
    is_excess = count > 1.4 * expected_count and special.pdtrc(count - 1, expected_count) < 0.03
    return bool(is_excess and 2 * inner_count >= count)


def _is_t2_overdispersed(fit: RobustFit, t2: FloatArray) -> bool:
    """Whether the T² (m,) of the rows within the limits varies more than in normal data: excess kurtosis."""
    sample = t2[:: len(t2) // 2000 + 1]
    normal_scores = special.ndtri(fit.t2_distribution.compute_p_values(sample).clip(1e-4, 1 - 1e-4))
    degrees = len(sample) - 1
    return degrees >= 30 and bool(special.chdtrc(degrees, degrees * normal_scores.var(ddof=1)) < 0.01)


def _is_skewed_towards_outliers(fit: RobustFit, X: FloatArray, excess: FloatArray) -> bool:
    """Whether the rows within the limits are skewed in the direction of most rows beyond them.

    A skewed factor that loads with both signs has such a tail, and no transformation of single features
    removes it. `excess` (n,) is each row's distance as a multiple of its limit.
    """
    max_count = max(_MAX_SAMPLE_CELL_COUNT // X.shape[1], 100)
    inner, outer = (
        (fit.prepare(X[rows[:: len(rows) // max_count + 1]]) - fit.subspace.mean) / fit.subspace.scale
        for rows in (np.flatnonzero(excess <= 1), np.flatnonzero(excess > 1)[:50])
    )
    projections = (inner - inner.mean(axis=0)) @ outer.T
    skewness = (divide_or_zero(projections, projections.std(axis=0)) ** 3).mean(axis=0)
    z_score = _MIN_Z_SCORE if fit.symmetriser is None else _MIN_Z_SCORE_OF_SKEWED_TABLE
    return bool(np.median(skewness) > max(_MIN_SKEWNESS, z_score * np.sqrt(6 / len(inner))))
