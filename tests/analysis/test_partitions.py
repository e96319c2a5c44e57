import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans

from pca_lens.analysis import partitions


def compute_within_sum_of_squares(points, codes):
    return sum(
        ((points[codes == code] - points[codes == code].mean(axis=0)) ** 2).sum() for code in set(codes)
    )


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=3, max_size=16), st.integers(1, 4))
def test_no_single_transfer_improves_the_hartigan_wong_partition(rows, cluster_count):
    points = np.array(rows, dtype=float)  # on a grid, so with duplicates and tied distances
    start = partitions.cut_linkage(hierarchy.ward(points), cluster_count)
    codes = partitions.run_hartigan_wong(points, partitions.compute_centroids(points, start))
    result = compute_within_sum_of_squares(points, codes)
    assert np.bincount(codes).all()
    assert result <= compute_within_sum_of_squares(points, start) + 1e-9
    for row in range(len(points)):
        for code in set(codes):
            changed = np.where(np.arange(len(points)) == row, code, codes)
            assert compute_within_sum_of_squares(points, changed) >= result - 1e-6


def test_lloyd_matches_scikit_learn():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(900, 3)) + 3 * np.eye(3)[np.arange(900) % 3]
    expected = KMeans(3, init=points[:3], tol=0).fit_predict(points)
    np.testing.assert_array_equal(partitions.run_lloyd(points, points[:3]), expected)


def test_inertia_gains_sum_to_the_total_variance():
    points = np.random.default_rng(0).normal(size=(30, 3))
    gains = partitions.compute_inertia_gains(hierarchy.ward(points))
    assert gains.sum() == pytest.approx(points.var(axis=0).sum())
