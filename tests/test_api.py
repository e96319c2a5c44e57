"""The functions that `import pca_lens` offers."""

import subprocess
import sys

import pandas as pd
import plotly.graph_objects as go
import polars as pl
import pytest

import pca_lens
from pca_lens.notes import Problem
from pca_lens.options import Options
from pca_lens.reading import Source
from tests.outputs.reference import ReferencePCA, assert_close, assert_table_close
from tests.paths import PROJECT_DIRECTORY
from tests.samples import convert_to_bytes, make_measurements

FRAME = make_measurements()
DATA = FRAME.drop(columns="site")
REFERENCE = ReferencePCA(DATA)


@pytest.mark.parametrize(
    "data",
    [FRAME, pl.from_pandas(FRAME), DATA.to_numpy(), Source.of("table.csv", convert_to_bytes(FRAME))],
    ids=["pandas", "polars", "array", "source"],
)
def test_each_kind_of_input_gives_the_same_scores(data):
    study = pca_lens.analyse(data)
    assert_close(pca_lens.get_table(study, "scores"), REFERENCE.scores)
    assert_close(study.transform(data).filter(like="PC"), REFERENCE.scores)


@pytest.mark.parametrize("path_type", [str, lambda path: path], ids=["str", "Path"])
def test_path_input(tmp_path, path_type):
    FRAME.to_csv(tmp_path / "table.csv", index=False)
    assert_table_close(
        pca_lens.get_table(pca_lens.analyse(path_type(tmp_path / "table.csv")), "loadings"),
        REFERENCE.loadings,
    )


def test_index_names_the_rows_of_the_results():
    frame = FRAME.rename(index="plot {}".format)
    study = pca_lens.analyse(frame)
    assert list(pca_lens.get_table(study, "scores").index) == list(frame.index)
    assert list(study.transform(frame[5:8]).index) == ["plot 5", "plot 6", "plot 7"]


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas], ids=["pandas", "polars"])
def test_transform_matches_columns_by_name(convert):
    table = pca_lens.analyse(FRAME).transform(convert(FRAME.iloc[:3, ::-1]))
    assert list(table.columns) == ["PC1", "PC2", "PC3", "PC4", "t2", "q", "p_value", "is_outlier"]
    assert_close(table.filter(like="PC"), REFERENCE.scores[:3])


def test_later_change_to_the_input_does_not_reach_the_study():
    values = DATA.to_numpy(copy=True)
    frame = DATA.copy()
    studies = [pca_lens.analyse(values), pca_lens.analyse(frame)]
    values[0] = frame.iloc[0] = 0
    for study in studies:
        assert_close(study.scores(4), REFERENCE.scores)


def test_keywords_override_the_options_value():
    study = pca_lens.analyse(FRAME, Options.of({"scale": "none", "exclude": ["mass"]}), scale="pareto")
    assert_close(study.scores(3), ReferencePCA(DATA.drop(columns="mass"), "pareto").scores)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"transfrom": "log"}, "Unknown option: “transfrom”. Did you mean “transform”"),
        ({"scale": "big"}, "scale"),
        ({"steps": ["lgo"]}, "Unknown step: “lgo”"),
        ({"variant": "other"}, "Unknown variant: “other”"),
    ],
)
def test_invalid_option_is_named(options, message):
    with pytest.raises(Problem, match=message):
        pca_lens.analyse(FRAME, **options)


def test_options_of_rejects_an_unknown_name():
    with pytest.raises(Problem, match="sacle"):
        Options.of({"sacle": "none"})


def test_get_figure_returns_a_plotly_figure_and_counts_components_from_one():
    figure = pca_lens.get_figure(pca_lens.analyse(DATA), "scores", x=2, y=3)
    assert isinstance(figure, go.Figure)
    assert_close(figure.data[0].x, REFERENCE.scores["PC2"])


@pytest.mark.parametrize(
    ("get_output", "name", "parameters", "message"),
    [
        (pca_lens.get_table, "score", {}, "Did you mean “scores”"),
        (pca_lens.get_table, "scores", {"n_components": 5}, "from 1 to 4"),
        (pca_lens.get_table, "scores", {"n_components": 0}, "n_components"),
        (pca_lens.get_figure, "scores", {"x": 0}, "x"),
        (pca_lens.get_figure, "scores", {"x": 2, "y": 2}, "y of"),
        (pca_lens.get_figure, "scores", {"colour": "absent"}, "absent"),
    ],
)
def test_invalid_output_request_is_named(get_output, name, parameters, message):
    with pytest.raises(Problem, match=message):
        get_output(pca_lens.analyse(FRAME), name, **parameters)


def test_group_difference_has_its_kind():
    frame = FRAME.assign(mass=FRAME["mass"] + 90 * (FRAME["site"] == "east"))
    findings = pca_lens.get_findings(pca_lens.analyse(frame, scale="none"))
    assert "“site”" in next(finding.text for finding in findings if finding.kind == "group_separation")


def test_analysis_does_not_import_streamlit():
    code = "import sys, pca_lens; pca_lens.get_figure(pca_lens.analyse('data/iris.csv'), 'scores'); "
    code += "print('streamlit' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", code], text=True, cwd=PROJECT_DIRECTORY).strip()
        == "False"
    )
