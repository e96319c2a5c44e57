"""The figures that show the data before and after the steps."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_lens import analyse, get_figure
from tests.samples import make_measurements

FRAME = make_measurements(30, 6)
VALUES = FRAME.drop(columns="site")


def get_bar_heights(figure):
    return pd.concat([pd.Series(trace.y, trace.x) for trace in figure.data]).sort_index()


def test_the_distribution_has_the_histograms_before_and_after():
    figure = get_figure(analyse(FRAME, steps=["log"]), "step_distribution")
    for trace, values in zip(figure.data, (VALUES, np.log(VALUES)), strict=True):
        counts, edges = np.histogram(values, 40)
        assert_allclose(trace.y, 100 * counts / values.size)
        assert_allclose(trace.x, (edges[1:] + edges[:-1]) / 2)


def test_library_sizes_are_the_totals_before_normalisation():
    figure = get_figure(analyse(FRAME, steps=["total"]), "library_sizes")
    assert_allclose(get_bar_heights(figure), VALUES.sum(axis=1))
    assert {trace.name: set(FRAME.site[trace.x]) for trace in figure.data} == {
        site: {site} for site in set(FRAME.site)
    }


def test_of_many_rows_the_extreme_totals_are_drawn():
    values = make_measurements(1000).drop(columns="site")
    totals = values.sum(axis=1)
    expected = totals[(totals - totals.median()).abs().nlargest(300).index].sort_index()
    assert_allclose(get_bar_heights(get_figure(analyse(values), "library_sizes")), expected)


def test_missing_values_are_counted_before_imputation():
    is_missing = np.random.default_rng(0).random(VALUES.shape) < 0.15
    figure = get_figure(analyse(VALUES.mask(is_missing), missing="mean", steps=["log"]), "missing_by_sample")
    assert_allclose(get_bar_heights(figure), is_missing.sum(axis=1))


@pytest.mark.parametrize("steps", [[], ["snv"]])
def test_spectra_are_drawn_over_their_wavelengths(steps):
    wavelengths = np.arange(900, 950, 2)
    spectra = np.random.default_rng(0).normal(size=(10, 25)).cumsum(axis=1)
    study = analyse(pd.DataFrame(spectra, columns=[f"{value} nm" for value in wavelengths]), steps=steps)
    standardised = (spectra - spectra.mean(axis=1)[:, None]) / spectra.std(axis=1, ddof=1)[:, None]
    traces = get_figure(study, "spectra").data
    assert_allclose([trace.y for trace in traces], np.vstack([spectra, standardised]) if steps else spectra)
    assert_allclose([trace.x for trace in traces], np.tile(wavelengths, (len(traces), 1)))


def test_a_wavelength_range_keeps_its_positions():
    spectra = pd.DataFrame(np.random.default_rng(0).random((10, 25)), columns=map(str, range(900, 950, 2)))
    figure = get_figure(analyse(spectra, steps=["wavelength_range:minimum=920,maximum=930"]), "spectra")
    assert_allclose(figure.data[-1].x, np.arange(920, 931, 2))
