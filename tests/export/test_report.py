import base64
import html
import json
import re

import numpy as np
import pandas as pd
import pytest

from pca_lens import get_figure
from pca_lens.export.report import build_report
from pca_lens.project import Project
from tests.outputs.reference import analyse_plots, assert_close, fit_reference, make_plots
from tests.samples import analyse_content, make_markup_table, make_measurements

PLOTS = make_measurements(40, 6).rename(index="plot {}".format).rename_axis("name").reset_index()
FRAME = make_plots()
OPTIONS = {"scale": "pareto", "flip": (2,)}
REFERENCE = fit_reference(FRAME, **OPTIONS)
COMPONENTS = ["PC1", "PC2", "PC3"]


@pytest.fixture(scope="module")
def study():
    return analyse_plots(FRAME, **OPTIONS)


@pytest.fixture(scope="module")
def report(study):
    return build_report(study)


def parse_tables(report):
    """Return each table of the report by its heading, as a DataFrame of strings."""
    tables = {}
    for heading, body in re.findall(r"<h2>([^<]*)</h2>\s*<div[^>]*><table>(.*?)</table>", report, re.DOTALL):
        header, *rows = (re.findall(r"<t[hd]>(.*?)</t[hd]>", row) for row in body.split("<tr>")[1:])
        tables[html.unescape(heading)] = pd.DataFrame(rows, columns=header)
    return tables


def parse_figures(report):
    """Return the Plotly JSON of each figure of the report by its file name."""
    found = re.findall(r'data-name="table-([^"]*)">\s*<script type="application/json">(.*?)</script>', report)
    return {name: json.loads(content) for name, content in found}


def decode_array(value):
    return (
        np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"]) if isinstance(value, dict) else value
    )


def test_report_tables(report):
    tables = parse_tables(report)
    for actual, expected in (
        (tables["Eigenvalues"]["Eigenvalue"], REFERENCE.eigenvalues),
        (tables["Eigenvectors"][COMPONENTS], REFERENCE.eigenvectors[COMPONENTS]),
        (tables["Scores"][COMPONENTS], REFERENCE.scores[COMPONENTS]),
    ):
        np.testing.assert_allclose(actual.astype(float), expected, rtol=1e-5)
    assert list(tables["Scores"]["name"]) == list(FRAME["name"])


def get_outlier_limits(figure):
    t2_line, q_line = figure.layout.shapes
    return [t2_line.x0, q_line.y0]


def test_report_figures(report):
    figures = parse_figures(report)
    scores = {trace["name"]: decode_array(trace["y"]) for trace in figures["scores-PC1-PC2"]["data"]}
    assert_close(scores["north"], REFERENCE.scores["PC2"][FRAME["site"].to_numpy() == "north"])
    assert_close(decode_array(figures["scree"]["data"][0]["y"]), 100 * REFERENCE.ratios)
    t2_line, q_line = figures["outliers"]["layout"]["shapes"]
    assert_close(
        [t2_line["x0"], q_line["y0"]],
        get_outlier_limits(get_figure(analyse_plots(FRAME, **OPTIONS), "outliers")),
    )


def test_report_methods_and_findings(report):
    ratios = REFERENCE.ratios
    assert f"explained {ratios['PC1']:.1%} and {ratios['PC2']:.1%}" in report
    assert f"PC2 ({ratios['PC2']:.1%})" in report.partition("<h2>Findings")[2].partition("</ul>")[0]


def test_markup_is_escaped():
    plain, escaped = build_report(analyse_content(PLOTS)), build_report(analyse_content(make_markup_table()))
    for markup in ("</script>", "<b>x", "<i>kind"):
        assert escaped.count(markup) == plain.count(markup)


def test_report_shows_the_charts_as_the_project_sets_them_up(study, report):
    changes = {"scores.x": 3, "colour": "age", "outliers.n_components": 4, "outliers.level": 0.9}
    figures = parse_figures(
        build_report(
            study,
            Project().update(changes | {"outliers.classical": True, "rotated_loadings.n_components": 2}),
        )
    )
    points = figures["scores-PC3-PC2"]["data"][0]
    assert_close(decode_array(points["x"]), REFERENCE.scores["PC3"])
    assert_close(decode_array(points["marker"]["color"]), FRAME["age"])
    t2_line, q_line = figures["outliers"]["layout"]["shapes"]
    assert_close([t2_line["x0"], q_line["y0"]], REFERENCE.compute_limits(4, 0.9))
    assert len(figures) == len(parse_figures(report)) + 1


def test_setting_that_no_longer_applies_falls_back_to_its_default(study):
    project = Project().update({"scores.x": 9, "colour": "absent"})
    assert "scores-PC1-PC2" in parse_figures(build_report(study, project))
