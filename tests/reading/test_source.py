import numpy as np
import pandas as pd
import polars as pl
import pytest

from pca_lens.notes import Problem
from pca_lens.reading import Source
from tests.reading.helpers import CLEAN, FEATURES, VALUES, assert_clean_values, read_content


def read_data(data, **choices):
    return read_content(Source.from_data(data), **choices)


def test_path_and_source_are_accepted(tmp_path):
    CLEAN.to_csv(tmp_path / "table.csv", index=False)
    source = Source.from_data(tmp_path / "table.csv")
    assert Source.from_data(source) is source
    assert Source.from_data(str(tmp_path / "table.csv")).files == source.files
    assert assert_clean_values(source).table.frame_index is None


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.convert_dtypes(),
        pl.from_pandas(CLEAN),
        VALUES,
        VALUES.tolist(),
        CLEAN.to_numpy().tolist(),
    ],
    ids=["pandas", "nullable", "polars", "array", "list", "mixed list"],
)
def test_in_memory_data_is_read_exactly_and_repeatably(data):
    source = Source.from_data(data)
    assert source.files == ()
    assert source.name in ("DataFrame", "array")
    for _ in range(2):
        reading = read_content(source)
        np.testing.assert_array_equal(reading.matrix, VALUES)
        assert reading.table.frame_index.equals(pd.RangeIndex(40))
        assert reading.roles.row_names is None


@pytest.mark.parametrize(
    "wrap", [lambda values: values, lambda values: pd.DataFrame(values, copy=False), pl.from_numpy]
)
def test_caller_memory_is_not_shared(wrap):
    values = np.array(VALUES, order="F")
    values[0, 0] = np.inf
    source = Source.from_data(wrap(values))
    assert not np.shares_memory(read_content(source).table.numbers, values)
    assert values[0, 0] == np.inf
    values[:] = 0
    np.testing.assert_array_equal(read_content(source).matrix[1:], VALUES[1:])


@pytest.mark.parametrize(
    ("index", "first_name"),
    [
        (pd.Index(np.arange(40)[::-1] * 3), "117"),
        (pd.Index([f"s{row // 2}" for row in range(40)], name="mass"), "s0"),
        (pd.date_range("2024-01-01", periods=40, name="day"), "2024-01-01"),
        (pd.MultiIndex.from_product([["a", "b"], range(20)], names=["plot", None]), "a 0"),
    ],
)
def test_index_becomes_row_names(index, first_name):
    reading = read_data(CLEAN.set_axis(index))
    assert (reading.features, reading.row_names[0]) == (FEATURES, first_name)
    assert reading.table.frame_index.equals(index)


def test_frame_index_follows_dropped_rows_and_is_absent_after_transposing():
    frame = CLEAN.copy()
    frame.loc[3] = None
    assert read_data(frame).table.frame_index.tolist() == [row for row in range(40) if row != 3]
    table = read_data(CLEAN, transpose=True).table
    assert (table.frame_index, table.dialect.transposed) == (None, True)


def test_declared_types_are_labels():
    frame = CLEAN.assign(
        dose=pd.Categorical(np.arange(40) * 2.5), is_wet=np.arange(40) % 2 == 0, mixed=[1, "a"] * 20
    )
    assert read_data(frame).features == FEATURES
    polars_frame = pl.from_pandas(CLEAN).with_columns(pl.col("site").cast(pl.Categorical))
    assert read_data(polars_frame).get_strings("site") == CLEAN.site.tolist()


def test_none_and_masked_cells_are_missing():
    rows = VALUES.tolist()
    rows[2][1] = None
    for data in (rows, np.ma.masked_equal(VALUES, VALUES[2, 1])):
        assert np.argwhere(np.isnan(read_data(data).matrix)).tolist() == [[2, 1]]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"a": [1, 2]}, "type dict"),
        ([1, 2, 3], r"shape \(3,\)"),
        ([[1, 2], [3]], "differ in length"),
        (VALUES * 1j, "complex"),
        (pd.DataFrame(), "empty"),
    ],
)
def test_invalid_data_names_its_cause(data, message):
    with pytest.raises(Problem, match=message):
        Source.from_data(data)


def test_get_numbers_is_a_view_of_adjacent_columns():
    table = read_data(CLEAN).table
    assert np.shares_memory(table.get_numbers(["width", "depth"]), table.numbers)
    np.testing.assert_array_equal(table.get_numbers(["mass", "length"]), VALUES[:, [3, 0]])
    with pytest.raises(Problem, match="“site” holds no numbers"):
        table.get_numbers(["mass", "site"])
