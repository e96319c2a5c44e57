"""Rules for the number of components to retain. A count may be 0."""

import numpy as np

from pca_core.arrays import FloatArray
from pca_core.model import Model

_MAX_RANK_RATIO = 1.25


def count_by_kaiser(model: Model) -> int:
    """Count the components whose eigenvalue exceeds the mean eigenvalue."""
    return count_leading_above(model.explained_variance, model.total_variance / model.dimension_count)


def count_by_broken_stick(model: Model) -> int:
    """Count the leading components whose variance ratio exceeds its broken-stick expectation."""
    dimension_count = model.dimension_count
    expected = np.cumsum(1 / np.arange(dimension_count, 0, -1))[::-1] / dimension_count
    return count_leading_above(
        model.explained_variance_ratio[:dimension_count], expected[: model.n_components]
    )


def count_by_elbow(model: Model) -> int:
    """Count the components before the point of the scree plot that is furthest below its chord."""
    variance = model.explained_variance[: model.rank]
    depth_below_chord = np.linspace(variance[0], variance[-1], len(variance)) - variance
    return max(1, int(depth_below_chord.argmax()))


def count_by_variance_target(model: Model, target: float) -> int:
    """Count the components needed to explain the fraction `target`, at most `model.rank`."""
    cumulative = np.cumsum(model.explained_variance_ratio)
    return min(int(np.searchsorted(cumulative, target - 1e-12)) + 1, model.rank)


def count_leading_above(values: FloatArray, limits: FloatArray | float) -> int:
    """Count the leading `values` (k,) that exceed their `limits` by more than rounding error."""
    return int(np.cumprod(values > limits * (1 + 1e-9)).sum())


def adjust_null_limits(model: Model, limits: FloatArray) -> FloatArray:
    """Raise the `limits` (k,) of parallel analysis to those for the largest remaining noise component.

    After j weak components, the next one is the largest in the noise, and would too often exceed the limit
    of rank j + 1. The limit of rank 1 is rescaled to the remaining variance and dimensions, by the upper
    edge of the Marchenko-Pastur distribution.
    """
    ratios, ranks = model.explained_variance_ratio, np.arange(model.n_components)
    n, p = model.n_rows - 1 - ranks, len(model.mean) - ranks
    edges = (np.sqrt(n) + np.sqrt(p)) ** 2 / (n * p)
    # A larger step between ranks comes from unequal variances of the features, and not from noise.
    leading_limits = np.minimum(limits[0], _MAX_RANK_RATIO * limits)
    return np.maximum(limits, (1 - np.cumsum(ratios) + ratios) * leading_limits * edges / edges[0])


def find_close_pairs(model: Model, k: int) -> list[int]:
    """Return each index i < `k` for which eigenvalues i and i + 1 do not differ significantly.

    This is Anderson's likelihood-ratio test that two eigenvalues are equal, at the 5% level.
    """
    variance = model.explained_variance[: min(k + 1, model.rank)]
    first, second = variance[:-1], variance[1:]
    statistic = (model.n_rows - 1) * np.log((first + second) ** 2 / (4 * first * second))
    critical_value = -2 * np.log(0.05)  # χ² with 2 degrees of freedom
    return [int(i) for i in np.flatnonzero(statistic < critical_value)]
