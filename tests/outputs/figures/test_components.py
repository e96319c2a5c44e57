"""The figures of eigenvalues and loadings against an independent computation."""

import re

import numpy as np
import pytest
from PIL import ImageColor

from pca_lens import get_figure
from tests.outputs.reference import (
    FEATURES,
    ReferencePCA,
    assert_close,
    assert_table_close,
    compute_associations,
    find_leading_names,
    make_spectra,
)
from tests.outputs.traces import build_chart, get_arrow_tips, get_bars, get_coordinates, get_heatmap
from tests.samples import analyse_bundled, analyse_content

COMPONENTS = ["PC1", "PC2", "PC3"]


def test_scree_bars_and_cumulative_line(case):
    chart, percentages = build_chart(case.study, "scree", target=80), 100 * case.reference.ratios
    bars, line = chart.figure.data[:2]
    assert_close(get_coordinates(bars).T, [range(1, 7), percentages])
    assert_close(get_coordinates(line).T, [range(1, 7), percentages.cumsum()])
    assert f"first two components {percentages[:2].sum():.1f}%" in chart.caption
    assert line.yaxis == bars.yaxis


def test_scree_noise_line_is_the_95th_percentile_of_permuted_data(default_case):
    rng, values = np.random.default_rng(1), default_case.reference.data.to_numpy()
    draws = np.linalg.eigvalsh([np.corrcoef(rng.permuted(values, axis=0).T) for _ in range(2000)])[:, ::-1]
    line = get_figure(default_case.study, "scree", target=80).data[2]
    np.testing.assert_allclose(line.y, 100 * np.quantile(draws, 0.95, axis=0) / 6, rtol=0.03)


def test_scree_marks_each_retention_rule_after_its_last_component():
    layout = get_figure(analyse_bundled("wine"), "scree", target=90).layout
    marks = {"Kaiser": 3, "Broken stick": 2, "90%": 8}
    for rule, count in marks.items():
        (annotation,) = (each for each in layout.annotations if rule in each.text)
        assert (annotation.x, re.search(r"<b>(\d+)", annotation.text)[1]) == (count + 0.5, str(count))
    assert sorted(shape.x0 for shape in layout.shapes) == [2.5, 3.5, 8.5]


@pytest.mark.parametrize("quantity", ["eigenvectors", "loadings", "correlations", "cos2", "contributions"])
def test_loadings_as_bars_and_heatmap(case, quantity):
    expected = getattr(case.reference, quantity)[COMPONENTS]
    bars = build_chart(case.study, "loadings", quantity=quantity, n_components=3, as_heatmap=False)
    heatmap = get_figure(case.study, "loadings", quantity=quantity, n_components=3, as_heatmap=True)
    assert_table_close(get_bars(bars.figure), expected)
    assert_table_close(get_heatmap(heatmap), expected)
    limit = expected.abs().max(axis=None)
    assert_close(
        [heatmap.data[0].zmin, heatmap.data[0].zmax], [-limit * (expected < 0).any(axis=None), limit]
    )
    largest = expected["PC1"].abs().idxmax()
    assert f"“{largest}” leads PC1 with {expected['PC1'][largest]:.3g}" in bars.caption


def test_truncated_loadings_keep_the_largest_of_each_component(default_case):
    chart = build_chart(default_case.study, "loadings", quantity="loadings", n_components=2, max_features=3)
    bars, expected = get_bars(chart.figure), default_case.reference.loadings[["PC1", "PC2"]]
    assert len(bars) == 3
    assert set(expected.abs().idxmax()) <= set(bars.index)
    assert_table_close(bars, expected.loc[bars.index])


def test_loadings_of_spectra_are_curves_over_the_wavelengths():
    spectra = make_spectra()
    figure = get_figure(
        analyse_content(spectra, scale="none"), "loadings", quantity="loadings", n_components=2
    )
    expected = ReferencePCA(spectra, "none").loadings
    assert_close([trace.x for trace in figure.data], [range(400, 650, 10)] * 2)
    assert_close([trace.y for trace in figure.data], expected[["PC1", "PC2"]].T)


