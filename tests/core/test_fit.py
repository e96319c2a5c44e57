import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import pca_core
from pca_core import fitting
from pca_core.lanczos import solve_lanczos

SCALES = ["none", "standard", "pareto"]


def compute_svd_variances(X, scale):
    X = np.asarray(X, dtype=np.float64)
    centred = X - X[0]
    centred -= centred.mean(axis=0)
    deviation = centred.std(axis=0, ddof=1)
    centred /= np.where(deviation > 0, deviation, 1) ** {"none": 0, "standard": 1, "pareto": 0.5}[scale]
    return np.linalg.svd(centred, compute_uv=False)[: len(X) - 1] ** 2 / (len(X) - 1)


def assert_matches_svd(X, scale):
    before = X.copy()
    model = pca_core.fit(X, scale=scale)
    expected = compute_svd_variances(X, scale)
    is_significant = expected > 1e-16 * expected[0]
    assert_allclose(model.explained_variance[is_significant], expected[is_significant], rtol=1e-6)
    assert (model.explained_variance[~is_significant] < 2e-16 * expected[0]).all()
    assert (np.diff(model.explained_variance) <= 0).all()
    assert_allclose(model.components @ model.components.T, np.eye(len(expected)), atol=1e-9)
    assert_array_equal(X, before)


def build_ill_conditioned_matrices():
    rng = np.random.default_rng(1)
    noise = rng.standard_normal((5000, 6))
    start = 1.7e9 + rng.uniform(0, 3e7, 5000)
    parts = rng.uniform(0, 1e5, (5000, 4))
    wide = rng.standard_normal((30, 400))
    return {
        "timestamps": 1.7e9 + noise * [5, 4, 3, 2, 1, 0.5],
        "map coordinates": noise + np.array([5e6, 4e5, 0, 0, 0, 0]),
        "mixed units": noise @ rng.standard_normal((6, 6)) * [1e5, 1e3, 1, 1e-2, 1e-3, 1e-5],
        "start and end": np.column_stack([start, start + rng.uniform(0, 9, 5000), noise[:, 0]]),
        "parts and total": np.column_stack([parts, parts.sum(axis=1).round(2)]),
        "float32": (noise + 1e4).astype(np.float32),
        "integers": rng.integers(2**40, 2**40 + 100, (3000, 5)),
        "bytes": rng.integers(0, 256, (3000, 5), dtype=np.uint8),
        "column order": np.asfortranarray(noise + 1e8),
        "strided": (noise + 1e8)[::-2, ::2],
        "repeated column": noise[:, [0, 1, 1, 2]],
        "constant columns": np.column_stack([np.full(5000, 0.1), noise, np.zeros(5000)]),
        "one-hot": np.eye(5)[rng.integers(5, size=500)],
        "wide": wide + 1e6,
        "wide, mixed units": wide * np.where(np.arange(400) < 3, 1e7, 1),
        "wide, repeated rows": wide[[0, 1, 2, 0, 1, 2, 3]],
        "wide, one varying column": np.column_stack([wide[:, 0], np.ones((30, 50))]),
        "square": rng.standard_normal((60, 60)),
        "two rows": wide[:2],
        "one column": noise[:, :1],
    }


ILL_CONDITIONED = build_ill_conditioned_matrices()


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("name", ILL_CONDITIONED)
def test_variances_match_a_full_svd(name, scale):
    assert_matches_svd(ILL_CONDITIONED[name], scale)


