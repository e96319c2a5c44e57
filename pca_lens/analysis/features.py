"""The features themselves: their correlations, their distributions, and which to show out of many."""

import re
from collections.abc import Sequence

import numpy as np
lazy from scipy.cluster import hierarchy

from pca_core import interpretation
from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_core.blocks import compute_mean_and_scatter
from pca_lens.analysis import pairwise
from pca_lens.analysis.study import Study, cache_per_study
from pca_lens.preprocessing.named_matrix import take_columns


def find_largest(values: Array, count: int) -> Array:
    """Return the indices of the `count` largest values, largest first; among equals, the first."""
    candidates = np.arange(len(values))
    if 0 < count < len(values):
        candidates = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return candidates[np.argsort(-values[candidates], kind="stable")[:count]]


def find_largest_by_column(values: FloatArray, count: int) -> Array:
    """Return `count` rows of `values` (p, k), longest first, to which each column contributes equally.

    The rows are those largest in absolute value in each column in turn, so that the first component does
    not displace the others.
    """
    leaders = np.column_stack([find_largest(np.abs(column), count) for column in values.T])
    rows = np.array(list(dict.fromkeys(leaders.ravel().tolist()))[:count], dtype=int)
    return rows[find_largest(np.linalg.norm(values[rows], axis=1), count)]


def compute_feature_weights(study: Study, n_components: int) -> FloatArray:
    """Return the loadings (p, n_components), or the covariances with the scores if the variant has none."""
    if study.variant.supports("loadings"):
        return interpretation.compute_loadings(study.model, n_components)
    return study.model.get_structure(n_components)


def find_leading_features(study: Study, count: int, n_components: int = 5) -> Array:
    """Return the increasing indices of the `count` features with the largest communalities."""
    loadings = compute_feature_weights(study, min(n_components, study.model.rank))
    return np.sort(find_largest((loadings**2).sum(axis=1), count))


def select_diverse_features(study: Study, count: int) -> tuple[str, ...]:
    """Return `count` features that differ from each other: the largest of each leading component in turn."""
    if len(study.features) <= count:
        return study.features
    selected: list[int] = []
    weights = np.abs(compute_feature_weights(study, min(count, study.model.rank)))
    for index in range(count):
        magnitudes = weights[:, index % weights.shape[1]].copy()
        magnitudes[selected] = -1
        selected.append(int(magnitudes.argmax()))
    return tuple(study.features[index] for index in sorted(selected))


def compute_covariance_matrix(study: Study, feature_indices: Sequence[int] | Array) -> FloatArray:
    """Return the covariances of these features before scaling, with the convention's divisor."""
    divisor = study.n_rows - (study.convention != "factominer")
    if pairwise.is_pairwise(study.matrix):
        covariances = pairwise.compute_covariances(study.matrix, feature_indices)
        return covariances * (study.n_rows - 1) / divisor
    return compute_mean_and_scatter(take_columns(study.matrix.values, feature_indices))[1] / divisor


def convert_to_correlations(covariances: FloatArray) -> FloatArray:
    """Return the correlation matrix, with NaN for a constant feature."""
    deviations = np.sqrt(covariances.diagonal())
    deviations[deviations == 0] = np.nan
    return covariances / np.outer(deviations, deviations)


def order_by_correlation(correlations: FloatArray) -> Array:
    """Return an order of the features in which correlated ones are adjacent."""
    if len(correlations) < 3:
        return np.arange(len(correlations))
    distances = (1 - np.abs(np.nan_to_num(correlations))).clip(0)[np.triu_indices(len(correlations), 1)]
    return hierarchy.leaves_list(hierarchy.linkage(distances, "average", optimal_ordering=True))


def parse_coordinates(names: Sequence[str]) -> FloatArray | None:
    """Return the one number in each of `names`, such as 900 in "900 nm", if those numbers are monotonic."""
    numbers = [re.findall(r"\d+(?:\.\d+)?(?:[eE][-+]?\d+)?", name) for name in names]
    if any(len(matches) != 1 for matches in numbers):
        return None
    coordinates = np.array([float(matches[0]) for matches in numbers])
    return coordinates if (np.diff(coordinates) >= 0).all() or (np.diff(coordinates) <= 0).all() else None


@cache_per_study
def find_curve_axis(study: Study) -> FloatArray | None:
    """Return coordinates (p,) for the features if they sample a smooth curve, as wavelengths do."""
    if len(study.features) < 20 or study.matrix.image or (axis := parse_coordinates(study.features)) is None:
        return None
    sample = study.matrix.values[:: study.n_rows // 200 + 1]
    sample = divide_or_zero(sample - sample.mean(axis=0), sample.std(axis=0))
    return axis if (sample[:, 1:] * sample[:, :-1]).mean() > 0.8 else None


def compute_histograms(values: FloatArray, codes: Array | None, bin_count: int) -> tuple[FloatArray, Array]:
    """Return the bin edges (bin_count + 1,) and the counts (groups, bin_count) for group `codes` from 0."""
    minimum, maximum = values.min(), values.max()
    edges = np.linspace(minimum, maximum if maximum > minimum else minimum + 1, bin_count + 1)
    bins = ((values - minimum) * (bin_count / (edges[-1] - minimum))).astype(np.int32).clip(max=bin_count - 1)
    if codes is None:
        return edges, np.bincount(bins, minlength=bin_count)[None]
    counts = np.bincount(codes * bin_count + bins, minlength=(codes.max() + 1) * bin_count)
    return edges, counts.reshape(-1, bin_count)
