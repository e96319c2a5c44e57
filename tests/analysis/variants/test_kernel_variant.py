"""Kernel PCA against scikit-learn, and on the bundled rings."""

import numpy as np
import pytest
from sklearn.datasets import make_circles
from sklearn.decomposition import KernelPCA

from pca_lens import analyse, get_table
from pca_lens.analysis.variants import kernel
from pca_lens.notes import Problem
from pca_lens.reading.bundled import load_bundled_source

RNG = np.random.default_rng(0)
X, NEW = (RNG.normal(size=(count, 4)) * [3, 2, 1, 1] + 10 for count in (80, 5))


@pytest.mark.parametrize(
    ("variant", "parameters"),
    [
        ("kernel:gamma=0.2", {"kernel": "rbf", "gamma": 0.2}),
        ("kernel:kernel=polynomial,degree=3", {"kernel": "poly", "degree": 3}),
    ],
)
def test_fitted_and_new_rows_match_scikit_learn(variant, parameters):
    study = analyse(X, variant=variant, convention="factominer")
    scaled, scaled_new = ((rows - X.mean(axis=0)) / X.std(axis=0) for rows in (X, NEW))
    expected = KernelPCA(**parameters).fit(scaled)
    signs = np.sign(study.scores(3)[0] * expected.transform(scaled)[0, :3])
    np.testing.assert_allclose(study.scores(3) * signs, expected.transform(scaled)[:, :3], atol=1e-8)
    new_scores = study.transform(NEW)
    np.testing.assert_allclose(
        new_scores.iloc[:, :3] * signs, expected.transform(scaled_new)[:, :3], atol=1e-8
    )
    assert "p_value" not in new_scores
    ratios = expected.eigenvalues_ / expected.eigenvalues_.sum()
    np.testing.assert_allclose(study.model.explained_variance_ratio[:5], ratios[:5])


@pytest.mark.parametrize(
    ("variant", "scale", "is_separated"),
    [
        ("standard", "none", False),
        ("kernel:gamma=5", "none", True),
        ("kernel", "none", True),
        ("kernel", "standard", True),
    ],
)
def test_the_first_kernel_component_separates_the_rings(variant, scale, is_separated):
    study = analyse(load_bundled_source("rings"), variant=variant, scale=scale)
    inner, outer = (study.scores(1)[study.matrix.labels["ring"].codes == code] for code in (0, 1))
    assert (inner.min() > outer.max() or inner.max() < outer.min()) == is_separated


@pytest.mark.parametrize("variant", ["kernel:gamma=3", "kernel:kernel=polynomial"])
def test_the_approximation_is_close_to_the_exact_fit(variant, monkeypatch):
    points = make_circles(700, noise=0.05, factor=0.3, random_state=1)[0] * [1.3, 1]
    exact = analyse(points, variant=variant, scale="none")
    monkeypatch.setattr(kernel, "MAX_EXACT_ROW_COUNT", 200)
    monkeypatch.setattr(kernel, "LANDMARK_COUNT", 150)
    approximate = analyse(points, variant=variant, scale="none")
    assert any("Nyström's method from 150" in note.text for note in approximate.notes)
    np.testing.assert_allclose(approximate.scores(3), exact.scores(3), atol=5e-3)
    np.testing.assert_allclose(
        *(each.model.explained_variance_ratio[:3] for each in (approximate, exact)), rtol=1e-3
    )


def test_correlations_are_those_of_the_features_with_the_flipped_scores():
    study = analyse(X, variant="kernel", flip=[2])
    expected = np.corrcoef(X.T, study.scores(3).T)[:4, 4:]
    np.testing.assert_allclose(get_table(study, "correlations", n_components=3), expected, atol=1e-10)


@pytest.mark.parametrize(
    ("variant", "message"),
    [
        ("kernel:gamma=0", "Invalid value"),
        ("kernel:gamma=1e-30", "use a larger gamma"),
        ("kernel:kernel=polynomial,gamma=1e200", "use a smaller gamma"),
    ],
)
def test_an_unusable_gamma_is_refused(variant, message):
    with pytest.raises(Problem, match=message):
        analyse(X, variant=variant)
