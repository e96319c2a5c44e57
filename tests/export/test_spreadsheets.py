import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pca_lens import get_table
from pca_lens.export import spreadsheets
from pca_lens.project import Project
from tests.outputs.reference import FEATURES, analyse_plots, assert_close, fit_reference, make_plots
from tests.samples import MARKUP_STRINGS, analyse_content, make_markup_table, make_measurements

PLOTS = make_measurements(40, 6).rename(index="plot {}".format).rename_axis("name").reset_index()
FRAME = make_plots()
OPTIONS = {"scale": "pareto", "flip": (2,)}
REFERENCE = fit_reference(FRAME, **OPTIONS)
COMPONENTS = ["PC1", "PC2", "PC3"]
PROJECT = Project().update(
    {
        "export.n_components": 3,
        "export.reconstruction_components": 2,
        "outliers.n_components": 4,
        "outliers.level": 0.001,
    }
)


@pytest.fixture(scope="module")
def study():
    return analyse_plots(FRAME, **OPTIONS)


@pytest.fixture(scope="module")
def sheets(study):
    content = spreadsheets.build_workbook(study, spreadsheets.get_export_specs(study, PROJECT))
    return pd.read_excel(io.BytesIO(content), None, engine="openpyxl")


def build_workbook_file(study):
    return io.BytesIO(spreadsheets.build_workbook(study, spreadsheets.get_export_specs(study, Project())))


@pytest.mark.parametrize(
    ("sheet", "quantity"),
    [
        ("Scores", "scores"),
        ("Eigenvectors", "eigenvectors"),
        ("Loadings", "loadings"),
        ("Correlations", "correlations"),
        ("cos²", "cos2"),
        ("Contributions", "contributions"),
    ],
)
def test_workbook_component_sheets(sheets, sheet, quantity):
    assert_close(sheets[sheet].filter(like="PC"), getattr(REFERENCE, quantity)[COMPONENTS])


def test_workbook_row_sheets_use_the_requested_component_count_and_level(sheets):
    distances = np.column_stack(REFERENCE.compute_distances(4))
    assert_close(sheets["Outlier statistics"][["t2", "q"]], distances)
    assert list(sheets["Outlier statistics"]["is_outlier"]) == list(
        sheets["Outlier statistics"]["p_value"] < 0.999 / 60
    )
    assert_close(sheets["Reconstructed data"][FEATURES], REFERENCE.reconstruct_data(2))
    assert_close(sheets["Preprocessed data"][FEATURES], REFERENCE.data)
    assert_close(sheets["Eigenvalues"]["eigenvalue"], REFERENCE.eigenvalues)
    assert list(sheets["Eigenvectors"].iloc[:, 0]) == FEATURES


def test_workbook_records_the_options(sheets):
    entries = dict(sheets["Settings and notes"].to_numpy())
    assert (entries["scale"], entries["flip"]) == ('"pareto"', "[2]")


def test_every_format_has_the_same_rows_after_flips_and_exclusions():
    frame = PLOTS.replace("north", "nörd")
    study, unflipped = analyse_content(frame, leave_out="4", flip=[2]), analyse_content(frame.drop(index=3))
    table = get_table(study, "scores", include_labels=True)
    assert spreadsheets.encode_csv(table).startswith(b"\xef\xbb\xbf")
    for read in (
        pd.read_csv(io.BytesIO(spreadsheets.encode_csv(table))),
        pd.read_parquet(io.BytesIO(spreadsheets.encode_parquet(table))),
        pd.read_excel(build_workbook_file(study), "Scores", engine="openpyxl"),
    ):
        assert (
            read[["name", "site"]].to_numpy().tolist()
            == frame.drop(index=3)[["name", "site"]].to_numpy().tolist()
        )
        np.testing.assert_allclose(read[["PC1", "PC2", "PC3"]], unflipped.scores(3) * [1, -1, 1])
    notes = pd.read_excel(build_workbook_file(study), "Settings and notes", engine="openpyxl").to_string()
    assert "“plot 3”" in notes
    assert "Flipped the sign of PC2" in notes


def test_all_components_reconstruct_the_preprocessed_data():
    study = analyse_content(PLOTS)
    actual = get_table(study, "reconstructed_data", n_components=6)
    pd.testing.assert_frame_equal(actual, get_table(study, "preprocessed_data"))


def test_table_too_large_for_a_sheet_is_named(monkeypatch):
    monkeypatch.setattr(spreadsheets, "MAX_SHEET_CELL_COUNT", 300)
    sheets = pd.read_excel(build_workbook_file(analyse_content(PLOTS)), None, engine="openpyxl")
    assert "Preprocessed data" not in sheets
    assert "Preprocessed data is too large" in sheets["Settings and notes"].to_string()


def test_formulas_are_escaped():
    study = analyse_content(make_markup_table())
    cells = [
        cell for sheet in openpyxl.load_workbook(build_workbook_file(study)) for row in sheet for cell in row
    ]
    assert set(MARKUP_STRINGS) <= {cell.value for cell in cells}
    assert "f" not in {cell.data_type for cell in cells}
    for spec in spreadsheets.get_export_specs(study, Project()):
        table = pd.read_csv(io.BytesIO(spreadsheets.encode_csv(spec.build(study))))
        texts = [*table.columns, *table.select_dtypes("str").to_numpy().ravel()]
        assert [text for text in texts if text[0] in "=+-@"] == []
        assert "PC1" not in table or table.PC1.dtype == float
