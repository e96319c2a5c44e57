import numpy as np
import pytest

from pca_lens.export.methods import describe_methods
from tests.samples import analyse_content, make_measurements

PLOTS = make_measurements(40, 6).rename(index="plot {}".format).rename_axis("name").reset_index()


def test_methods_text_names_each_option():
    frame = PLOTS.copy()
    frame.loc[2, "mass"] = np.nan
    text = describe_methods(
        analyse_content(frame, transform="sqrt", scale="pareto", convention="factominer", flip=[2])
    )
    parts = [
        "39 rows",
        "6 features",
        "missing values (1)",
        "√x",
        "Pareto",
        "FactoMineR",
        "PC2 reversed",
        "PCA Lens 0.",
    ]
    assert [part for part in parts if part not in text] == []


@pytest.mark.parametrize(
    ("missing", "expected"),
    [("drop", "39 rows (1 of the table's 40"), ("mean", "mean of each feature"), ("pca", "iterative PCA")],
)
def test_methods_text_names_the_handling_of_missing_values(missing, expected):
    frame = PLOTS.copy()
    frame.loc[2, "mass"] = np.nan
    assert expected in describe_methods(analyse_content(frame, missing=missing))


@pytest.mark.parametrize("options", [{"missing": "mean"}, {"missing": "pca"}, {"steps": ["impute"]}], ids=str)
def test_no_imputation_is_claimed_if_nothing_is_missing(options):
    text = describe_methods(analyse_content(PLOTS, **options))
    assert "No values were missing" in text
    assert "impute" not in text


def test_methods_text_counts_filtered_rows_as_excluded():
    assert "30 rows (10 of the table's 40 were excluded)" in describe_methods(
        analyse_content(PLOTS, rows="1-30")
    )
