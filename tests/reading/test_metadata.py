import json
import runpy
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pca_lens
from pca_lens import cli
from pca_lens.export import scripts
from pca_lens.notes import Problem
from pca_lens.reading import Source
from tests.samples import analyse_content, convert_to_bytes, get_note_text, make_measurements

NAMES = [f"S-{number}" for number in range(1, 13)]
DATA = make_measurements(12).drop(columns="site").set_axis(pd.Index(NAMES, name="sample"))
METADATA = pd.DataFrame(
    {"id": NAMES, "treatment": ["drug", "control", "mock"] * 4, "age": 30.5 + np.arange(12)}
)


def analyse_with(metadata, data=DATA, **options):
    source = Source.of("metadata.csv", convert_to_bytes(metadata))
    return analyse_content(data.to_csv(), metadata=source, **options)


def get_label(study, name):
    return study.matrix.get_categories(name).to_strings().tolist()


@given(st.permutations(range(12)), st.permutations(range(3)))
def test_the_join_ignores_the_order_of_rows_and_columns(row_order, column_order):
    study = analyse_with(METADATA.iloc[list(row_order), list(column_order)])
    assert study.features == tuple(DATA)
    assert get_label(study, "treatment") == METADATA.treatment.tolist()
    assert_allclose(study.matrix.labels["age"], METADATA.age)


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_metadata_may_hold_only_text(separator):
    content = METADATA.assign(id=METADATA.id.str.replace("S-", "s."))[["id", "treatment"]].to_csv(
        sep=separator, index=False
    )
    assert get_label(analyse_with(content), "treatment") == METADATA.treatment.tolist()


def test_unmatched_and_duplicate_names_are_listed():
    extra = pd.DataFrame(
        [["S-99", "drug", 1.5], METADATA.iloc[1].tolist(), ["S-3", "drug", 2.5]], columns=METADATA.columns
    )
    study = analyse_with(pd.concat([METADATA[1:], extra]))
    assert get_label(study, "treatment") == ["", "control", "", *METADATA.treatment[3:]]
    notes = get_note_text(study)
    assert "to 10 of 12 rows" in notes
    assert "Rows without metadata: “S-1”." in notes
    assert "Metadata without a row: “S-99”." in notes
    assert "equal values: “S-2”." in notes
    assert "not used: “S-3”." in notes


def test_names_that_differ_only_in_case_stay_distinct():
    names = ["Aa", "aa", "AA", *NAMES[3:]]
    study = analyse_with(METADATA.assign(id=names), DATA.set_axis(names))
    assert get_label(study, "treatment") == METADATA.treatment.tolist()


def test_metadata_that_matches_no_row_is_refused_with_examples():
    with pytest.raises(Problem, match=r"matches no row.*“S-1”.*“T1”"):
        analyse_with(METADATA.assign(id=METADATA.id.str.replace("S-", "T")))


def test_dataframes_are_joined_on_their_index():
    study = pca_lens.analyse(DATA, metadata=METADATA.set_index("id")[::-1], keep=[["treatment", ["drug"]]])
    assert pca_lens.get_table(study, "scores").index.tolist() == NAMES[::3]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    DATA.to_csv("table.csv")
    METADATA.to_csv("metadata.csv", index=False)


@pytest.mark.usefixtures("files")
def test_the_command_joins_metadata():
    result = CliRunner().invoke(cli.print_report, ["table.csv", "--metadata", "metadata.csv", "--json"])
    assert {"treatment", "age"} <= set(json.loads(result.stdout)["labels"])


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("language", ["python", pytest.param("r", marks=pytest.mark.needs("Rscript"))])
def test_a_script_repeats_a_filter_on_metadata(language, tmp_path):
    study = analyse_with(METADATA, keep=[["treatment", ["drug", "mock"]]], ranges=[["age", 0, 40]])
    build_script = scripts.build_python_script if language == "python" else scripts.build_r_script
    (tmp_path / "script").write_text(build_script(study, 2), encoding="utf-8")
    if language == "python":
        runpy.run_path("script")
    else:
        subprocess.run([shutil.which("Rscript"), "script"], check=True)
    assert_allclose(pd.read_csv("scores.csv", index_col="row"), study.scores(2), atol=1e-8)


@pytest.mark.parametrize(
    ("pattern", "groups"),
    [
        ("{}{}", ["treated", "untreated"]),
        ("{}_rep{}", ["WT", "KO"]),
        ("{} replicate {}", ["WT 0h", "WT 6h"]),
        ("{}.R{}", ["liver", "tumour"]),
    ],
)
def test_groups_are_derived_from_sample_names(pattern, groups):
    names = [pattern.format(group, number) for group in groups for number in range(1, 7)]
    assert get_label(analyse_content(DATA.set_axis(names).to_csv()), "group") == np.repeat(groups, 6).tolist()


@pytest.mark.parametrize(
    "names",
    [
        NAMES,
        [f"{2020 + index // 6}-0{index % 6 + 1}" for index in range(12)],
        [*NAMES[:11], "blank"],
        list("abcdefghijkl"),
    ],
    ids=["one stem", "dates", "a group of one", "no suffix"],
)
def test_other_names_give_no_groups(names):
    assert "group" not in analyse_content(DATA.set_axis(names).to_csv()).matrix.labels


@pytest.mark.parametrize(
    "metadata",
    [
        METADATA.assign(id=[f"runs/{name}.mzML" for name in NAMES]),
        METADATA[["id", "treatment"]].to_csv(index=False, header=False),
        METADATA.set_index("id").assign(age="adult").to_csv(sep="\t", index_label=False),
    ],
    ids=["file names", "no header", "short header"],
)
def test_sample_sheet_forms(metadata):
    study = analyse_with(metadata)
    assert get_label(study, study.matrix.table.joined_columns[0]) == METADATA.treatment.tolist()


def test_numeric_ids_in_a_later_column():
    data = DATA.set_axis(pd.RangeIndex(101, 113, name="id"))
    study = analyse_with(METADATA[["treatment"]].assign(SampleID=data.index)[::-1], data)
    assert get_label(study, "treatment") == METADATA.treatment.tolist()
