import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_lens.preprocessing.steps import STEPS
from tests.samples import convert_to_bytes, make_measurements

FRAME = make_measurements(30, 6)
VALUES = FRAME.drop(columns="site").to_numpy()


def get_values(app):
    return app.session.workspace.get_study(app.session.options).matrix.values


def select_top(values, count):
    return values[:, np.sort(values.var(axis=0).argsort()[-count:])]


def test_steps_are_added_edited_reordered_and_removed(app):
    app.upload_table(FRAME).open_page("data", data_tab="Steps", transform="log")
    app.set_value("selectbox", "Add a step", "Most variable features")
    app.set_value("number_input", "Features to keep", 3)
    assert_allclose(get_values(app), select_top(np.log(VALUES), 3))
    app.click_button("Move down")
    assert_allclose(get_values(app), np.log(select_top(VALUES, 3)))
    app.click_button("Remove")
    assert_allclose(get_values(app), np.log(VALUES))


def test_a_step_that_fails_can_be_removed(app):
    app.upload_table(FRAME.assign(mass=FRAME.mass - 1e4)).open_page("data", data_tab="Steps")
    assert "“mass” holds" in app.set_value("selectbox", "Add a step", "ln(x)").text
    assert not app.click_button("Remove").test.error


@pytest.mark.parametrize("step_type", STEPS)
def test_every_step_has_a_control_for_each_parameter(app, step_type):
    app.upload_table(FRAME).open_page("data", data_tab="Steps").set_value(
        "selectbox", "Add a step", step_type.title
    )
    keys = [
        widget.key for kind in ("number_input", "selectbox", "toggle") for widget in getattr(app.test, kind)
    ]
    prefix = f"step-0-{step_type.get_name()}-"
    assert {key.partition(prefix)[2] for key in keys if prefix in key} == set(step_type.__struct_fields__)
    assert app.session.options.preprocessing.steps[0].startswith(step_type.get_name())


def upload_metadata(app, frame):
    app.test.main.file_uploader[0].set_value(("metadata.csv", convert_to_bytes(frame), "text/csv"))
    return app.run()


def test_metadata_colours_the_rows_and_a_wrong_file_changes_nothing(app):
    named = FRAME.assign(name=[f"plot {number}" for number in range(30)])
    app.upload_table(named.drop(columns="site")).open_page("data", data_tab="Metadata", scale="pareto")
    upload_metadata(app, named[["name", "site", "mass"]][::-1])
    assert "matches no row" in upload_metadata(app, FRAME).text
    points = {
        trace.name: list(trace.customdata) for trace in app.open_page("overview").figure.data if trace.name
    }
    assert points == {site: list(rows) for site, rows in FRAME.groupby("site").groups.items()}
    assert "Pareto-scaled" in app.text


def test_batch_removal_is_added_before_the_selection_of_features(app):
    app.upload_table(FRAME).open_page("data", data_tab="Steps", top=3)
    app.set_value("selectbox", "Add a step", "Remove a batch effect")
    assert app.session.options.preprocessing.steps == ("remove_batch:label=site", "top:count=3")


def test_an_example_offers_metadata_only_if_its_rows_have_names(app):
    assert "Metadata" not in [tab.label for tab in app.open_page("data", dataset="iris").test.tabs]
    assert "Metadata" in [tab.label for tab in app.open_page("data", dataset="simulated-counts").test.tabs]
