"""The score plot and its overlays against an independent computation."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial import ConvexHull

from pca_lens import get_figure
from tests.outputs.reference import SITES, ReferencePCA, assert_close, find_leading_names
from tests.outputs.traces import (
    build_chart,
    get_arrow_tips,
    get_coordinates,
    get_pixels_at,
    get_points,
    get_trace,
)
from tests.samples import analyse_content, make_measurements


def get_group_scores(case):
    return [
        scores.to_numpy()
        for _, scores in case.reference.scores[["PC1", "PC2"]].groupby(case.frame["site"].to_numpy())
    ]


def get_outlines(figure):
    """Return each group's outline (m, 2), in the order of SITES."""
    outlines = {trace.legendgroup: get_coordinates(trace) for trace in figure.data if trace.fill == "toself"}
    return [outlines[get_trace(figure, site).legendgroup] for site in SITES]


def test_points_axis_titles_and_title(case):
    figure, ratios = get_figure(case.study, "scores", x=3, y=2), case.reference.ratios
    assert_close(get_points(figure.data), case.reference.scores[["PC3", "PC2"]])
    assert figure.layout.xaxis.title.text == f"PC3 ({ratios['PC3']:.1%})"
    assert figure.layout.yaxis.title.text == f"PC2 ({ratios['PC2']:.1%})"
    assert f"{ratios['PC2'] + ratios['PC3']:.1%}" in figure.layout.title.text
    assert figure.layout.yaxis.scaleanchor == "x"


def test_three_dimensions(case):
    figure = get_figure(case.study, "scores", x=1, y=2, z=4)
    assert_close(get_points(figure.data, "xyz"), case.reference.scores[["PC1", "PC2", "PC4"]])
    assert figure.layout.scene.zaxis.title.text == f"PC4 ({case.reference.ratios['PC4']:.1%})"


def test_each_group_has_its_own_rows_hover_text_and_colour(default_case):
    figure = get_figure(default_case.study, "scores", colour="site")
    for site, expected in zip(SITES, get_group_scores(default_case), strict=True):
        trace, names = get_trace(figure, site), default_case.frame.query("site == @site")["name"]
        assert_close(get_coordinates(trace), expected)
        assert list(trace.hovertext) == [f"{name}<br>site: {site}" for name in names]
    assert len({get_trace(figure, site).marker.color for site in SITES}) == 3


def test_numeric_colour_and_marker_symbols(default_case):
    figure = get_figure(default_case.study, "scores", colour="age", marker="site")
    marker, frame = figure.data[0].marker, default_case.frame
    assert_close(marker.color, frame["age"])
    assert_close(
        [figure.layout.coloraxis.cmin, figure.layout.coloraxis.cmax], frame["age"].agg(["min", "max"])
    )
    assert list(marker.symbol) == [get_trace(figure, site).marker.symbol for site in frame["site"]]
    assert len(set(marker.symbol)) == 3


def test_each_text_is_at_its_row(default_case):
    figure = get_figure(default_case.study, "scores", text="(row names)")
    (trace,) = (trace for trace in figure.data if trace.text is not None)
    assert len(trace.text) > 10
    assert_close(get_coordinates(trace), default_case.reference.scores.loc[list(trace.text), ["PC1", "PC2"]])


@pytest.mark.parametrize("level", [0.5, 0.99])
@pytest.mark.parametrize("outline", ["new", "mean"])
def test_ellipses_lie_at_the_exact_mahalanobis_distance(default_case, outline, level):
    chart = build_chart(default_case.study, "scores", colour="site", outline=outline, level=level)
    for ellipse, scores in zip(get_outlines(chart.figure), get_group_scores(default_case), strict=True):
        n, offsets = len(scores), ellipse - scores.mean(axis=0)
        hotelling_quantile = 2 * (n - 1) / (n - 2) * stats.f.ppf(level, 2, n - 2)
        expected = hotelling_quantile * (1 + 1 / n if outline == "new" else 1 / n)
        np.testing.assert_allclose(
            (offsets @ np.linalg.inv(np.cov(scores.T)) * offsets).sum(axis=1), expected
        )
    assert f"{level:.0%}" in chart.caption


def test_hulls_and_centroids(default_case):
    figure = get_figure(default_case.study, "scores", colour="site", outline="hulls")
    centroids = {trace.legendgroup: get_coordinates(trace)[0] for trace in figure.data if len(trace.x) == 1}
    for site, hull, scores in zip(SITES, get_outlines(figure), get_group_scores(default_case), strict=True):
        assert_close(hull[0], hull[-1])
        assert_close(np.sort(hull[1:], axis=0), np.sort(scores[ConvexHull(scores).vertices], axis=0))
        assert_close(centroids[get_trace(figure, site).legendgroup], scores.mean(axis=0))


def test_arrows_are_the_leading_loadings_times_the_captioned_factor(case):
    chart = build_chart(case.study, "scores", x=2, y=3, arrows=4)
    factor = float(re.search(r"× (\d+(?:\.\d+)?)", chart.caption)[1])
    loadings, tips = case.reference.loadings[["PC2", "PC3"]], get_arrow_tips(chart.figure)
    assert list(tips.index) == find_leading_names(loadings, 4)
    assert_close(tips, factor * loadings.loc[tips.index])
    extent = case.reference.scores[["PC2", "PC3"]].abs().max().to_numpy()
    assert (tips.abs().max() / extent).max() == pytest.approx(0.9, abs=0.05)


def test_a_large_table_is_downsampled_over_a_density_image():
    data = make_measurements(12_000).drop(columns="site")
    data["mass"] = data["mass"] ** 4  # skewed, so that a mirrored image differs
    scores = ReferencePCA(data).scores[["PC1", "PC2"]]
    chart = build_chart(analyse_content(data), "scores")
    points, (image,) = get_points(chart.figure.data), chart.figure.layout.images
    assert_close(points, scores.loc[points.index])
    assert {*scores.idxmin(), *scores.idxmax()} <= set(points.index)
    assert f"all 12,000 rows, and the points are a sample of {len(points):,}" in chart.caption

    counts, *edges = np.histogram2d(scores["PC1"], scores["PC2"], 240)
    centres = pd.MultiIndex.from_product([(each[1:] + each[:-1]) / 2 for each in edges]).to_frame()
    opacity = get_pixels_at(image, centres)[:, 3]
    assert list(opacity > 0) == list(counts.ravel() > 0)
    assert stats.spearmanr(opacity, counts.ravel()).statistic > 0.999
