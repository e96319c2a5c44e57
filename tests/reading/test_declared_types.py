import json
import subprocess

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from PIL import Image

from pca_lens.notes import Problem
from pca_lens.reading import Source
from tests.reading.helpers import CLEAN, FEATURES, VALUES, assert_clean_values, read_content
from tests.reading.writers import write_with_path
from tests.samples import write_to_bytes

ANSWERS = dict(enumerate(["Stimme gar nicht zu", "Eher nicht", "Teils", "Eher", "Stimme voll zu"], 1))


def test_spss_value_labels_and_user_missing_codes():
    items = {f"q{index}": np.resize([1.0, 2, 3, 4, 5, 8], 40) for index in range(3)}
    frame = CLEAN.assign(region=np.resize([10.0, 20, 30], 40), mood=np.resize([1.0, 2, 3, 7], 40), **items)
    frame.loc[0, "mass"] = 77
    labels = {"region": {10: "North", 20: "South", 30: "West"}, "mood": {1: "Low", 7: "High"}}
    labels |= dict.fromkeys(items, ANSWERS | {8: "Don't know"})
    content = write_with_path(
        pyreadstat.write_sav, frame, variable_value_labels=labels, missing_ranges={"mass": [77]}
    )
    reading = read_content(content)
    assert reading.features == (*FEATURES, "mood", *items)
    assert reading.get_strings("region")[:3] == ["North", "South", "West"]
    np.testing.assert_array_equal(reading.table.get_column("q0")[:6], [1, 2, 3, 4, 5, np.nan])
    assert np.isnan(reading.table.get_column("mass")).tolist() == [True] + [False] * 39


@pytest.mark.needs("Rscript")
def test_r_workspace_with_factors_duplicate_names_and_other_objects(tmp_path):
    CLEAN.to_csv(tmp_path / "t.csv", index=False)
    script = """
        d <- read.csv('t.csv')[1:4]
        d[['plot']] <- factor(rep(1:20 * 10, 2))
        d[['often']] <- factor(rep(c('Often', 'Never', 'Always', 'Never'), 10))
        d[['notes']] <- as.list(1:40)
        d[['sex']] <- structure(rep(c(1, 2), 20), labels = c(m = 1, f = 2), class = 'haven_labelled')
        names(d)[1:4] <- c('a', 'a', 'b', 'b')
        fit <- lm(mpg ~ ., mtcars)
        helper <- function(x) x
        save(helper, fit, d, file = 'out')
    """
    subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True)
    reading = read_content((tmp_path / "out").read_bytes())
    assert (reading.features, reading.roles.labels) == (
        ("a", "a (2)", "b", "b (2)", "often"),
        ("plot", "sex"),
    )
    np.testing.assert_array_equal(reading.matrix, np.column_stack([VALUES, np.resize([2, 1, 3, 1], 40)]))
    assert reading.get_strings("sex")[:2] == ["m", "f"]


def test_parquet_index_long_integers_and_uuids_are_not_features():
    ids = 1745000000000000001 + np.arange(40)
    table = pa.table(CLEAN.assign(serial=ids).set_axis(pd.Index(np.arange(40) ** 2 + 7, name="barcode")))
    table = table.append_column("key", pa.array([bytes([row]) * 16 for row in range(40)], pa.uuid()))
    reading = assert_clean_values(write_to_bytes(lambda file: pq.write_table(table, file)))
    assert (reading.row_names[:2], reading.get_strings("serial")) == (["7", "8"], list(map(str, ids)))
    assert reading.get_strings("key")[1] == "01010101-0101-0101-0101-010101010101"


def test_arff_nominal_date_and_sparse_rows():
    header = "@RELATION\tt\n@attribute 'a b' real\n@attribute c numeric\n@attribute class {1,2}\n"
    dense = read_content(header + "@attribute day date 'yyyy'\n@data\n1.5,?,1,2020\n2.5,4,2,2021\n")
    assert dense.roles.labels[0] == "class"
    np.testing.assert_array_equal(dense.table.get_numbers(["a b", "c"]), [[1.5, np.nan], [2.5, 4]])
    np.testing.assert_array_equal(
        read_content(header + "@data\n{0 3}\n{1 4, 2 2}\n").matrix, [[3, 0], [0, 4]]
    )


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table", "values"])
@pytest.mark.parametrize("is_named", [False, True])
def test_json_layouts(orient, is_named):
    assert_clean_values((CLEAN.rename(index="s{}".format) if is_named else CLEAN).to_json(orient=orient))


def test_json_lines_and_nested_records():
    assert_clean_values(CLEAN.to_json(orient="records", lines=True))
    assert_clean_values(json.dumps(CLEAN.to_dict("list")))
    records = [{"size": {"length": row[0]}, "vector": row[1:]} for row in VALUES.tolist()]
    reading = assert_clean_values(json.dumps({"status": "ok", "result": {"rows": records}}, indent=1))
    assert reading.features == ("size.length", "vector.1", "vector.2", "vector.3")


@pytest.mark.parametrize(
    "text",
    [
        "(2, 0, -1.4)\n(2.2, 0.2, -1.5)\n(2.4, 0.1, -1)",
        "x, y, z\n(2, 0, -1.4)\n(2.2, 0.2, -1.5)\n(2.4, 0.1, -1)",
        "A = (2, 0, -1.4)\nB = (2.2, 0.2, -1.5)\nC = (2.4, 0.1, -1)",
        "[(2, 0, -1.4), (2.2, 0.2, -1.5), (2.4, 0.1, -1)]",
        "X = np.array([[2., 0., -1.4],\n  [2.2, 0.2,\n -1.5],\n  [2.4, 0.1, -1.]], dtype=float32)",
        "[[ 2.   0.  -1.4]\n [ 2.2  0.2 -1.5]\n [ 2.4  0.1 -1. ]]",
        "[[np.float64(2.0), 0, -1.4], [2.2, 0.2, -1.5], [2.4, 0.1, np.int64(-1)]]",
        "X = [2 0 -1.4; 2.2, 0.2, -1.5; 2.4 0.1 -1];",
        "% data\nX = [\n2 0 ...\n -1.4\n2.2 0.2 -1.5\n2.4 0.1 -1\n]",
    ],
)
def test_pasted_rows_with_brackets(text):
    np.testing.assert_array_equal(read_content(text).matrix, [[2, 0, -1.4], [2.2, 0.2, -1.5], [2.4, 0.1, -1]])


def test_accounting_negatives_are_not_brackets():
    np.testing.assert_array_equal(
        read_content("(2.5),3\n4,(1.5)\n6,7").matrix, [[-2.5, 3], [4, -1.5], [6, 7]]
    )


def test_abbreviated_array_is_refused():
    with pytest.raises(Problem, match="abbreviated"):
        read_content(repr(np.ones((100, 100))))


def test_16_bit_png_keeps_its_depth():
    pixels = np.random.default_rng(0).integers(1000, 1200, (20, 30)).astype(np.uint16)
    content = write_to_bytes(Image.fromarray(pixels).save, "PNG")
    table = read_content(content).table
    np.testing.assert_array_equal(table.numbers, pixels)
    assert table.dialect.bit_depth == 16
    np.testing.assert_array_equal(
        read_content(Source((("a", content), ("b", content)))).table.numbers[0], pixels.ravel()
    )
