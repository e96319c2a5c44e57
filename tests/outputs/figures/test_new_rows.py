"""Rows that had no part in the fit, in the score plot and the T²-Q plot."""

import numpy as np

from pca_lens.analysis.new_rows import read_new_rows
from pca_lens.outputs.spec import DrawingContext
from pca_lens.reading import Source
from tests.outputs.reference import FEATURES, assert_close
from tests.outputs.traces import build_chart, get_coordinates, get_trace
from tests.samples import convert_to_bytes, make_measurements

NEW_DATA = make_measurements(5, 6, seed=3)[FEATURES].set_axis(["ash", "birch", "cedar", "elm", "fir"])
NEW_DATA.loc["birch", "mass"] = np.nan


def build_context(case):
    source = Source.of("new.csv", convert_to_bytes(NEW_DATA.to_csv(index_label="name")))
    return DrawingContext(new_rows=read_new_rows(case.study, source))


def scale_new_data(reference):
    return (NEW_DATA.dropna() - reference.data.mean()) / reference.divisors


def test_score_plot_projects_the_complete_new_rows_under_their_names(case):
    figure = build_chart(case.study, "scores", x=3, y=2, context=build_context(case)).figure
    trace, expected = (
        get_trace(figure, "new rows"),
        scale_new_data(case.reference) @ case.reference.eigenvectors,
    )
    assert_close(get_coordinates(trace), expected[["PC3", "PC2"]])
    assert list(trace.hovertext) == ["ash", "cedar", "elm", "fir"]


def test_outlier_plot_adds_their_distances(case):
    figure = build_chart(
        case.study, "outliers", n_components=2, classical=True, context=build_context(case)
    ).figure
    scores = scale_new_data(case.reference) @ case.reference.eigenvectors
    t2 = (scores**2 / case.reference.scores.var()).iloc[:, :2].sum(axis=1)
    q = (scores**2).iloc[:, 2:].sum(axis=1)
    assert_close(get_coordinates(get_trace(figure, "new rows")).T, [t2, q])
