"""Each field's step against its definition, a library or a simulation with a known answer."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal, stats
from sklearn.preprocessing import minmax_scale, robust_scale

from data.simulate import simulate_spectra
from pca_lens import analyse
from pca_lens.analysis.new_rows import read_new_rows
from pca_lens.notes import Problem
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.steps import parse_step
from pca_lens.reading import Source
from tests.samples import compute_correlation_eigenvalues, get_note_text, make_measurements

SPECTRA = simulate_spectra(row_count=12).iloc[:, 3:]
MEASUREMENTS = make_measurements()
DEPTHS = np.geomspace(0.25, 4, 9)


def fit_step(text, values):
    """Return the fitted step's state and the transformed `values`."""
    values = np.asarray(values, dtype=float)
    fitted_step, result = parse_step(text).fit_transform(
        NamedMatrix(values, tuple(map(str, range(values.shape[1]))))
    )
    return fitted_step.state, result.values


def test_size_factors_are_medians_of_ratios_to_geometric_means():
    rng = np.random.default_rng(0)
    counts = rng.poisson(np.outer(DEPTHS, rng.lognormal(4, 2, 400)))
    positive = counts[:, counts.all(axis=0)]
    expected = np.exp(np.median(np.log(positive / stats.gmean(positive)), axis=1))
    state, normalised = fit_step("size_factors", counts)
    np.testing.assert_allclose(state["factor_range"], [expected.min(), expected.max()])
    np.testing.assert_allclose(normalised, counts / expected[:, None])


def test_size_factors_recover_depth_when_every_gene_has_a_zero():
    rng = np.random.default_rng(0)
    counts = rng.poisson(np.outer(DEPTHS, rng.lognormal(1, 2, 2000))) * (rng.random((9, 2000)) > 0.3)
    counts[np.arange(2000) % 9, np.arange(2000)] = 0
    factors = counts.sum(axis=1) / fit_step("size_factors", counts)[1].sum(axis=1)
    np.testing.assert_allclose(factors, DEPTHS, rtol=0.12)


def test_vst_recovers_the_dispersion_and_equalises_the_variance():
    rng = np.random.default_rng(0)
    means = np.geomspace(6, 20_000, 3000)
    state, stabilised = fit_step("vst", rng.poisson(rng.gamma(20, means / 20, (12, 3000))))
    assert (state["quadratic"], state["linear"]) == pytest.approx((0.05, 1), rel=0.1)
    variances = stabilised.var(axis=0).reshape(6, -1).mean(axis=1)
    assert variances.max() < 1.2 * variances.min()
    np.testing.assert_allclose(stabilised.mean(axis=0)[-100:], np.log2(means[-100:]), atol=0.4)


def test_clr_replaces_zeros_multiplicatively_and_drops_absent_parts():
    _, actual = fit_step("clr", [[10, 40, 50, 0], [0, 30, 70, 0], [40, 40, 120, 0]])
    closed = np.array([[0.1, 0.4, 0.5], [0.065, 0.3 * 0.935, 0.7 * 0.935], [0.2, 0.2, 0.6]])
    np.testing.assert_allclose(actual, np.log(closed / stats.gmean(closed, axis=1, keepdims=True)))


def test_clr_adds_a_pseudocount_to_every_value():
    _, actual = fit_step("clr:pseudocount=1", [[0, 1, 3], [8, 0, 2]])
    np.testing.assert_allclose(actual, np.log([[1 / 2, 1, 2], [3, 1 / 3, 1]]), atol=1e-12)


@settings(max_examples=25)
@given(
    seed=st.integers(0, 10**6), zero_fraction=st.floats(0, 0.95), text=st.sampled_from(["clr", "hellinger"])
)
def test_result_is_finite_and_independent_of_row_totals(seed, zero_fraction, text):
    rng = np.random.default_rng(seed)
    values = rng.lognormal(size=(8, 30)) * (rng.random((8, 30)) > zero_fraction) + np.eye(8, 30)
    _, expected = fit_step(text, values)
    assert np.isfinite(expected).all()
    np.testing.assert_allclose(fit_step(text, values * rng.lognormal(size=(8, 1)))[1], expected, atol=1e-9)


def test_a_missing_value_does_not_bias_its_rows_total():
    profile = np.array([60.0, 25, 10, 5])
    values = np.outer(DEPTHS, profile)
    values[0, 0] = values[3, 1] = values[8, 0] = np.nan
    expected = np.where(np.isnan(values), np.nan, profile * DEPTHS.mean())
    np.testing.assert_allclose(fit_step("total", values)[1], expected, rtol=1e-6)


