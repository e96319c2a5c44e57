import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pca_lens.notes import Problem
from pca_lens.reading import SheetProblem
from tests.reading.helpers import CLEAN, FEATURES, VALUES, assert_clean_values, build_zip, read_content
from tests.samples import write_to_bytes

ROWS = [list(CLEAN), *CLEAN.to_numpy().tolist()]


def build_workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def test_largest_visible_table_of_numbers_opens():
    book = build_workbook(Data=ROWS, Codebook=[["term", "meaning", "source"]] * 200, Old=ROWS + ROWS[1:])
    book["Old"].sheet_state = "hidden"
    assert assert_clean_values(write_to_bytes(book.save)).table.dialect.sheets == ("Data", "Codebook", "Old")


def test_failed_sheet_still_lists_the_sheets():
    content = write_to_bytes(build_workbook(Data=ROWS, Notes=[["a", "b"], ["c", "d"]]).save)
    with pytest.raises(SheetProblem, match="also holds “Data”") as failure:
        read_content(content, sheet="Notes")
    assert (failure.value.sheets, failure.value.sheet) == (("Data", "Notes"), "Notes")


def test_sheets_of_a_workbook_in_a_zip_are_offered():
    content = build_zip(
        {"a.xlsx": write_to_bytes(build_workbook(Data=ROWS, Part=ROWS[:5]).save), "readme.txt": b"text"}
    )
    assert assert_clean_values(content).table.dialect.sheets == (
        "a.xlsx / Data",
        "a.xlsx / Part",
        "readme.txt",
    )
    assert read_content(content, sheet="a.xlsx / Part").table.n_rows == 4


def test_merged_cells_below_a_long_gap_of_an_open_document_fill_their_range():
    index = pd.MultiIndex.from_product(
        [["A", "B"], [f"s{row}" for row in range(20)]], names=["group", "name"]
    )
    gap = b'<table:table-row table:number-rows-repeated="110"><table:table-cell/></table:table-row>'
    content = write_to_bytes(CLEAN.set_axis(index).to_excel, engine="odf")
    content = replace_in_member(content, "content.xml", b"<table:table-row", gap + b"<table:table-row")
    assert assert_clean_values(content).get_strings("group") == ["A"] * 20 + ["B"] * 20


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_merged_cells_fill_their_range(engine):
    index = pd.MultiIndex.from_product(
        [["A", "B"], [f"s{row}" for row in range(20)]], names=["group", "name"]
    )
    content = write_to_bytes(CLEAN.set_axis(index).to_excel, engine=engine, startrow=2, startcol=1)
    assert assert_clean_values(content).get_strings("group") == ["A"] * 20 + ["B"] * 20


def replace_in_member(content, member, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert old in members[member]
    return build_zip(members | {member: members[member].replace(old, new, 1)})


@pytest.mark.parametrize("address", ["XFD1048576", "CV999999", "B900000", "XFD30", "XFD1"])
def test_far_cell_on_each_sheet_does_not_change_the_table(address):
    book = build_workbook(Data=ROWS, Part=ROWS[:9], Rest=ROWS[:5])
    for sheet in book:
        sheet[address] = 7
    notes = assert_clean_values(write_to_bytes(book.save)).table.notes
    assert "Skipped 1 cell far from the table: “7.0”." in [note.text for note in notes]


def test_far_cell_of_an_open_document_does_not_change_the_table():
    far_rows = (
        b'<table:table-row table:number-rows-repeated="999999">'
        b'<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
        b'<table:table-row><table:table-cell table:number-columns-repeated="1000"/>'
        b'<table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell>'
        b"</table:table-row>"
    )
    content = write_to_bytes(CLEAN.to_excel, engine="odf", index=False)
    assert_clean_values(
        replace_in_member(content, "content.xml", b"</table:table>", far_rows + b"</table:table>")
    )


def test_workbook_that_aborts_the_parser_is_refused():
    book = build_workbook(Data=ROWS)
    book["Data"]["CV999999"] = 1
    content = replace_in_member(
        write_to_bytes(book.save), "xl/worksheets/sheet1.xml", b"A1:CV999999", b"A1:E41"
    )
    with pytest.raises(Problem, match="too far apart"):
        read_content(content)


def test_merged_title_is_not_a_header():
    book = build_workbook(Data=[["Harvest"], *ROWS])
    book["Data"].merge_cells("A1:E1")
    assert assert_clean_values(write_to_bytes(book.save)).features == FEATURES


def test_decimal_commas_in_text_cells():
    rows = [ROWS[0], *([f"{value:.3f}".replace(".", ",") for value in row[:4]] + row[4:] for row in ROWS[1:])]
    assert "decimal mark" in assert_clean_values(write_to_bytes(build_workbook(Data=rows).save)).questions[0]
    reading = read_content(write_to_bytes(build_workbook(Data=[*rows, ["0,5", 1.125, 2, 3, "east"]]).save))
    np.testing.assert_allclose(reading.matrix, [*VALUES, [0.5, 1.125, 2, 3]])
    assert reading.questions == []


def test_thousands_in_a_text_cell_among_large_numbers():
    rows = [["a", "b"], [950, 1.5], ["1,234", 2.5], [870, 4]]
    assert read_content(write_to_bytes(build_workbook(Data=rows).save)).matrix[:, 0].tolist() == [
        950,
        1234,
        870,
    ]


def test_percent_text_among_percent_numbers():
    rows = [["a", "b"], [0.25, 1], ["39.5%", 2], [0.5, 4]]
    assert read_content(write_to_bytes(build_workbook(Data=rows).save)).matrix[:, 0].tolist() == [
        0.25,
        0.395,
        0.5,
    ]
