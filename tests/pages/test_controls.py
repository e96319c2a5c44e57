import numpy as np
import pytest

from tests.samples import convert_to_bytes, make_measurements


def get_x_title(app):
    return app.figure.layout.xaxis.title.text


def test_default_dataset_is_iris_and_the_sidebar_updates_the_chart(app):
    assert get_x_title(app.open_page("overview")) == "PC1 (92.5%)"
    assert get_x_title(app.set_value("selectbox", "Scaling", "standard")) == "PC1 (73.0%)"
    assert get_x_title(app.set_value("selectbox", "Dataset", "breast-cancer")) == "PC1 (44.3%)"


def test_one_changed_cell_in_a_large_upload_invalidates_the_cache(app):
    frame = make_measurements(60_000)
    before = get_x_title(app.upload_table(frame).open_page("overview", scale="none"))
    frame.loc[31_234, "mass"] = 1e5
    variances = np.linalg.eigvalsh(frame.cov(numeric_only=True))
    assert (
        before
        != get_x_title(app.upload_table(frame).open_page("overview", scale="none"))
        == f"PC1 ({variances[-1] / variances.sum():.1%})"
    )


def test_error_replaces_the_result_until_its_action_is_applied(app):
    frame = make_measurements()
    frame.loc[3, "mass"] = -2
    app.upload_table(frame).open_page("overview").open_page("overview", transform="log")
    assert "“mass” holds -2" in app.text
    assert app.charts == []
    assert not app.click_button("Exclude these rows").test.error
    assert app.charts


def test_declined_question_becomes_a_note_with_its_action(app):
    frame = make_measurements()
    frame.loc[0, "site"] = "North"
    app.upload_table(frame).open_page("overview").click_button("No")
    assert "No" not in [button.label for button in app.test.button]
    assert "Merged spellings" in app.click_button("Merge them").text


def test_unreadable_file_still_shows_the_reading_controls(app):
    frame = make_measurements().rename(
        columns=dict(zip(["length", "width", "depth"], ["длина", "ширина", "Ђѓќђ"], strict=True))
    )
    app.upload_table(convert_to_bytes(frame).decode().encode("cp1251")).open_page("data")
    assert "choose its encoding" in app.text
    assert "40 rows and 5 columns" in app.set_value("selectbox", "Encoding", "cp1251").text


def test_roles_are_set_by_a_pattern_or_a_column_range(app):
    app.upload_table(make_measurements(20, 400)).open_page("data", data_tab="Columns")
    app.set_value("multiselect", "Select columns here or in the table", ["f1*", "f390:f399"]).click_button(
        "Excluded"
    )
    assert "20 rows · 279 features" in app.open_page("overview").text


def test_selection_is_named_excluded_and_restored(app):
    app.open_page("projection").set_value(
        "text_input", "Lasso rows in the chart, or type their numbers", "1-50"
    )
    assert "50 rows selected" in app.text
    assert [trace.name for trace in app.click_button("Name as a group").figure.data] == [
        "selected",
        "other rows",
    ]
    app.set_value("text_input", "Lasso rows in the chart, or type their numbers", "51-150").click_button(
        "Exclude and refit"
    )
    assert get_x_title(app) == "PC1 (76.5%)"
    assert get_x_title(app.click_button("Undo: exclude 100 rows")) == "PC1 (92.5%)"


def test_flip_applies_to_charts_and_tables(app):
    before = app.open_page("projection").figure.data[0].y
    np.testing.assert_allclose(app.open_page("projection", flip=(2,)).figure.data[0].y, -before)
    loadings = app.open_page("components", components_tab="Loadings").test.dataframe[0].value
    assert loadings.PC2.abs().max() == -loadings.PC2.min()


def test_group_too_small_for_an_ellipse_is_named(app):
    assert "to draw one: “versicolor”" in app.open_page("projection", rows="1-52", outline="new").text


def test_typed_row_is_classified(app):
    app.open_page("classify", classify_tab="New rows", typed=(5.0, 3.5, 1.4, 0.2))
    assert "This row is classified as “setosa”" in app.text


def test_classifying_one_class_offers_the_other_rows(app):
    assert "needs a label" in app.open_page("classify", rows="1-50").text
    assert app.click_button("Use all rows").charts


@pytest.mark.parametrize(
    "query",
    [
        {"dataset": "../../etc/passwd"},
        {"dataset": "file"},
        {"scale": "big"},
        {"y": "9"},
        {"colour": "gone"},
        {"exclude": '["gone"]'},
        {"nonsense": "1"},
    ],
    ids=str,
)
def test_invalid_url_falls_back_with_a_message(app, query):
    app.test.query_params.update(query)
    assert get_x_title(app.open_page("projection")) == "PC1 (92.5%)"
    assert "address" in app.test.warning[0].value


def test_ellipse_and_outlier_level_controls_are_independent(app):
    app.open_page("outliers").set_value("selectbox", "Confidence level", 0.99)
    assert "with 99% confidence" in app.text
    assert "95% prediction ellipses" in app.open_page("projection", outline="new").text
    assert "90% prediction ellipses" in app.set_value("selectbox", "Ellipse level", 0.9).text
    assert "with 99% confidence" in app.open_page("outliers").text
