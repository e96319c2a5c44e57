"""Default views, and how figures adapt to their size."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pca_lens import get_figure, get_table
from pca_lens.outputs.figures.correlation_heatmap import CorrelationHeatmap
from pca_lens.outputs.figures.scores import ScorePlot
from pca_lens.outputs.plotting.rendering import render_for_screen
from tests.outputs.traces import get_arrow_tips, get_coordinates, get_heatmap, get_points
from tests.samples import analyse_bundled


@pytest.mark.parametrize("dataset", ["iris", "wine", "breast-cancer", "digits"])
@pytest.mark.parametrize("style", [None, {"width_mm": 85}], ids=["screen", "print"])
def test_biplot_shows_both_components_and_names_arrows_in_their_quadrants(dataset, style):
    study = analyse_bundled(dataset)
    figure = get_figure(study, "scores", arrows=8, style=style)
    tips, texts = get_arrow_tips(figure), figure.data[-1]
    assert {*get_table(study, "loadings", n_components=2).abs().idxmax()} <= {*tips.index}
    names = [text.replace("_<br>", "_").replace("<br>", " ") for text in texts.text]
    anchors = pd.DataFrame(get_coordinates(texts), names).loc[tips.index]
    np.testing.assert_array_equal(np.sign(anchors), np.sign(tips))
    assert "warnings" not in figure.layout.meta


def test_each_of_a_few_rows_is_labelled():
    study = analyse_bundled("simulated-counts")
    assert {*get_figure(study, "scores", style={}).data[-1].text} == {*study.matrix.get_row_names()}


def test_score_plot_is_no_wider_than_its_points_need():
    study = analyse_bundled("wine")
    layout = render_for_screen(ScorePlot().build(study)).layout
    margin, spans = layout["margin"], np.ptp(study.scores(2), axis=0)
    width, height = (
        layout["meta"]["maxWidth"] - margin["l"] - margin["r"],
        layout["height"] - margin["t"] - margin["b"],
    )
    assert width / height == pytest.approx(spans[0] / spans[1], rel=0.02)


def test_names_are_thinned_out_only_where_they_would_overlap():
    chart = CorrelationHeatmap().build(analyse_bundled("breast-cancer"))
    narrow, wide = (render_for_screen(chart, width=width).layout for width in (450, 900))
    assert [len(layout[axis]["ticktext"]) for layout in (narrow, wide) for axis in ("xaxis", "yaxis")] == [
        15,
        30,
        30,
        30,
    ]
    assert narrow["meta"]["warnings"] == ["An axis has room for only one name in 2."]


def test_covariances_of_many_magnitudes_get_a_labelled_logarithmic_scale():
    study = analyse_bundled("breast-cancer")
    figure = get_figure(study, "covariance_heatmap")
    trace, names = figure.data[0], get_heatmap(figure).index
    expected = pd.DataFrame(study.matrix.values, columns=study.features).cov().loc[names, names].to_numpy()
    np.testing.assert_allclose(trace.customdata, expected)
    assert np.mean(np.abs(trace.z) > 0.1 * trace.zmax) > 0.5 > 0.02 > np.mean(expected > 0.1 * expected.max())
    order = np.argsort(expected, axis=None)
    ticks = [float(text.replace(",", "")) for text in trace.colorbar.ticktext]
    assert ticks[-2] == 100
    assert np.interp(100, expected.ravel()[order], trace.z.ravel()[order]) == pytest.approx(
        trace.colorbar.tickvals[-2], abs=0.01
    )


def test_pairplot_jitters_discrete_values_within_their_cell():
    study, features = analyse_bundled("digits"), ("pixel_3_5", "pixel_4_2")
    points = get_points(get_figure(study, "pairplot", features=features).data)
    assert not points.duplicated().any()
    np.testing.assert_array_equal(
        points.round(), study.matrix.values[:, [*map(study.features.index, features)]]
    )


def test_ellipsoids_lie_at_the_exact_mahalanobis_distance_and_hulls_enclose_their_rows():
    study = analyse_bundled("iris")
    scores = study.scores(3)[:50]
    ellipsoid, hull = (
        next(
            trace
            for trace in get_figure(study, "scores", z=3, outline=outline).data
            if trace.type == "mesh3d"
        )
        for outline in ("new", "hulls")
    )
    offsets = get_coordinates(ellipsoid, "xyz") - scores.mean(axis=0)
    expected = 3 * 49 / 47 * stats.f.ppf(0.95, 3, 47) * (1 + 1 / 50)
    np.testing.assert_allclose((offsets @ np.linalg.inv(np.cov(scores.T)) * offsets).sum(axis=1), expected)
    directions = np.random.default_rng(0).normal(size=(3, 200))
    corners = get_coordinates(hull, "xyz")[np.unique([hull.i, hull.j, hull.k])]
    np.testing.assert_allclose((corners @ directions).max(axis=0), (scores @ directions).max(axis=0))


def test_reconstruction_figures_against_a_truncated_svd():
    study = analyse_bundled("iris", scale="none")
    values, mean = study.matrix.values, study.matrix.values.mean(axis=0)
    left, singular_values, right = np.linalg.svd(values - mean, full_matrices=False)
    expected = np.array([mean + left[:, :k] * singular_values[:k] @ right[:k] for k in range(5)])
    row_errors, mean_errors = get_figure(study, "reconstruction_error_curve", row=7).data
    np.testing.assert_allclose(row_errors.y, ((expected - values) ** 2)[:, 6].mean(axis=1), atol=1e-12)
    np.testing.assert_allclose(mean_errors.y, ((expected - values) ** 2).mean(axis=(1, 2)), atol=1e-12)
    np.testing.assert_allclose(
        get_figure(study, "reconstructed_row", row=7, n_components=1).data[1].y, expected[1, 6]
    )