def test_hellinger_keeps_an_empty_site():
    np.testing.assert_allclose(fit_step("hellinger", [[9, 16, 0], [0, 0, 0]])[1], [[0.6, 0.8, 0], [0, 0, 0]])


def test_msc_maps_a_new_spectrum_onto_the_training_mean():
    study = analyse(SPECTRA, steps=["msc"])
    scattered = np.array([1.7 * SPECTRA.mean() + 0.3])
    actual = study.matrix.pipeline.transform(study.matrix.raw.with_values(scattered))
    np.testing.assert_allclose(actual[0], SPECTRA.mean())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("savgol:window_length=9,polyorder=3,derivative=1", signal.savgol_filter(SPECTRA, 9, 3, deriv=1)),
        ("detrend:polyorder=1", signal.detrend(SPECTRA)),
        ("wavelength_range:minimum=1500,maximum=1200", SPECTRA.loc[:, "1200":"1500"]),
        ("robust_scale", robust_scale(SPECTRA)),
        ("range_scale", minmax_scale(SPECTRA)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_step_matches_a_library(text, expected):
    np.testing.assert_allclose(analyse(SPECTRA, steps=[text]).matrix.values, expected, atol=1e-10)


@pytest.mark.parametrize("text", ["robust_scale", "range_scale"])
def test_scaling_step_is_not_silently_undone(text):
    study = analyse(MEASUREMENTS, steps=[text])
    np.testing.assert_allclose(study.model.total_variance, study.matrix.values.var(axis=0, ddof=1).sum())
    assert "overrides the scaling step" in get_note_text(
        analyse(MEASUREMENTS, steps=[text], scale="standard")
    )


def test_batch_removal_leaves_the_within_batch_residuals():
    data = MEASUREMENTS.assign(site_constant=MEASUREMENTS.site.map({"north": 0.1, "south": 0.7, "east": 1.3}))
    residuals = MEASUREMENTS.iloc[:, :4] - MEASUREMENTS.groupby("site").transform("mean")
    study = analyse(data, steps=["remove_batch:label=site"])
    np.testing.assert_allclose(study.model.explained_variance, compute_correlation_eigenvalues(residuals))


def test_new_row_from_an_unseen_batch_is_rejected_by_name():
    study = analyse(MEASUREMENTS, steps=["remove_batch:label=site"])
    rows = read_new_rows(study, Source.from_data(MEASUREMENTS[1:4].replace("east", "west")))
    np.testing.assert_allclose(rows.values, study.matrix.values[[1, 3]])
    assert "no batch “west”" in rows.rejections[0]


@pytest.mark.parametrize("missing", [None, "drop", "pca"])
def test_zeros_that_become_missing_are_imputed(missing):
    data = MEASUREMENTS.assign(mass=MEASUREMENTS.mass.mask(MEASUREMENTS.index < 2, 0))
    study = analyse(data, steps=["zero_as_missing", "log"], missing=missing, missing_codes=[])
    assert study.n_rows == 40
    np.testing.assert_allclose(study.matrix.values[:2, 3], np.log(data.mass[2:]).mean(), rtol=0.2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("savgol:window_length=4", "odd"),
        ("savgol:window_length=999", "at most the 141"),
        ("savgol:derivative=3", "derivative ≤ polyorder"),
        ("wavelength_range:maximum=900", "from 1100 to 2500"),
        ("remove_batch", "Choose"),
        ("remove_batch:label=1100", "not a categorical label"),
        ("clr:pseudocount=-1", "pseudocount"),
    ],
)
def test_invalid_parameters_are_named(text, message):
    with pytest.raises(Problem, match=message):
        analyse(SPECTRA, steps=[text])


@pytest.mark.parametrize("text", ["size_factors", "vst", "hellinger", "clr"])
def test_negative_values_are_refused(text):
    with pytest.raises(Problem, match="“mass” holds a negative"):
        analyse(MEASUREMENTS.assign(mass=-MEASUREMENTS.mass), steps=[text])


def test_vst_trend_ignores_features_with_low_means():
    rng = np.random.default_rng(0)
    counts = rng.poisson(rng.gamma(20, np.geomspace(20, 2000, 200) / 20, (8, 200)))
    sparse = rng.poisson(rng.gamma(0.2, 2, (8, 200)))
    expected, actual = (fit_step("vst", values)[0] for values in (counts, np.hstack([counts, sparse])))
    assert actual == pytest.approx(expected)
