import numpy as np
import pandas as pd
import pytest

from pca_lens.notes import Problem
from pca_lens.reading import Source
from pca_lens.reading.reader import read_label_table
from tests.reading.helpers import CLEAN, FEATURES, VALUES, apply_action, assert_clean_values, read_content
from tests.reading.writers import write_tsv
from tests.samples import convert_to_bytes

NAMED = CLEAN.rename(index="s{}".format).rename_axis("sample")
LONG = NAMED.reset_index().melt(["sample", "site"], var_name="trait")
COUNTS = np.random.default_rng(0).poisson(np.geomspace(2, 5000, 600), (6, 600))


def get_values(reading):
    return reading.table.get_numbers(FEATURES)


def test_long_format_is_pivoted_with_its_labels():
    reading = read_content(LONG.assign(unit=LONG.trait.str[0]))
    np.testing.assert_array_equal(get_values(reading), VALUES)
    assert (reading.row_names, reading.get_strings("site")) == (list(NAMED.index), list(CLEAN.site))
    assert reading.table.skipped_columns == ("unit",)
    assert apply_action(LONG, "Do not pivot").table.n_rows == 160


def test_other_value_columns_are_offered():
    content = LONG.assign(error=LONG.value / 8)
    np.testing.assert_array_equal(get_values(read_content(content)), VALUES)
    np.testing.assert_allclose(get_values(apply_action(content, "Pivot on error")), VALUES / 8)
    with pytest.raises(Problem, match="no such column"):
        read_content(content, pivot="absent")


def test_long_format_with_two_keys_and_censored_values():
    frame = LONG.assign(year=2000 + LONG.index % 40 // 20, sample=(LONG.index % 20).map("p{}".format))
    frame = frame[["sample", "year", "trait", "value"]].astype({"value": object})
    frame.loc[41, "value"] = "<3"
    reading = read_content(frame)
    assert (reading.row_names[20], get_values(reading)[1, 1], reading.table.n_rows) == ("p0 2001", 1.5, 40)


@pytest.mark.parametrize(("name", "expected"), [("count", 0), ("value", np.nan)])
def test_unlisted_pairs(name, expected):
    reading = read_content(LONG.drop(0).rename(columns={"value": name}))
    np.testing.assert_array_equal(get_values(reading)[reading.row_names.index("s0"), 0], expected)


@pytest.mark.parametrize("keys", [("subject", "visit"), ("replicate", "species")])
def test_repeated_measures_are_not_pivoted(keys):
    frame = CLEAN.assign(**{keys[0]: [f"p{row // 4}" for row in range(40)], keys[1]: list("abcd") * 10})
    assert_clean_values(frame)


@pytest.mark.parametrize(
    ("id_column", "ids", "samples"),
    [
        ("entrez", np.arange(600) * 37 % 9973, list("abcdef")),
        ("", [f"ENSG{row:011}" for row in range(600)], list("abcdef")),
        ("", np.arange(600) * 37 % 9973, ["A1", "A2", "A3", "B1", "B2", "B3"]),
        ("name", [f"x{row}" for row in range(600)], [f"SRR10{index}" for index in range(6)]),
    ],
)
def test_plain_count_table_is_transposed(id_column, ids, samples):
    frame = pd.DataFrame(COUNTS.T, pd.Index(ids, name=id_column), samples).assign(Length=900, gene_name="ABC")
    reading = read_content(frame.to_csv())
    np.testing.assert_array_equal(reading.matrix, COUNTS)
    assert (reading.row_names, reading.questions) == (samples, [])
    assert reading.table.feature_titles[reading.features[0]] == "ABC"


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(COUNTS.T, columns=[f"pop{2010 + index}" for index in range(6)]).rename(
            index="town{}".format
        ),
        (NAMED[list(FEATURES)] * [1, 100, 0.01, 1000]).rename_axis("compound"),
        (NAMED[list(FEATURES)] * [1, 100, 0.01, 1000]).rename_axis("gene"),
        NAMED.set_index("length").rename_axis("protein"),
    ],
)
def test_shape_or_a_name_alone_does_not_suggest_transposing(frame):
    reading = read_content(frame.to_csv())
    assert (reading.table.dialect.transposed, reading.questions) == (False, [])


def test_metadata_rows_below_the_header_are_not_data():
    header, body = NAMED[list(FEATURES)].to_csv().split("\n", 1)
    reading = assert_clean_values(
        f"{header}\nUnit:,%,%,%,%\nMultiplier:,1,10,100,1000\nCurrency:,NA,NA,NA,NA\n{body}"
    )
    assert (reading.features, len(reading.table.skipped_rows)) == (FEATURES, 3)


def test_stacked_tables_are_offered_like_sheets():
    content = f"Settings\na,b\n1,5\n2,3\n4,4\n\nResults\n\n{CLEAN.to_csv(index=False)}\nSource: a survey\n"
    dialect = assert_clean_values(content).table.dialect
    assert (dialect.sheets, dialect.sheet, dialect.skip_rows) == (("Settings", "Results"), "Results", 8)
    assert_clean_values(content, skip_rows=8)
    assert read_content(content, sheet="Settings").matrix.tolist() == [[1, 5], [2, 3], [4, 4]]


def test_repeated_header_continues_one_table():
    assert_clean_values(f"{CLEAN[:15].to_csv(index=False)}\n{CLEAN[15:].to_csv(index=False)}")


def test_rows_without_their_trailing_empty_cells():
    frame = CLEAN.assign(remark=["checked"] * 37 + [""] * 3).sample(frac=1, random_state=0)
    np.testing.assert_array_equal(
        read_content(convert_to_bytes(frame).replace(b",\n", b"\n")).matrix, frame[list(FEATURES)]
    )


def test_single_quoted_header():
    content = ",".join(map(repr, CLEAN)) + "\n" + CLEAN.to_csv(index=False, header=False)
    assert assert_clean_values(content).features == FEATURES


def test_lists_of_numbers_in_a_cell_do_not_decide_the_separator():
    frame = CLEAN.assign(evidence=["1;2"] * 39 + [";".join(["12345"] * 30_000)])
    assert_clean_values(write_tsv(frame))


@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.parametrize("names", [["s1", "s2", "s3"], ["left leg", "right leg", "arm"]])
def test_sample_sheet_may_hold_only_text(separator, names):
    content = pd.DataFrame({"sample": names, "condition": ["ill", "well", "ill"]}).to_csv(
        sep=separator, index=False
    )
    table = read_label_table(Source.of("samples", content.encode()))
    assert (table.names, table.get_categories("sample").to_strings().tolist()) == (
        ("sample", "condition"),
        names,
    )


def test_spellings_of_a_variable_are_merged_before_the_pivot():
    records = [(f"s{row}", name, row + 0.5) for row in range(8) for name in ("Fe", "Zn", "pH")]
    frame = pd.DataFrame([("s0", "FE", 0.5), *records[1:]], columns=["sample", "analyte", "value"])
    reading = apply_action(frame, "Merge them")
    assert (reading.features, reading.matrix[0].tolist()) == (("Fe", "pH", "Zn"), [0.5] * 3)