def test_correlation_circle(case):
    chart = build_chart(case.study, "correlation_circle", x=3, y=2, max_features=4)
    expected, tips = case.reference.correlations[["PC3", "PC2"]], get_arrow_tips(chart.figure)
    assert list(tips.index) == find_leading_names(expected, 4)
    assert_close(tips, expected.loc[tips.index])
    age = case.frame.set_index("name")["age"]
    assert_close(
        get_arrow_tips(chart.figure, "dash").loc["age"], case.reference.scores[["PC3", "PC2"]].corrwith(age)
    )
    np.testing.assert_allclose(np.linalg.norm(get_coordinates(chart.figure.data[0]), axis=1), 1)
    assert chart.figure.layout.xaxis.title.text == f"PC3 ({case.reference.ratios['PC3']:.1%})"


def test_rotated_loadings(case):
    chart, expected = (
        build_chart(case.study, "rotated_loadings", n_components=2),
        case.reference.rotate_two_loadings(),
    )
    heatmap = get_heatmap(chart.figure)
    assert_close(heatmap.loc[FEATURES], expected, atol=2e-3 * expected.abs().max(axis=None))
    percentages = [float(re.search(r"([\d.]+)%", name)[1]) for name in heatmap.columns]
    assert_close(percentages, 100 * (expected**2).sum() / case.reference.eigenvalues.sum(), atol=0.1)
    assert heatmap.abs().idxmax(axis=1).is_monotonic_increasing
    assert f"{case.reference.ratios[:2].sum():.1%}" in chart.caption


def test_label_associations(case):
    chart = build_chart(case.study, "label_associations", n_components=3)
    expected = compute_associations(case.frame, case.reference.scores[COMPONENTS])
    assert_table_close(get_heatmap(chart.figure), expected)
    assert (chart.figure.data[0].zmin, chart.figure.data[0].zmax) == (0, 1)
    assert "“{}” with {}".format(*expected.stack().idxmax()) in chart.caption


def test_loading_intervals(default_case):
    chart, reference = (
        build_chart(default_case.study, "loading_intervals", n_components=2),
        default_case.reference,
    )
    assert_table_close(get_bars(chart.figure), reference.loadings[["PC1", "PC2"]])
    lower = np.column_stack([trace.x - trace.error_x.arrayminus for trace in chart.figure.data])
    upper = np.column_stack([trace.x + trace.error_x.array for trace in chart.figure.data])
    # The two bootstraps draw different resamples. 2.09 is the quantile of t with 59 / 3 degrees of freedom.
    expected_widths = 2 * 2.09 * reference.bootstrap(1)[1][:, :, 0].std(axis=0)
    np.testing.assert_allclose((upper - lower)[:, 0], expected_widths, rtol=0.12)
    assert f"{np.count_nonzero((lower < 0) & (upper > 0))} of these 6" in chart.caption
    assert np.isnan(lower[:, 1]).all()
    assert "No interval is given for PC2" in chart.caption


def test_reconstruction_error(case):
    chart, data = build_chart(case.study, "reconstruction_error", n_components=4), case.reference.data
    expected = [(data - case.reference.reconstruct_data(k)).var() / data.var() for k in range(1, 5)]
    assert_close(get_heatmap(chart.figure).loc[FEATURES].T, expected)
    assert f"“{expected[1].idxmax()}”" in chart.caption


def test_bars_and_heatmaps_show_negative_values_in_blue(default_case):
    trace = get_figure(default_case.study, "loadings", quantity="loadings", n_components=2).data[1]
    heatmap = get_figure(default_case.study, "correlation_heatmap").data[0]
    colours = [*trace.marker.color, heatmap.colorscale[0][1], heatmap.colorscale[-1][1]]
    is_blue = [blue > red for red, _, blue in map(ImageColor.getrgb, colours)]
    assert is_blue == [*(default_case.reference.loadings["PC2"] < 0), True, False]
