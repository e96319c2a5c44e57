import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from pca_lens.analysis import null_distributions, robust_fit
from pca_lens.analysis.outlier_model import fit_outlier_model


def sample_correlated_rows(row_count, feature_count=8, seed=0):
    rng = np.random.default_rng(seed)
    signal = rng.standard_normal((row_count, 2)) @ rng.standard_normal((2, feature_count))
    return signal + rng.normal(0, 0.2, signal.shape)


def find_outliers(verdicts):
    return np.flatnonzero(verdicts.compute_excess() > 1).tolist()


@pytest.mark.parametrize("p_value", [0.5, 0.05, 1e-4, 1e-8])
def test_tabulated_distributions_match_f_and_chi2(p_value):
    t2_limit = null_distributions.build_t2_distribution(50, 3).compute_limit(p_value)
    assert t2_limit == pytest.approx(3 * 2499 / (50 * 47) * stats.f.isf(p_value, 3, 47), rel=0.002)
    q = stats.chi2.ppf((np.arange(50_000) + 0.5) / 50_000, 4)
    q_limit = null_distributions.fit_q_distribution(q, np.ones(4), len(q)).compute_limit(p_value)
    assert q_limit == pytest.approx(stats.chi2.isf(p_value, 4), rel=0.01)


@pytest.mark.parametrize("factor", [38, 1e4, 1e15])
@pytest.mark.parametrize("shape", [(50, 8), (30, 200)])
def test_one_extreme_row_cannot_inflate_its_own_limit(shape, factor):
    X = sample_correlated_rows(*shape)
    X[7] += factor * np.random.default_rng(1).normal(0, 0.2, shape[1])
    assert find_outliers(fit_outlier_model(X, 2, "standard")[1]) == [7]


def test_a_distinct_level_is_a_group_and_can_contain_an_outlier():
    X, codes = sample_correlated_rows(200), (np.arange(200) < 12) * 1
    X[:12] += np.arange(8)
    X[0, 3] += 50
    assert find_outliers(fit_outlier_model(X, 2, "standard")[1]) == list(range(12))
    model, verdicts = fit_outlier_model(X, 2, "standard", [("species", codes, np.array(["common", "rare"]))])
    assert [(group.label, group.level, group.row_count) for group in model.groups] == [
        ("species", "rare", 12)
    ]
    assert find_outliers(verdicts) == [0]
    assert find_outliers(model.test_new_rows(X[:20])) == [0]


def test_missing_values_make_no_outliers_and_hide_none():
    X = sample_correlated_rows(300)
    X[5] += np.arange(8) % 2 * 3
    X[np.random.default_rng(1).random(X.shape) < 0.02] = X[5, 0] = np.nan
    assert find_outliers(fit_outlier_model(X, 2, "standard")[1]) == [5]


def test_the_minority_of_a_binary_feature_is_no_cluster_of_outliers():
    X = np.column_stack([sample_correlated_rows(200), np.arange(200) < 30])
    assert find_outliers(fit_outlier_model(X, 2, "standard")[1]) == []


def test_verdicts_ignore_row_order_and_units():
    X = np.exp(sample_correlated_rows(60) / 2)
    expected = fit_outlier_model(X, 2, "standard")[1].p_values
    assert_allclose(
        fit_outlier_model(X[::-1] * 10.0 ** np.arange(8), 2, "standard")[1].p_values[::-1], expected
    )


def test_a_large_table_is_sampled_and_the_model_holds_no_rows():
    X = sample_correlated_rows(60_000)
    X[[3, 59_999], 0] += 4
    model, verdicts = fit_outlier_model(X, 2, "none")
    assert find_outliers(verdicts) == [3, 59_999]
    assert len(pickle.dumps(model)) < 20_000


@given(st.integers(6, 40), st.integers(2, 30), st.sampled_from(["none", "standard", "pareto"]), st.data())
def test_degenerate_matrices_get_valid_p_values(n, p, scale, data):
    rng = np.random.default_rng(data.draw(st.integers(0, 999)))
    rank = data.draw(st.integers(1, p))
    X = (
        rng.poisson(data.draw(st.sampled_from([0.05, 1, 50])), (n, rank))
        @ rng.integers(0, 2, (rank, p))
        * 1.0
    )
    X[0, 0] += 1
    k = data.draw(st.integers(1, min(p, robust_fit.get_max_component_count(n))))
    _, verdicts = fit_outlier_model(X, k, scale)
    assert ((verdicts.p_values >= 0) & (verdicts.p_values <= 1)).all()
    assert_array_equal(verdicts.p_values < 0.05 / n, verdicts.compute_excess() > 1)
