import numpy as np
import pytest
from scipy.spatial import Delaunay

from pca_lens.analysis import groups


def is_inside(outline, points):
    return Delaunay(outline).find_simplex(points) >= 0


@pytest.mark.parametrize("n", [5, 200])
def test_ellipse_coverage_matches_its_level(n):
    rng, mix = np.random.default_rng(0), np.array([[2, 1], [0, 0.5]])
    new, mean = [], []
    for _ in range(1000):
        points = rng.normal(size=(n, 2)) @ mix
        new.append(is_inside(groups.compute_ellipse(points, "new", 0.95), rng.normal(size=(20, 2)) @ mix))
        mean.append(is_inside(groups.compute_ellipse(points, "mean", 0.95), [0, 0]))
    assert (np.mean(new), np.mean(mean)) == pytest.approx((0.95, 0.95), abs=0.02)


def test_no_outline_for_too_few_or_collinear_points():
    line = np.arange(20.0).reshape(10, 2)
    assert (
        groups.compute_ellipse(line, "new", 0.95)
        is groups.compute_hull(line)
        is groups.compute_ellipse(np.eye(2), "new", 0.95)
        is None
    )
