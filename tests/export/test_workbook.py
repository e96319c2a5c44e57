import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from pca_lens import progress
from pca_lens.export import workbook

TEXTS = st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]), min_size=1) | st.sampled_from(
    ["=1+1", "{=A1}", "_x0041_", " a\tb\n", "]]></t>&amp;"]
)


def encode_table(table):
    return io.BytesIO(workbook.encode_workbook([("File", "a.csv")], {"Table": table}))


@given(
    st.lists(st.tuples(TEXTS, st.floats(allow_nan=False, allow_infinity=False), st.booleans()), min_size=1)
)
def test_cells_round_trip_exactly(rows):
    file = encode_table(pd.DataFrame(rows, columns=["text", "number", "flag"]))
    actual = (
        CalamineWorkbook.from_filelike(file).get_sheet_by_name("Table", load_merged_cells=False).to_python()
    )
    assert actual == [["text", "number", "flag"], *map(list, rows)]


def test_missing_and_unrepresentable_values_keep_their_neighbours_in_place():
    table = pd.DataFrame(
        {"level": pd.Categorical([None, "a\x01"]), "x": [np.inf, np.nan], "count": pd.array([None, 3])}
    )
    sheet = openpyxl.load_workbook(encode_table(table.assign(last=[1, 2])), read_only=True)["Table"]
    assert sheet.calculate_dimension() == "A1:D3"
    assert list(sheet.values)[1:] == [(None, "#NUM!", None, 1), ("a\ufffd", None, 3, 2)]


@pytest.mark.parametrize("row_count", [0, 1, 450])
def test_blocks_join_into_one_table(monkeypatch, row_count):
    monkeypatch.setattr(workbook, "_BLOCK_CELL_COUNT", 1)
    table = pd.DataFrame({"x": np.arange(row_count) / 7, "y": np.arange(row_count)})
    actual = pd.read_excel(encode_table(table), "Table", engine="openpyxl")
    pd.testing.assert_frame_equal(actual, table, check_dtype=False)


def test_progress_listener_cancels_after_the_first_block(monkeypatch):
    def cancel(_, fraction):
        raise InterruptedError(fraction)

    monkeypatch.setattr(workbook, "_BLOCK_CELL_COUNT", 1)
    with progress.listener.set(cancel), pytest.raises(InterruptedError, match=r"^0\.2$"):
        encode_table(pd.DataFrame({"x": np.arange(1000)}))
