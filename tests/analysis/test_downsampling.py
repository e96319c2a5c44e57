import numpy as np

from pca_lens.analysis.downsampling import downsample_points, find_points_in_polygon


def test_downsampling_keeps_rare_groups_and_outliers_and_counts_every_row():
    x, y = np.random.default_rng(0).normal(size=(2, 200_000))
    codes = np.zeros(200_000, dtype=np.int32)
    codes[[5, 77_777]], x[123], y[123] = 1, 3.9, 3.9
    sample = downsample_points([x, y], codes)
    assert {5, 123, 77_777} <= set(sample.drawn_rows)
    assert sample.compute_density(0, 1, codes).sum(axis=(0, 1)).tolist() == [199_998, 2]
    zoomed = downsample_points([x, y], codes, [(1, 2), (1, 2)])
    np.testing.assert_array_equal(
        zoomed.drawn_rows, np.flatnonzero((abs(x - 1.5) <= 0.5) & (abs(y - 1.5) <= 0.5))
    )


def test_points_in_a_concave_polygon():
    x, y = np.random.default_rng(0).uniform(size=(2, 50_000))
    notched = np.array([[0, 0], [1, 0], [1, 1], [0.5, 0.5], [0, 1]])
    np.testing.assert_array_equal(
        find_points_in_polygon(x, y, notched), np.flatnonzero(y < 0.5 + abs(x - 0.5))
    )
