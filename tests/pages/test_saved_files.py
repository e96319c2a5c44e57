"""Settings and model files in the dashboard."""

import numpy as np

from pca_lens.export.model_file import encode_model
from pca_lens.export.settings import Settings
from pca_lens.paths import MEMORY_VARIABLE
from tests.samples import analyse_content, convert_to_bytes, make_measurements

TABLE = make_measurements(60).rename(index="plot {}".format).rename_axis("name").reset_index()
TRAINING, BATCH = TABLE[:50], TABLE[50:].assign(mass=TABLE.mass[50:] * np.where(np.arange(10) == 6, 3, 1))


def upload_files(app, **contents):
    files = [(name, convert_to_bytes(content), "text/plain") for name, content in contents.items()]
    return app.set_value("file_uploader", "Upload a table or images", files)


def test_table_with_settings_lists_the_outcome_and_one_undo_removes_them(app):
    settings = Settings.from_study(analyse_content(TRAINING, scale="pareto", leave_out="1")).encode()
    upload_files(app.open_page("overview"), table=BATCH, settings=settings)
    assert "Applied preset = measurements and scale = pareto." in app.text
    assert "Not applied: the exclusion of “plot 0”" in app.text
    app.click_button("Undo: apply the settings")
    assert (app.session.dataset, app.session.project.to_dict()) == ("upload", {})


def test_damaged_files_change_nothing(app):
    app.upload_table(TRAINING).open_page("overview", scale="pareto")
    state, study = app.session.state, analyse_content(TRAINING)
    for content, expected in [
        (encode_model(study)[:-50], "model file is damaged"),
        (Settings.from_study(study).encode()[:-50], "settings were not applied"),
    ]:
        assert expected in upload_files(app, file=content).text
        assert (app.session.state, app.session.model_source) == (state, None)


def test_uploaded_model_scores_a_batch_beside_another_table(app):
    study = analyse_content(TRAINING)
    upload_files(app.open_page("export"), model=encode_model(study), batch=BATCH)
    assert "1 outlier among the 10 scored rows: “plot 56”" in app.text
    np.testing.assert_allclose(app.test.dataframe[0].value.PC1[0], study.transform(BATCH).PC1[56])
    app.click_button("Use the current fit")
    assert "The new rows lack 4 columns" in app.text
    app.click_button("Remove my data")
    assert app.session.private_sources == set()


def test_kernel_model_says_that_it_holds_rows(app):
    assert "no row of the data" in app.open_page("export", export_tab="Model").text
    text = app.open_page("export", variant="kernel").text
    assert ("150 rows of the data" in text, "no row of the data" in text) == (True, False)


def test_upload_over_the_memory_limit_gets_a_message(app, monkeypatch):
    monkeypatch.setenv(MEMORY_VARIABLE, "1e-9")
    assert "limit for all visitors together" in upload_files(app.open_page("overview"), table=TABLE).text
    assert (app.session.dataset, app.session.private_sources) == ("iris", set())


def test_excluding_by_a_pattern_keeps_it_until_one_of_its_rows_returns(app):
    app.upload_table(TRAINING).open_page("data", data_tab="Rows", leave_out="plot 4?")
    names = [f"plot {number}" for number in range(40, 50)]
    app.set_value("multiselect", "Exclude rows by name", [*names, "plot 1"])
    assert app.session.options.preprocessing.leave_out == '2, 41-50, "plot 4?"'
    app.set_value("multiselect", "Exclude rows by name", names[1:])
    assert app.session.options.preprocessing.leave_out == "42-50"


def test_invalid_new_rows_leave_the_earlier_ones(app):
    app.upload_table(TRAINING).open_page("projection", projection_tab="New rows")
    for name, frame in {"valid": BATCH, "invalid": BATCH.drop(columns="mass")}.items():
        label = "A file of new rows, with the same column names"
        app.set_value("file_uploader", label, (name, convert_to_bytes(frame), "text/plain"))
    assert ("lack 1 column" in app.text, app.session.new_rows_source.name) == (True, "valid")


def test_typed_selection_is_highlighted_and_outlasts_naming_it(app):
    app.upload_table(TRAINING).open_page("projection")
    unselected = app.charts[0].json
    app.set_value("text_input", "Lasso rows in the chart, or type their names or numbers", "plot 4?, 2")
    assert app.charts[0].json != unselected
    assert "11 rows selected" in app.click_button("Name as a group").text
    app.click_button("Exclude and refit").open_page("export")
    assert "11 rows (“plot 1”, “plot 40”" in app.text
