"""The error rate and the power of the recommended cluster count."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score

import pca_core
from pca_lens.analysis import cluster_count


def make_gaussian_cloud(rng, n, p):
    """Return rows whose covariance has three random strong directions, on features of unequal scales."""
    factors = rng.normal(size=(n, 3)) * rng.lognormal(0, 1, 3) @ rng.normal(size=(3, p))
    return (factors + rng.normal(size=(n, p))) * rng.lognormal(0, 1, p)


def compute_scores(values, n_components, scale="standard"):
    return pca_core.fit(values, scale=scale, n_components=n_components).transform(values)


def get_count(points):
    return cluster_count.recommend_cluster_count(points).n_clusters


@pytest.mark.parametrize(
    ("n", "p", "repeat_count"), [(10, 3, 60), (40, 6, 40), (20, 500, 40), (200, 2, 20), (3000, 10, 10)]
)
def test_one_gaussian_cloud_has_no_clusters(n, p, repeat_count):
    rng = np.random.default_rng(n)
    counts = [
        get_count(compute_scores(make_gaussian_cloud(rng, n, p), min(p, 2 + index % 3), scale))
        for index in range(repeat_count // 2)
        for scale in ("standard", "none")
    ]
    assert counts.count(1) >= 0.9 * repeat_count


def test_gaussian_cloud_test_alone_has_uniform_p_values():
    rng = np.random.default_rng(0)
    p_values = [
        cluster_count.run_gaussian_cloud_test(compute_scores(make_gaussian_cloud(rng, 15, 60), 3), 5)
        for _ in range(100)
    ]
    assert np.mean(np.array(p_values) <= 0.05) <= 0.1
    assert np.mean(p_values) == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("distribution", ["lognormal", "uniform", "laplace"])
def test_one_cloud_of_another_shape_has_no_clusters(distribution):
    draw = getattr(np.random.default_rng(0), distribution)
    assert [get_count(draw(size=(100, 2)) * [3, 1]) for _ in range(20)].count(1) >= 18


@pytest.mark.parametrize(
    ("n", "p", "expected_count", "distance"),
    [(8, 4, 2, 15), (90, 8, 3, 6), (40, 500, 4, 25), (200, 10, 5, 6)],
)
def test_planted_clusters_are_counted(n, p, expected_count, distance):
    rng = np.random.default_rng(0)
    centres = np.eye(p)[np.arange(n) % expected_count] * distance / 2**0.5
    n_components = max(2, expected_count - 1)
    counts = [
        get_count(compute_scores(centres + rng.normal(size=(n, p)), n_components, "none")) for _ in range(10)
    ]
    assert counts.count(expected_count) >= 9


def test_one_outlier_is_no_cluster():
    points = np.random.default_rng(0).normal(size=(60, 2))
    points[0] = 50
    assert get_count(points) == 1


def test_silhouette_matches_scikit_learn():
    points, codes = np.random.default_rng(0).normal(size=(21, 2)), np.append(np.arange(20) % 3, 3)
    silhouette = cluster_count.compute_mean_silhouette(cdist(points, points), codes)
    assert silhouette == pytest.approx(silhouette_score(points, codes))
