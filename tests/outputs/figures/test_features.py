"""Pairplots, matrix heatmaps and the missing-value map against an independent computation."""

import numpy as np
import pytest

from pca_lens import get_figure
from tests.outputs.reference import SITES, analyse_plots, assert_close, assert_table_close, make_plots
from tests.outputs.traces import build_chart, get_heatmap, get_points


def get_panel(figure, x_axis, y_axis):
    return [trace for trace in figure.data if (trace.xaxis, trace.yaxis) == (x_axis, y_axis)]


def assert_panels_show(figure, data):
    """Check the three scatter panels of a pairplot of `data` (n, 3)."""
    for axes, columns in {("x", "y2"): [0, 1], ("x", "y3"): [0, 2], ("x2", "y3"): [1, 2]}.items():
        assert_close(get_points(get_panel(figure, *axes)), data.iloc[:, columns])


def find_strongest_pair(matrix):
    """Return the names and the value of the largest absolute entry above the diagonal."""
    entries = matrix.where(np.triu(np.ones(matrix.shape, dtype=bool), 1)).stack()
    names = entries.abs().idxmax()
    return *names, entries[names]


def test_pairplot_panels_titles_and_histograms(default_case):
    names = ("mass", "length", "heat")
    chart = build_chart(default_case.study, "pairplot", features=names, colour="site")
    figure, data = chart.figure, default_case.frame[list(names)]
    assert_panels_show(figure, data)
    assert tuple(figure.layout[axis].title.text for axis in ("xaxis", "xaxis2", "xaxis3")) == names
    assert "“{}” and “{}”, {:.3g}".format(*find_strongest_pair(data.corr())) in chart.caption

    edges = np.histogram_bin_edges(data["length"], 10)
    for site, bars in zip(SITES, get_panel(figure, "x2", "y5"), strict=True):
        assert_close(bars.x, (edges[1:] + edges[:-1]) / 2)
        assert_close(bars.y, np.histogram(data["length"][default_case.frame["site"] == site], edges)[0])


def test_score_pairplot_with_common_axes(case):
    figure = get_figure(case.study, "score_pairplot", n_components=3, common_axes=True)
    scores = case.reference.scores.iloc[:, :3]
    assert_panels_show(figure, scores)
    assert figure.layout.xaxis3.title.text == f"PC3 ({case.reference.ratios['PC3']:.1%})"
    ((lower, upper),) = {tuple(figure.layout[axis].range) for axis in ("xaxis", "xaxis2", "yaxis3")}
    assert lower < scores.min(axis=None) < scores.max(axis=None) < upper


@pytest.mark.parametrize(("name", "method"), [("correlation_heatmap", "corr"), ("covariance_heatmap", "cov")])
def test_matrix_heatmap(default_case, name, method):
    chart = build_chart(default_case.study, name)
    heatmap, trace = get_heatmap(chart.figure), chart.figure.data[0]
    expected = getattr(default_case.reference.data, method)().loc[heatmap.index, heatmap.index]
    assert_table_close(heatmap, expected)
    assert_close(trace.text, expected, atol=0.005)
    assert_close([-trace.zmin, trace.zmax], [expected.abs().max(axis=None)] * 2)
    assert "“{}” and “{}”, {:.3g}".format(*find_strongest_pair(expected)) in chart.caption


def test_missing_values_include_the_dropped_rows():
    frame = make_plots()
    frame.loc[[2, 30], "width"] = frame.loc[[30, 31, 59], "heat"] = np.nan
    chart = build_chart(analyse_plots(frame, missing="drop"), "missing_values")
    heatmap = get_heatmap(chart.figure.update_xaxes(ticktext=list(range(60))))
    assert list(heatmap.index) == ["width (2)", "heat (3)"]
    assert_close(heatmap, frame[["width", "heat"]].isna().T)
    assert "5 in all, in 2 of 6 features" in chart.caption
