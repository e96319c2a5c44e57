import openpyxl

from pca_lens.ui import preview
from tests.reading.helpers import CLEAN
from tests.samples import write_to_bytes


def test_overview_states_the_reading_of_an_upload(app):
    assert "Read 150 rows" not in app.open_page("overview").text
    assert "Read 40 rows; 4 features (length, width, …)" in app.upload_table(CLEAN).open_page("overview").text


def test_failed_sheet_keeps_the_picker_and_its_own_options(app):
    book = openpyxl.Workbook()
    book.create_sheet("Notes").append(["Only text"])
    for row in [list(CLEAN), *CLEAN.to_numpy().tolist()]:
        book.active.append(row)
    app.upload_table(write_to_bytes(book.save)).open_page("data", sheet="Notes", skip_rows=7)
    assert "only one row" in app.text
    assert "Read 40 rows" in app.set_value("selectbox", "Sheet or object", "Sheet").text
    assert app.session.options.reading.skip_rows is None


def test_missing_code_with_a_decimal_comma(app):
    app.upload_table(CLEAN).open_page("data", data_tab="Missing values")
    app.set_value("text_input", "Missing-value codes", "-99,9")
    assert app.session.options.preprocessing.missing_codes == (-99.9,)


def test_preview_has_the_roles_of_the_preset(app, monkeypatch):
    previews = []
    monkeypatch.setattr(preview, "mount_component", lambda name, key, data, **_: previews.append(data))
    app.open_page("data", dataset="simulated-questionnaire")
    assert {column["name"]: column["roleTitle"] for column in previews[-1]["columns"]}["age"] == "Label"