@st.composite
def generate_matrices(draw, decades=3):
    """A table of any shape and rank, with a spectrum and units that each span up to `decades`."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, p = draw(st.integers(3, 60)), draw(st.integers(1, 40))
    rank = draw(st.integers(1, 40))
    strengths = np.logspace(0, -draw(st.integers(0, decades)), rank)
    units = 10.0 ** rng.uniform(0, draw(st.integers(0, decades)), p)
    return rng.standard_normal((n, rank)) * strengths @ rng.standard_normal((rank, p)) * units


@given(generate_matrices(decades=10), st.sampled_from(SCALES), st.sampled_from([0, 1e3, 1e9]))
def test_any_spectrum_matches_a_full_svd(X, scale, offset):
    assert_matches_svd(X + offset, scale)


@given(generate_matrices(), st.sampled_from(SCALES))
def test_scores_are_uncorrelated_with_the_stated_variances(X, scale):
    model = pca_core.fit(X, scale=scale)
    covariance = np.atleast_2d(np.cov(model.transform(X).T))
    assert_allclose(covariance, np.diag(model.explained_variance), atol=1e-9 * model.total_variance)


@given(generate_matrices(), st.sampled_from(SCALES), st.integers(0, 40))
def test_reconstruction_error_equals_the_discarded_variance(X, scale, k):
    model = pca_core.fit(X, scale=scale)
    k = min(k, model.n_components)
    residual = (X - model.inverse_transform(model.transform(X, k))) / model.scale
    discarded_variance = model.explained_variance[k:].sum()
    assert (residual**2).sum() / (len(X) - 1) == pytest.approx(
        discarded_variance, abs=1e-9 * model.total_variance
    )


@given(generate_matrices(), st.sampled_from(SCALES))
def test_fit_is_invariant_to_row_order_and_shift(X, scale):
    model = pca_core.fit(X, scale=scale)
    shifted = pca_core.fit(np.random.default_rng(0).permutation(X) + 100, scale=scale)
    assert_allclose(shifted.explained_variance, model.explained_variance, atol=1e-8 * model.total_variance)
    assert_allclose(shifted.components[0], model.components[0], atol=1e-6)


@given(generate_matrices())
def test_the_largest_entry_of_a_component_is_positive(X):
    components = pca_core.fit(X).components
    assert_allclose(components.max(axis=1), np.abs(components).max(axis=1))


def test_among_equal_entries_the_first_is_positive():
    model = pca_core.fit([[1, 9], [2, 5], [4, 4], [7, 1]], scale="standard")
    assert_allclose(model.components, np.array([[1, -1], [1, 1]]) / np.sqrt(2))


def test_the_sklearn_convention_matches_its_pipeline():
    X = ILL_CONDITIONED["mixed units"]
    standardised = StandardScaler().fit_transform(X)
    reference = PCA(svd_solver="full").fit(standardised)
    model = pca_core.fit(X, scale="standard", convention="sklearn")
    assert_allclose(model.explained_variance, reference.explained_variance_)
    assert_allclose(model.transform(X), reference.transform(standardised), atol=1e-8)


def test_truncation_preserves_variance_ratios():
    X = ILL_CONDITIONED["wide"]
    truncated = pca_core.fit(X, n_components=3)
    assert_allclose(truncated.explained_variance_ratio, pca_core.fit(X).explained_variance_ratio[:3])


def test_a_constant_column_has_scale_one():
    assert_array_equal(pca_core.fit(ILL_CONDITIONED["constant columns"], scale="standard").scale[[0, -1]], 1)


@pytest.mark.parametrize(("unit", "cause"), [(1e300, "large"), (1e-160, "small"), (1e-170, "small")])
def test_a_column_whose_squares_are_not_representable_is_named(unit, cause):
    X = np.random.default_rng(0).standard_normal((30, 3)) * [1, unit, 1]
    with pytest.raises(ValueError, match=f"column 1 are too {cause} to square"):
        pca_core.fit(X, scale="standard")


def test_a_tiny_column_adds_nothing_without_scaling():
    X = np.random.default_rng(0).standard_normal((30, 3))
    assert_allclose(
        pca_core.fit(X * [1, 1, 1e-170]).singular_values[:2], pca_core.fit(X[:, :2]).singular_values
    )


def test_model_is_immutable():
    model = pca_core.fit(ILL_CONDITIONED["square"])
    with pytest.raises(ValueError, match="read-only"):
        model.components[0, 0] = 1
    with pytest.raises(AttributeError):
        model.mean = 0


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        ([[1, np.nan], [2, 3], [4, 5]], {}, "NaN in column 1"),
        ([[np.inf, 1, 2], [2, 3, 4]], {}, "infinity in column 0"),
        ([[1e200, 1], [-1e200, 3], [0, 5]], {}, "too large"),
        ([[1, 2]], {}, "two rows"),
        ([[0.1, 2]] * 7, {}, "no variance"),
        ([1, 2, 3], {}, "shape"),
        ([[1j, 2], [3, 4]], {}, "complex"),
        (np.eye(3), {"scale": "unit"}, "scale must be one of"),
        (np.eye(3), {"convention": "spss"}, "convention must be one of"),
        (np.eye(3), {"n_components": 3}, "from 1 to 2"),
    ],
)
def test_invalid_input_raises_a_specific_error(X, options, message):
    with pytest.raises(ValueError, match=message):
        pca_core.fit(X, **options)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("collinear", [False, True])
def test_a_tall_fit_does_not_copy_its_input(dtype, collinear):
    X = np.random.default_rng(0).standard_normal((400_000, 20), dtype=dtype)
    if collinear:
        X[:, 0] = X[:, 1]
    tracemalloc.start()
    pca_core.fit(X, scale="standard")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.1 * X.nbytes


def test_lanczos_matches_a_full_svd():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((900, 3)) @ rng.standard_normal((3, 800)) + rng.standard_normal((900, 800))
    X -= X.mean(axis=0)
    values, components = solve_lanczos(X, 5)
    _, expected, axes = np.linalg.svd(X, full_matrices=False)
    assert_allclose(values, expected[:5], rtol=1e-9)
    assert_allclose(np.abs(components @ axes[:5].T), np.eye(5), atol=1e-4)


@pytest.mark.parametrize("rank", [2, 400])
def test_iterative_fit_matches_a_full_svd(monkeypatch, rank):
    monkeypatch.setattr(fitting, "ITERATIVE_MIN_SIDE", 100)
    rng = np.random.default_rng(0)
    X = rng.standard_normal((500, rank)) * 0.9 ** np.arange(rank) @ rng.standard_normal((rank, 400))
    expected = compute_svd_variances(X, "standard")
    model = pca_core.fit(X, scale="standard", n_components=6)
    assert_allclose(model.explained_variance_ratio, expected[:6] / expected.sum(), rtol=1e-6, atol=1e-20)
    assert_allclose(model.components @ model.components.T, np.eye(6), atol=1e-9)


@pytest.mark.parametrize("build_frame", [pd.DataFrame, pl.DataFrame])
def test_transform_validates_column_names(build_frame):
    columns = {"a": [1.0, 2, 4], "b": [9.0, 5, 6], "c": [0.0, 3, 1]}
    frame = build_frame(columns)
    model = pca_core.fit(frame).flip_signs([0])
    assert model.feature_names == ("a", "b", "c")
    assert_allclose(model.transform(frame), model.transform(frame.to_numpy()))
    with pytest.raises(ValueError, match="not in the fitted order"):
        model.transform(frame[["b", "a", "c"]])
    with pytest.raises(ValueError, match="missing 'c'; unexpected 'd'"):
        model.transform(build_frame(dict(zip("abd", columns.values(), strict=True))))
    assert pca_core.fit(frame.to_numpy()).transform(frame[["b", "a", "c"]]).shape == (3, 2)
