"""A monotone transformation of each column that removes its skew: the shifted logarithm."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import FloatArray, divide_or_zero

_MIN_LOG_LIKELIHOOD_GAIN = 2.0
_SHIFT_PENALTY = 1.0  # Akaike's, for one parameter


@dataclass(frozen=True, eq=False)
class Symmetriser:
    """Maps x to `median + log(1 + curvature (x - median)) / curvature` in each of p columns.

    The slope at the median is 1, so a column keeps its unit. A curvature of 0 is the identity,
    `1 / median` the logarithm, and a negative curvature corrects left skew.
    """

    median: FloatArray  # (p,)
    curvature: FloatArray  # (p,) in reciprocal units of the column
    argument_range: FloatArray  # (2, p) outside this, the logarithm continues along its tangent

    def transform(self, X: FloatArray) -> FloatArray:
        """Return a transformed copy of `X` (m, p). Every finite value has a finite image."""
        is_curved = self.curvature != 0
        curvature = np.where(is_curved, self.curvature, 1.0)
        argument = (X - self.median) * curvature + 1
        clipped = argument.clip(*self.argument_range)
        argument -= clipped
        argument /= clipped
        argument += np.log(clipped, out=clipped)
        argument /= curvature
        argument += self.median
        np.copyto(argument, X, where=~is_curved)
        return argument


def fit_symmetriser(X: FloatArray, population_size: float) -> Symmetriser | None:
    """Select for each column of `X` (n, p) the identity, the logarithm or a shifted logarithm.

    The criterion is the normal likelihood, penalised for an estimated shift. The estimate is not
    resistant by itself: `X` must hold only the rows that a robust fit retains.

    The logarithm covers the range expected of `population_size` rows. Beyond it the transformation is
    linear, so that it does not compress a gross error into the tail.

    Returns:
        The transformation, or None if no column is skewed.
    """
    n, p = X.shape
    ordered = np.sort(X, axis=0)
    median = (ordered[(n - 1) // 2] + ordered[n // 2]) / 2
    offsets = X - median
    below, above = median - ordered[0], ordered[-1] - median
    # Where half the values are tied at an extreme, no monotone transformation gives symmetry.
    is_eligible = np.minimum(below, above) > 1e-9 * np.maximum(below, above)

    is_positive = is_eligible & (ordered[0] > 1e-9 * median)
    # The last curvature makes the minimum and the maximum equidistant from the median.
    curvatures = np.array(
        [
            np.zeros(p),
            is_positive * divide_or_zero(np.ones(p), median),
            is_eligible * divide_or_zero(above - below, above * below),
        ]
    )
    gains = np.array([_compute_likelihood_gain(offsets, curvature) for curvature in curvatures])
    gains[2] -= _SHIFT_PENALTY * is_eligible
    # One extreme value in a symmetric column also raises that likelihood, but hardly moves the mean from
    # the median. This statistic is about χ²₁ under symmetry (Cabilio and Masaro 1996).
    asymmetry = divide_or_zero(n * offsets.mean(axis=0) ** 2, (np.pi / 2 - 1) * offsets.var(axis=0))
    if not (asymmetry * is_eligible).sum() > 1.5 * is_eligible.sum():
        gains[2, asymmetry < 2 * np.log(p) + 2] = -np.inf
    # Columns of one table tend to share a distribution, so the pooled evidence sets each one's prior.
    pooled_gains = gains.sum(axis=1) - np.arange(3)
    gains[pooled_gains.argmax()] += _MIN_LOG_LIKELIHOOD_GAIN + np.log(p)
    gains[1, ~is_positive] = -np.inf
    choice = gains.argmax(axis=0)
    curvature = np.choose(choice, curvatures)
    if not curvature.any():
        return None
    # An estimated shift overfits the short tail, so the tangent takes over before its end.
    tail_index = np.where(choice == 2, 1, 0)
    tangent_point = ordered[np.where(curvature > 0, tail_index, n - 1 - tail_index), np.arange(p)]
    # The largest of N normal values is rarely more than sqrt(2 log N) standard deviations out.
    max_normal_score = np.sqrt(2 * np.log(max(population_size, n) * p)) + 5 / np.sqrt(n)
    max_argument = np.exp(max_normal_score * np.log1p(offsets * curvature).std(axis=0, ddof=1))
    min_argument = 1 + curvature * (tangent_point - median)
    return Symmetriser(median, curvature, np.array([min_argument, max_argument]))


def _compute_likelihood_gain(offsets: FloatArray, curvature: FloatArray) -> FloatArray:
    """Return each column's log-likelihood (p,) at `curvature`, minus that of the identity."""
    gain = np.zeros(len(curvature))
    if (is_curved := curvature != 0).any():
        arguments = offsets[:, is_curved] * curvature[is_curved]
        logarithms = np.log1p(arguments)
        variance_ratio = arguments.var(axis=0) / logarithms.var(axis=0)
        gain[is_curved] = len(offsets) / 2 * np.log(variance_ratio) - logarithms.sum(axis=0)
    return gain
