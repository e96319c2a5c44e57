import pytest

from tests.samples import make_measurements


@pytest.mark.parametrize("variant", ["sparse", "kernel"])
def test_a_missing_capability_is_explained_once(app, variant):
    app.upload_table(make_measurements()).open_page("components", variant=variant, components_tab="Rotation")
    assert ["has no rotation" in message.value for message in app.test.info] == [True]
    app.open_page("projection", projection_tab="New rows").click_button("Project this row")
    assert "has no outlier test" in app.text
    assert "p-value" not in app.test.dataframe[0].value.columns
