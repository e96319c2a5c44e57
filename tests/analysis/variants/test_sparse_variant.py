"""Sparse PCA against planted supports and the definition of adjusted variance."""

import numpy as np
import pytest

from pca_lens import analyse, get_table
from pca_lens.reading.bundled import load_bundled_source

WINE = load_bundled_source("wine")


@pytest.mark.parametrize("shape", [(300, 30), (100, 400), (320, 330)])
def test_planted_supports_are_recovered_exactly(shape):
    rng = np.random.default_rng(0)
    X = rng.normal(size=shape)
    X[:, :5] += 4 * rng.normal(size=(len(X), 1))
    X[:, 5:9] += 3 * rng.normal(size=(len(X), 1)) * [1, -1, 1, -1]
    loadings = get_table(analyse(X, variant="sparse", scale="none"), "loadings", n_components=2)
    assert [np.flatnonzero(loadings[name]).tolist() for name in loadings] == [[0, 1, 2, 3, 4], [5, 6, 7, 8]]


def test_zero_sparsity_is_ordinary_pca():
    sparse, ordinary = analyse(WINE, variant="sparse:sparsity=0"), analyse(WINE)
    np.testing.assert_allclose(sparse.scores(10), ordinary.scores(10), atol=1e-8)
    np.testing.assert_allclose(sparse.model.explained_variance, ordinary.model.explained_variance[:10])


def test_more_sparsity_gives_fewer_features():
    models = [analyse(WINE, variant=f"sparse:sparsity={value}").model for value in (0.1, 0.5, 0.95)]
    counts = [np.count_nonzero(model.components[0]) for model in models]
    assert counts[0] > counts[1] > counts[2]


def test_adjusted_variance_is_what_a_score_adds_to_the_earlier_ones():
    study = analyse(WINE, variant="sparse")
    scores = study.scores(5)
    expected = [
        (scores[:, k] - scores[:, :k] @ np.linalg.lstsq(scores[:, :k], scores[:, k])[0]).var(ddof=1)
        for k in range(5)
    ]
    np.testing.assert_allclose(study.model.explained_variance[:5], expected)
    assert sum(expected) < scores.var(axis=0, ddof=1).sum()


def test_correlations_are_those_of_the_features_with_the_scores():
    study = analyse(WINE, variant="sparse", flip=[1])
    expected = np.corrcoef(study.matrix.values.T, study.scores(3).T)[:13, 13:]
    np.testing.assert_allclose(get_table(study, "correlations", n_components=3), expected, atol=1e-10)


def test_the_leading_components_do_not_depend_on_the_number_requested():
    study = analyse(WINE, variant="sparse")
    np.testing.assert_allclose(study.refit(np.arange(178), 2).model.components, study.model.components[:2])
