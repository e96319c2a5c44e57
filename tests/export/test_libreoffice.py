"""The workbook, as LibreOffice reads it."""

import subprocess

import numpy as np
import pandas as pd
import pytest

from pca_lens import get_table
from pca_lens.export.spreadsheets import build_workbook, get_export_specs
from pca_lens.project import Project
from tests.samples import analyse_content, make_markup_table

pytestmark = pytest.mark.needs("soffice")
# Comma-separated UTF-8 with unrounded numbers, in one file for each sheet.
CSV_FILTER = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,false,false,false,-1"


def test_workbook_opens_with_all_sheets_numbers_and_literal_text(tmp_path):
    study, workbook = analyse_content(make_markup_table()), tmp_path / "pca.xlsx"
    specs = get_export_specs(study, Project())
    workbook.write_bytes(build_workbook(study, specs))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", CSV_FILTER, "--outdir", tmp_path, workbook]
    subprocess.run(command, check=True, capture_output=True)
    assert {spec.title for spec in specs} <= {
        path.stem.removeprefix("pca-") for path in tmp_path.glob("*.csv")
    }
    scores, loadings = (pd.read_csv(tmp_path / f"pca-{name}.csv") for name in ("Scores", "Loadings"))
    np.testing.assert_allclose(scores["PC2"], get_table(study, "scores")["PC2"], rtol=1e-12)
    assert "=1+1" in study.features
    assert tuple(loadings.iloc[:, 0]) == study.features
