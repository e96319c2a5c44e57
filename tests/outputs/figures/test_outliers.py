"""The T²-Q plot and the contribution plot against an independent computation."""

import numpy as np
import pandas as pd
import pytest

from pca_lens import get_figure, get_findings, get_table
from tests.outputs.reference import FEATURES, analyse_plots, assert_close, fit_reference, make_plots
from tests.outputs.traces import build_chart, get_bars, get_coordinates, get_points


@pytest.mark.parametrize("level", [0.9, 0.95])
def test_distances_limits_names_and_counts(case, level):
    chart = build_chart(case.study, "outliers", n_components=3, level=level, classical=True)
    distances = pd.concat(case.reference.compute_distances(3), axis=1)
    limits = case.reference.compute_limits(3, level)
    assert_close(get_points(chart.figure.data), distances)
    vertical, horizontal = chart.figure.layout.shapes
    assert_close([[vertical.x0, horizontal.y0], [vertical.x1, horizontal.y1]], [limits, limits])

    ratios = (distances / list(limits)).max(axis=1)
    (names,) = (trace for trace in chart.figure.data if trace.text is not None)
    assert names.text[0] == ratios.idxmax()
    assert set(names.text) <= set(ratios[ratios > 1].nlargest(6).index)
    assert_close(get_coordinates(names), distances.loc[list(names.text)])
    assert f"{(ratios > 1).sum()} of 59 rows cross a {level:.0%} limit" in chart.caption
    assert f"about {59 * (1 - level**2):.1f}" in chart.caption


def test_all_components_leave_no_q_limit(default_case):
    figure = get_figure(default_case.study, "outliers", n_components=6, level=0.95)
    assert not get_points(figure.data)[1].any()
    assert len(figure.layout.shapes) == 1


def test_distance_contributions(case):
    chart, reference = (
        build_chart(case.study, "distance_contributions", row=10, n_components=2, classical=True),
        case.reference,
    )
    scores = reference.scores[["PC1", "PC2"]]
    t2 = (reference.eigenvectors[["PC1", "PC2"]] @ (scores / scores.std()).loc["plot 10"]) ** 2
    q = reference.compute_residuals(2).loc["plot 10"] ** 2
    assert_close(get_bars(chart.figure).loc[FEATURES], np.column_stack([t2, q]))
    totals = [distance["plot 10"] for distance in reference.compute_distances(2)]
    assert "T² of {:.4g} and Q of {:.4g}.".format(*totals) in chart.caption
    assert "“plot 10”" in chart.figure.layout.title.text


def analyse_with_two_outliers():
    """Plot 18 is extreme along PC1, and plot 31 has a wrong mass."""
    frame = make_plots()
    deviations = frame[FEATURES].std()
    frame.loc[17, FEATURES] -= 12 * deviations * fit_reference(frame).loadings["PC1"]
    frame.loc[30, "mass"] -= 6 * deviations["mass"]
    return analyse_plots(frame)


def test_chart_table_and_findings_name_the_same_rows():
    study = analyse_with_two_outliers()
    figure, table = get_figure(study, "outliers"), get_table(study, "outliers")
    assert_close(get_points(figure.data), table[["robust_t2", "robust_q"]])
    vertical, horizontal = figure.layout.shapes
    is_beyond = (table["robust_t2"] > vertical.x0) | (table["robust_q"] > horizontal.y0)
    assert list(table.index[is_beyond]) == list(table.index[table["is_outlier"]]) == ["plot 18", "plot 31"]
    [text] = [finding.text for finding in get_findings(study) if finding.kind == "outliers"]
    assert text.startswith("2 rows")
    assert "“plot 18”" in text
    assert "“plot 31”" in text


def test_the_caption_names_the_contributions_to_the_more_unusual_distance():
    study = analyse_with_two_outliers()
    chart = build_chart(study, "distance_contributions", row=31)
    assert "“mass” adds most to Q" in chart.caption
    expected = get_table(study, "outliers").loc["plot 31", ["robust_t2", "robust_q"]]
    assert_close(get_bars(chart.figure).sum(), expected.astype(float))
    assert "adds most to T²" in build_chart(study, "distance_contributions", row=18).caption


def test_a_level_close_to_1_is_not_captioned_as_100_percent(default_case):
    assert "99.9% confidence" in build_chart(default_case.study, "outliers", level=0.999).caption
