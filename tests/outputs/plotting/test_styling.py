"""A FigureStyle's effect on the figure, and its way through the project."""

import numpy as np
import pytest

from pca_lens import get_figure
from pca_lens.export.project_file import decode_project, encode_project
from pca_lens.notes import Problem
from pca_lens.outputs.plotting.figure_style import FigureStyle
from pca_lens.outputs.plotting.style import PALETTE
from pca_lens.project import Project
from tests.outputs.traces import decode_image, get_coordinates, get_trace
from tests.samples import analyse_bundled


@pytest.fixture(scope="module")
def wine():
    return analyse_bundled("wine")


def test_group_style_reaches_points_centroid_and_ellipse_even_if_colours_are_swapped(wine):
    groups = {
        "class_0": {"colour": PALETTE[1], "marker": "star", "name": "Barolo"},
        "class_1": {"colour": PALETTE[0]},
        "class_2": {"hidden": True},
    }
    figure = get_figure(wine, "scores", outline="new", style={"groups": {"cultivar": groups}})
    first, second, third = ([trace for trace in figure.data if trace.legendgroup == code] for code in "012")
    assert [trace.marker.color or trace.line.color for trace in first] == [PALETTE[1]] * 3
    assert [trace.marker.color or trace.line.color for trace in second] == [PALETTE[0]] * 3
    assert (first[0].name, first[0].marker.symbol, first[1].marker.symbol) == ("Barolo", "star", "star")
    assert first[2].fillcolor == "rgba(217,98,11,0.08)"
    assert [trace.visible for trace in third] == [False] * 3


def test_group_colour_reaches_the_decision_regions(wine):
    style = {"groups": {"cultivar": {"class_1": {"colour": "#102030"}}}}
    pixels = decode_image(get_figure(wine, "decision_regions", style=style).layout.images[0].source)
    colours = {"#" + bytes(rgb).hex() for rgb in np.unique(pixels[..., :3].reshape(-1, 3), axis=0)}
    assert colours == {PALETTE[0], "#102030", PALETTE[2]}


def test_axis_style_belongs_to_its_component(wine):
    style = {"axes": {"PC2 (19.2%)": {"title": "Colour", "minimum": -1, "maximum": 2}}}
    axis = get_figure(wine, "scores", arrows=3, style=style).layout.yaxis
    assert (axis.title.text, axis.range) == ("Colour", (-1, 2))
    assert get_figure(wine, "scores", y=3, style=style).layout.yaxis.title.text == "PC3 (11.1%)"


def test_display_name_replaces_a_name_even_where_it_is_truncated(wine):
    style = {"names": {"od280/od315_of_diluted_wines": "OD ratio", "cultivar": "Cultivar"}}
    figure = get_figure(wine, "scores", arrows=8, style=style)
    assert ("OD ratio" in figure.data[-1].text, figure.layout.legend.title.text) == (True, "Cultivar")
    assert "OD ratio" in get_figure(wine, "clustered_heatmap", style=style).layout.yaxis.ticktext


def test_points_are_scaled_and_chosen_ones_labelled(wine):
    style = {"width_mm": 175, "point_scale": 2, "point_opacity": 0.3, "labelled_points": ["row 60"]}
    figure, default = get_figure(wine, "scores", style=style), get_figure(wine, "scores")
    marker = get_trace(figure, "class_0").marker
    assert (marker.size, marker.opacity) == (2 * get_trace(default, "class_0").marker.size, 0.3)
    assert figure.data[-1].text == ("row 60",)
    np.testing.assert_allclose(get_coordinates(figure.data[-1])[0], wine.scores(2)[59])


@pytest.mark.parametrize(
    "style",
    [
        {"width_mm": 0},
        {"font_pt": "large"},
        {"colour": "url(x)"},
        {"axes": {"x": {"minimum": 2, "maximum": 1}}},
        {"size": 3},
    ],
)
def test_invalid_style_is_a_problem(wine, style):
    with pytest.raises(Problem, match="Invalid value"):
        get_figure(wine, "scores", style=style)
    with pytest.raises(Problem, match="Invalid value"):
        Project().update({"scores.style": style})


def test_project_shares_groups_and_keeps_styles_in_its_file(wine):
    shared = {"groups": {"cultivar": {"class_0": {"colour": "#102030"}}}}
    project = Project().update({"scores.style": {"title": "Mine", "font_pt": 7}, "display.style": shared})
    assert (project.get_style("scores").title, project.get_style("outliers").title) == ("Mine", None)
    figure = get_figure(wine, "outliers", style=project.get_style("outliers"))
    assert get_trace(figure, "class_0").marker.color == "#102030"
    reopened = decode_project(encode_project(wine, project)).build_project(lambda _: wine)
    assert reopened.styles == project.styles
    assert project.update({"scores.style": None, "display.style": FigureStyle()}) == Project()
