"""Robust PCA against planted components."""

import numpy as np
import pytest
from scipy.linalg import subspace_angles

import pca_core
import pca_lens
from pca_lens.notes import Problem
from pca_lens.reading.bundled import load_bundled_source


def contaminate_quarter(shape, kind, seed=0):
    """Return a table with two planted components whose first quarter is bad, and the bad row count."""
    rng, (n, p) = np.random.default_rng(seed), shape
    axes = np.linalg.qr(rng.normal(size=(p, 3)))[0].T * np.sqrt(max(1, p / 10))
    X, count = (rng.normal(size=(n, 2)) * [5, 3]) @ axes[:2] + rng.normal(size=shape), n // 4
    X[:count] = {
        "orthogonal_shift": X[:count] + 20 * axes[2],
        "leverage_shift": X[:count] + 40 * (axes[0] + axes[1]),
        "point_mass": 20 * (axes[0] + axes[2]) + 0.1 * rng.normal(size=(count, p)),
        "scatter": 40 * rng.normal(size=(count, p)),
    }[kind]
    return X, count


def compute_largest_angle(first, second):
    return max(np.degrees(subspace_angles(first[:k].T, second[:k].T).max()) for k in (1, 2))


@pytest.mark.parametrize("shape", [(200, 10), (80, 200), (12_000, 8)])
@pytest.mark.parametrize("kind", ["orthogonal_shift", "leverage_shift", "point_mass", "scatter"])
def test_a_quarter_of_bad_rows_does_not_tilt_the_components(shape, kind):
    X, count = contaminate_quarter(shape, kind)
    expected = pca_core.fit(X[count:]).components
    study = pca_lens.analyse(X, variant="robust", scale="none")
    assert compute_largest_angle(study.model.components, expected) < 10
    assert compute_largest_angle(pca_core.fit(X).components, expected) > 20
    assert not study.model.is_inlier[:count].any()
    assert study.scores(2).shape == (len(X), 2)


def test_standardising_uses_the_scales_of_the_inliers():
    X, count = contaminate_quarter((400, 10), "scatter")
    model = pca_lens.analyse(X, variant="robust", scale="standard").model
    np.testing.assert_allclose(model.scale, X[count:].std(axis=0), rtol=0.1)


def test_clean_rows_lose_few_rows_and_little_variance():
    X = np.random.default_rng(1).normal(size=(2000, 6)) * [6, 4, 2, 1, 1, 1]
    model = pca_lens.analyse(X, variant="robust", scale="none").model
    assert model.is_inlier.mean() > 0.97
    np.testing.assert_allclose(model.explained_variance, pca_core.fit(X).explained_variance, rtol=0.08)


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_one_of_three_species_is_not_trimmed(scale):
    study = pca_lens.analyse(load_bundled_source("iris"), variant="robust", scale=scale)
    assert study.model.is_inlier.reshape(3, 50).mean(axis=1).min() > 0.8


def test_refit_is_robust_too():
    X, count = contaminate_quarter((200, 10), "orthogonal_shift")
    refit = pca_lens.analyse(X, variant="robust", scale="none").refit(np.arange(0, 200, 2), 2)
    assert compute_largest_angle(refit.model.components, pca_core.fit(X[count::2]).components) < 10


def test_too_few_rows_are_refused():
    with pytest.raises(Problem, match="at least 6 rows, not 5"):
        pca_lens.analyse(np.random.default_rng(0).normal(size=(5, 3)), variant="robust")


def test_the_distance_map_classifies_planted_rows():
    X = np.random.default_rng(0).normal(size=(400, 5)) * [6, 4, 1, 1, 1]
    X[:3] = [[40, 0, 0, 0, 0], [0, 0, 9, 0, 0], [40, 0, 9, 0, 0]]
    study = pca_lens.analyse(X, variant="robust", scale="none")
    table = pca_lens.get_table(study, "robust_distances", n_components=2)
    assert table.row_type[:3].tolist() == ["good leverage", "orthogonal outlier", "bad leverage"]
    assert table.score_distance.iloc[0] == pytest.approx(40 / 6, rel=0.1)
    assert table.orthogonal_distance.iloc[1] == pytest.approx(9, rel=0.05)
    assert 0.02 < (table.row_type[3:] != "regular").mean() < 0.09
