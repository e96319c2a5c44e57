import io
import runpy
import subprocess

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_lens import get_table
from pca_lens.export import scripts, spreadsheets
from pca_lens.export.methods import describe_methods
from pca_lens.export.report import build_report
from pca_lens.project import Project
from tests.multivariate_reference import WINE
from tests.samples import analyse_content, convert_to_bytes

NAME = 'say "hi" <b>'


def analyse_rotated(rotation):
    return analyse_content(WINE, rotation=rotation, n_rotated=3, flip=[2, 4], component_names=["", NAME])


def write_script(build_script, study, directory):
    (directory / "table.csv").write_bytes(convert_to_bytes(WINE))
    (directory / "script").write_text(build_script(study, 4), encoding="utf-8")


def assert_same_scores(study, directory):
    scores = pd.read_csv(directory / "scores.csv", index_col="row")
    assert list(scores) == ["RC1", NAME, "RC3", "PC4"]
    assert_allclose(scores, study.scores(4), atol=1e-5)


@pytest.mark.parametrize("rotation", ["varimax", "oblimin", "promax"])
def test_python_script_reproduces_the_rotated_scores(rotation, tmp_path, monkeypatch):
    write_script(scripts.build_python_script, study := analyse_rotated(rotation), tmp_path)
    monkeypatch.chdir(tmp_path)
    runpy.run_path("script")
    assert_same_scores(study, tmp_path)


@pytest.mark.needs("Rscript")
@pytest.mark.parametrize("rotation", ["varimax", "promax"])  # oblimin is not in base R
def test_r_script_reproduces_the_rotated_scores(rotation, tmp_path):
    write_script(scripts.build_r_script, study := analyse_rotated(rotation), tmp_path)
    subprocess.run(["Rscript", "script"], cwd=tmp_path, check=True, capture_output=True)
    assert_same_scores(study, tmp_path)


def test_python_script_flips_the_last_rotated_component(tmp_path, monkeypatch):
    study = analyse_content(WINE, rotation="varimax", n_rotated=3, flip=[3], component_names=["", NAME])
    write_script(scripts.build_python_script, study, tmp_path)
    monkeypatch.chdir(tmp_path)
    runpy.run_path("script")
    assert_same_scores(study, tmp_path)


def test_workbook_has_every_value_of_the_rotation():
    study = analyse_rotated("promax")
    workbook = spreadsheets.build_workbook(study, spreadsheets.get_export_specs(study, Project()))
    sheets = pd.read_excel(io.BytesIO(workbook), sheet_name=None, engine="calamine", index_col=0)
    for title, name in {
        "Rotated loadings": "rotated_loadings",
        "Structure matrix": "structure",
        "Component correlations": "component_correlations",
        "KMO and Bartlett's test": "adequacy",
    }.items():
        assert_allclose(sheets[title], get_table(study, name), atol=1e-12)


def test_report_has_a_blanked_loading_table_once_a_rotation_is_set_up():
    study, heading = analyse_content(WINE), "<h2>Rotated loadings</h2>"
    assert heading not in build_report(study)
    report = build_report(study, Project().update({"rotated_loadings.rotation": "oblimin"}))
    assert "<td></td>" in report.split(heading)[1].split("</table>")[0]
    assert "<h2>Component correlations</h2>" in report


def test_methods_text_describes_the_rotation():
    text = describe_methods(analyse_rotated("oblimin"))
    assert "The first 3 components, with 66.5% of the variance, were rotated by direct oblimin" in text
    assert "Kaiser-Meyer-Olkin measure was 0.78" in text
    assert f"{NAME} and PC4 reversed" in text
