"""The methods that R's values do not cover, against their definitions or a simulation."""

from itertools import combinations, islice

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import pca_core
from pca_core import distances, filling, interpretation, resampling, retention, separation


def build_matrix_with_eigenvalues(variances, n=200):
    """A table whose sample eigenvalues are exactly these."""
    noise = np.random.default_rng(0).standard_normal((n, len(variances)))
    return np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(np.array(variances) * (n - 1))


def build_low_rank_matrix(n, p, rank, noise, seed=0):
    rng = np.random.default_rng(seed)
    return rng.standard_normal((n, rank)) @ rng.standard_normal((rank, p)) + rng.normal(0, noise, (n, p))


def test_retention_rules_on_known_eigenvalues():
    model = pca_core.fit(build_matrix_with_eigenvalues([5, 2.2, 2.1, 0.4, 0.3]))
    assert retention.count_by_kaiser(model) == 3  # the mean is 2
    assert retention.count_by_broken_stick(model) == 1  # the pieces are 45.7% and 25.7%
    assert [retention.count_by_variance_target(model, share) for share in (0.5, 0.72, 0.73, 1)] == [
        1,
        2,
        3,
        5,
    ]
    assert retention.find_close_pairs(model, 3) == [1]
    assert (
        retention.count_by_elbow(pca_core.fit(build_matrix_with_eigenvalues([9, 8, 1, 0.9, 0.8, 0.7]))) == 2
    )


def test_eta_squared_agrees_with_an_analysis_of_variance():
    groups = np.arange(90) % 3
    values = np.random.default_rng(0).standard_normal(90) + groups
    f = stats.f_oneway(*(values[groups == code] for code in range(3))).statistic
    assert interpretation.compute_eta_squared(groups, values[:, None])[0] == pytest.approx(
        2 * f / (2 * f + 87)
    )


@pytest.mark.parametrize("convention", ["r", "sklearn", "factominer"])
def test_feature_errors_equal_those_of_real_reconstructions(convention):
    X = build_low_rank_matrix(40, 6, 3, 0.5) * np.arange(1, 7)
    model = pca_core.fit(X, scale="pareto", convention=convention)
    errors = [((X - model.inverse_transform(model.transform(X, k))) ** 2).mean(axis=0) for k in range(7)]
    assert_allclose(interpretation.compute_feature_errors(model, 6).T, errors, atol=1e-10)


def test_wishart_draws_match_permutations(monkeypatch):
    X = build_low_rank_matrix(1500, 8, 2, 1)
    model = pca_core.fit(X, scale="pareto")
    shuffled = np.array(list(islice(resampling.sample_null_variance_ratios(X, model), 300)))
    monkeypatch.setattr(resampling, "_MAX_PERMUTED_CELL_COUNT", 0)
    drawn = np.array(list(islice(resampling.sample_null_variance_ratios(X, model), 300)))
    assert not np.array_equal(drawn, shuffled)
    assert_allclose(np.quantile(drawn, 0.95, axis=0), np.quantile(shuffled, 0.95, axis=0), rtol=0.01)


def test_cyclic_shifts_match_permutations(monkeypatch):
    X = build_low_rank_matrix(20, 300, 2, 1)
    model = pca_core.fit(X)
    permuted = np.array(list(islice(resampling.sample_null_variance_ratios(X, model), 300)))
    monkeypatch.setattr(resampling, "_MAX_PERMUTED_CELL_COUNT", 0)
    shifted = np.array(list(islice(resampling.sample_null_variance_ratios(X, model), 300)))
    assert not np.array_equal(shifted, permuted)
    assert_allclose(np.quantile(shifted, 0.95, axis=0), np.quantile(permuted, 0.95, axis=0), rtol=0.03)


def test_permutation_keeps_the_missing_pattern_and_the_strata():
    X, strata = build_low_rank_matrix(40, 3, 2, 1), np.arange(40) % 2
    X[X > 1] = np.nan
    permuted = resampling.permute_observed_values(X, strata, np.random.default_rng(0))
    assert_array_equal(np.isnan(permuted), np.isnan(X))
    assert_array_equal(np.sort(permuted[::2], axis=0), np.sort(X[::2], axis=0))
    assert (permuted == X).mean() < 0.2


def test_pca_imputation_is_more_accurate_than_the_mean():
    truth = build_low_rank_matrix(400, 10, 2, 0.1)
    is_missing = np.random.default_rng(1).random(truth.shape) < 0.15
    incomplete = np.where(is_missing, np.nan, truth)
    imputed, imputer = filling.fill_by_pca(incomplete[:300], 2)
    by_pca = np.vstack([imputed, imputer.transform(incomplete[300:])])
    by_mean = filling.fit_mean_imputer(incomplete).transform(incomplete)
    assert_array_equal(by_pca[~is_missing], truth[~is_missing])
    assert_allclose(by_mean, np.where(is_missing, np.nanmean(incomplete, axis=0), truth))
    for rows in (slice(300), slice(300, None)):
        assert np.std((by_pca - truth)[rows]) < 0.25 * np.std((by_mean - truth)[rows])


def test_imputation_of_a_large_table_converges_to_that_of_exact_refits(monkeypatch):
    truth = build_low_rank_matrix(260, 220, 3, 0.5) * np.geomspace(1e-3, 1e3, 220) + 1e9
    truth[:, 7] = 0.1
    incomplete = np.where(np.random.default_rng(1).random(truth.shape) < 0.3, np.nan, truth)
    actual = filling.fill_by_pca(incomplete, 3)[0]
    monkeypatch.setattr(filling, "_MAX_EXACT_SIDE", 260)
    expected = filling.fill_by_pca(incomplete, 3)[0]
    assert (np.abs(actual - expected) <= 0.01 * truth.std(axis=0)).all()
    assert_array_equal(actual[:, 7], 0.1)


def test_best_pair_matches_an_exhaustive_search():
    classes = np.arange(120) % 3
    X = build_low_rank_matrix(120, 9, 3, 0.5) + np.random.default_rng(5).normal(0, 0.5, (3, 9))[classes]

    def compute_fisher_criterion(pair):
        within = sum(np.cov(X[classes == code][:, pair].T) * 39 for code in range(3))
        return np.trace(np.linalg.solve(within, np.cov(X[:, pair].T) * 119 - within))

    assert separation.find_best_pair(X, classes) == max(
        combinations(range(9), 2), key=compute_fisher_criterion
    )


def test_an_ellipse_lies_at_its_mahalanobis_radius():
    points = build_low_rank_matrix(30, 2, 2, 0.3)
    offsets = distances.compute_ellipse(points, 4.0) - points.mean(axis=0)
    assert_allclose(np.einsum("ij,jk,ik->i", offsets, np.linalg.inv(np.cov(points.T)), offsets), 4)


def test_angles_match_a_known_rotation():
    X = build_matrix_with_eigenvalues([4, 1])
    cos, sin = np.cos(np.radians(20)), np.sin(np.radians(20))
    rotated = pca_core.fit(X @ [[cos, sin], [-sin, cos]]).flip_signs([0])
    assert_allclose(distances.compute_angles(pca_core.fit(X).components, rotated.components), 20)
