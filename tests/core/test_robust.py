import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import pca_core
from pca_core import distances, robust
from pca_core.symmetrising import fit_symmetriser


@pytest.mark.parametrize("shape", [(40, 6), (12, 50)])
@pytest.mark.parametrize(("scale", "exponent"), [("none", 0), ("pareto", 0.5), ("standard", 1)])
def test_subspace_distances_are_the_classical_ones_with_q_adjusted_for_leverage(shape, scale, exponent):
    X, new_rows = np.random.default_rng(0).standard_normal((2, *shape)) * np.arange(1, shape[1] + 1)
    t2, q = distances.compute_t2_and_q(pca_core.fit(X, scale=scale), new_rows, 3)
    expected = t2, q / (1 + t2 / (len(X) - 1))
    assert_allclose(robust.fit_subspace(X, 3, exponent)[0].compute_distances(new_rows), expected)


def test_spread_is_the_mad_or_the_standard_deviation_of_a_tied_column():
    X = np.column_stack([np.random.default_rng(0).exponential(size=30), np.arange(30) < 5])
    median, spread = robust.compute_median_and_spread(X)
    assert_allclose(median, np.median(X, axis=0))
    assert_allclose(spread, [stats.median_abs_deviation(X[:, 0], scale="normal"), X[:, 1].std()], rtol=1e-5)


def test_row_coordinates_preserve_inner_products_beside_an_extreme_row():
    X = np.random.default_rng(0).standard_normal((8, 40))
    X[0] *= 1e12
    coordinates = robust.compute_row_coordinates(X)
    assert_allclose(coordinates @ coordinates.T, X @ X.T, rtol=1e-8)


def test_held_out_q_has_the_mean_of_new_rows_on_a_wide_matrix():
    X, new_rows = np.random.default_rng(0).standard_normal((2, 30, 2000))
    subspace, _ = robust.fit_subspace(X, 5, 1)
    _, q = robust.compute_held_out_projections(X, np.arange(30) % 5, 5, 1)
    new_q = subspace.compute_distances(new_rows)[1].mean()
    assert q.mean() == pytest.approx(new_q, rel=0.01)
    assert subspace.compute_distances(X)[1].mean() < 0.8 * new_q


def test_central_rows_exclude_a_cluster():
    X = np.random.default_rng(0).standard_normal((100, 10))
    X[:20] += 3
    assert robust.select_central_rows(X - np.median(X, axis=0), 3, 77).min() >= 20


@pytest.mark.parametrize("distort", [np.exp, lambda z: np.exp(z) - 3, lambda z: -np.exp(z)])
def test_symmetriser_recovers_the_normal_values(distort):
    normal = np.random.default_rng(0).standard_normal((500, 4))
    symmetric = fit_symmetriser(distort(normal), 500).transform(distort(normal))
    assert (np.abs(np.corrcoef(symmetric.T, normal.T).diagonal(4)) > 0.995).all()


def test_normal_columns_are_not_transformed():
    assert fit_symmetriser(np.random.default_rng(0).standard_normal((500, 10)), 500) is None


@given(st.lists(st.floats(-1e6, 1e6), min_size=2))
def test_symmetriser_is_finite_and_monotone_outside_the_fitted_range(values):
    skewed = np.random.default_rng(0).lognormal(size=(100, 2)) * [1, -1]
    transformed = fit_symmetriser(skewed, 100).transform(np.sort(values)[:, None].repeat(2, axis=1))
    assert np.isfinite(transformed).all()
    assert (np.diff(transformed, axis=0) >= 0).all()
