import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pca_core import oblique
from tests.multivariate_reference import find_alignment


@pytest.mark.parametrize("rotate", [oblique.rotate_oblimin, oblique.rotate_promax])
@settings(max_examples=15)
@given(seed=st.integers(0, 1000), count=st.integers(1, 5), unit=st.sampled_from([1e-60, 1, 1e60]))
def test_rotation_preserves_the_common_covariance(rotate, seed, count, unit):
    loadings = unit * np.random.default_rng(seed).normal(size=(12, count))
    loadings[3] = 0
    pattern, transformation = rotate(loadings)
    correlations = oblique.compute_component_correlations(transformation)
    variances = oblique.compute_rotated_variances(pattern, transformation)
    assert_allclose(correlations.diagonal(), 1)
    assert_allclose(pattern @ correlations @ pattern.T, loadings @ loadings.T, atol=1e-9 * unit**2)
    assert_allclose(variances.sum(), (loadings**2).sum())
    assert (np.diff(variances) <= 0).all()
    assert (pattern.max(axis=0) >= -pattern.min(axis=0)).all()


def test_oblimin_recovers_a_perfect_simple_structure():
    pattern = np.kron(np.eye(3), [[0.9], [-0.7], [0.5]])
    correlations = np.array([[1, 0.5, 0.2], [0.5, 1, -0.3], [0.2, -0.3, 1]])
    rotated, transformation = oblique.rotate_oblimin(pattern @ np.linalg.cholesky(correlations))
    alignment = find_alignment(rotated, pattern)
    assert_allclose(rotated, pattern @ alignment, atol=1e-6)
    expected = alignment.T @ correlations @ alignment
    assert_allclose(oblique.compute_component_correlations(transformation), expected, atol=1e-6)
