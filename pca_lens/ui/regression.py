"""The Classify page for a numeric target: principal component regression."""

from functools import partial

import streamlit as st

from pca_lens.analysis import Study, classification, regression
from pca_lens.outputs.figures.regression import ErrorCurve, PredictionPlot
from pca_lens.outputs.tables.regression import Predictions, RegressionCoefficients, RegressionErrors
from pca_lens.ui import charts, controls, messages, new_rows, tables
from pca_lens.ui.session_state import get_session

_MAX_LISTED_ROW_COUNT = 10_000


def is_regression_selected(study: Study) -> bool:
    return get_session().project.get_view(PredictionPlot).is_selected(study)


def show_target_control(study: Study, label: str = "", response: str = "") -> None:
    """Show the choice among the labels to classify and the responses to regress. One of them is current."""
    labels = classification.get_classifiable_labels(study)
    responses = {
        f"{name} (regression)" if name in labels else name: name
        for name in [*regression.get_numeric_labels(study), *filter(None, [response])]
    }
    titles = [*labels, *responses]
    current = label or next(title for title, name in responses.items() if name == response)

    def get_changes(title: str) -> dict[str, str | None]:
        changes = {
            "predicted_vs_measured.response": responses.get(title),
            "predicted_vs_measured.n_components": None,
        }
        return changes if title in responses else changes | {"decision_regions.label": title}

    binding = controls.bind_widget("target", current, get_changes)
    st.selectbox("Label", titles, titles.index(current), width=160, **binding)


def show_regression(study: Study) -> None:
    task = controls.ViewControls(PredictionPlot, study)
    spec = task.view
    with controls.create_row():
        show_target_control(study, response=spec.response)
        task.show("n_components", width=140)
    chart_column, metrics_column = st.columns([7, 2], gap="medium")
    with chart_column:
        charts.show_scatter_figure(study, spec, zoom_key=spec)
    with metrics_column:
        _show_metrics(study, spec)
    tabs = {
        "Error against k": partial(_show_errors, study, spec),
        "Predictions": partial(
            tables.show_table, study, spec.derive(Predictions), "%.4f", _MAX_LISTED_ROW_COUNT
        ),
        "Coefficients": partial(tables.show_table, study, spec.derive(RegressionCoefficients)),
        "New rows": partial(_show_new_rows, study, spec),
    }
    controls.show_tabs("classify_tab", tabs)


def _show_metrics(study: Study, spec: PredictionPlot) -> None:
    validation = spec.cross_validate(study)
    st.metric("RMSE, cross-validated", f"{validation.rmse[spec.n_components]:,.4g}")
    st.metric("R², cross-validated", f"{validation.r2[spec.n_components]:.3f}")
    messages.show_caption(
        f"Principal component regression on {len(validation.rows):,} rows, with {validation.description}. "
        f"Each fold repeats the preprocessing and the PCA. The mean alone gives {validation.rmse[0]:,.4g}."
    )
    if not validation.recommended_count:
        st.warning("No number of components predicts clearly better than the mean.")


def _show_errors(study: Study, spec: PredictionPlot) -> None:
    charts.show_figure(study, spec.derive(ErrorCurve))
    tables.show_table(study, RegressionErrors(spec.response), "%.4f")


def _show_new_rows(study: Study, spec: PredictionPlot) -> None:
    validation = spec.cross_validate(study)
    new_rows.show_new_row_controls(validation.study)
    if rows := new_rows.get_new_rows(validation.study):
        predictions = validation.regression.predict_new_rows(rows, spec.n_components)
        new_rows.show_new_row_table(validation.study, rows, {f"Predicted {spec.response}": predictions})
