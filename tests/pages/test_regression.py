from tests.multivariate_reference import REFERENCE, WINE


def test_numeric_label_switches_between_classification_and_regression(app):
    app.open_page("classify", dataset="wine", labels=["alcohol"])
    assert app.set_value("selectbox", "Label", "alcohol").charts[0].name == "predicted-vs-measured"
    assert app.set_value("selectbox", "Label", "cultivar").get_widget("selectbox", "Method").value == "lda"


def test_table_without_classes_opens_as_regression_and_predicts_a_typed_row(app):
    app.upload_table(WINE.head(60).drop(columns="cultivar")).open_page("classify", labels=["alcohol"])
    app.set_value("number_input", "Components", 3)
    assert f"{REFERENCE['regression']['rmse_cv'][3]:.4g}" in app.text
    for tab in ("Predictions", "Coefficients"):
        assert len(app.open_page("classify", classify_tab=tab).test.dataframe) == 1
    app.open_page("classify", classify_tab="New rows", typed=WINE.iloc[60, 1:13].tolist())
    predicted = app.test.dataframe[0].value["Predicted alcohol"].item()
    assert round(predicted, 6) == round(REFERENCE["regression"]["predictions"][0], 6)
