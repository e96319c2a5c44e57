import numpy as np
import pandas as pd


def test_choosing_a_data_type_resets_the_steps_and_the_scale(app):
    app.open_page("overview", dataset="simulated-spectra", steps=["msc"], scale="pareto")
    assert app.get_widget("selectbox", "Data type").value == "spectra"
    app.set_value("selectbox", "Data type", "measurements")
    assert app.get_widget("selectbox", "Scaling").value == "standard"
    assert app.session.project.to_dict() == {"preset": "measurements"}


def test_a_data_type_that_fails_can_be_changed_back(app):
    app.upload_table(pd.DataFrame(np.random.default_rng(0).normal(size=(20, 3)), columns=list("abc")))
    assert "negative" in app.open_page("overview", preset="counts").text
    assert app.set_value("selectbox", "Data type", "measurements").charts


def test_intensities_show_their_own_imputation_and_their_zeros(app):
    values = np.random.default_rng(0).lognormal(16, 1, (6, 30)) * (1 - np.eye(6, 30))
    app.upload_table(pd.DataFrame(values).add_prefix("P"))
    app.open_page("data", preset="intensities", missing_codes=[], data_tab="Missing values")
    assert app.get_widget("button_group", "A row with a missing value").value == "preset"
    assert "6 in all" in app.text
