"""The Components page's tab that refits under other choices."""

import streamlit as st

from pca_lens.analysis import Study
from pca_lens.analysis.sensitivity import is_sensitivity_done, run_sensitivity
from pca_lens.notes import SuggestedAction
from pca_lens.outputs.figures.sensitivity import SensitivityPlot
from pca_lens.outputs.tables.sensitivity import SensitivityChecks
from pca_lens.ui import charts, controls, messages, tables
from pca_lens.ui.results import show_progress
from pca_lens.ui.session_state import get_session


def show_sensitivity(study: Study) -> None:
    session = get_session()
    if not (session.project.get_view(SensitivityPlot).in_report and is_sensitivity_done(study)):
        placeholder = st.empty()
        with placeholder.container():
            st.markdown(
                "Do the findings depend on your choices? This refits the table with another scaling, a log, "
                "the outliers excluded, another imputation and the robust fit, as far as they apply."
            )
            arguments = {"sensitivity.in_report": True}, "check the findings"
            if not st.button("Check the findings", on_click=session.update, args=arguments, type="primary"):
                return
        placeholder.empty()
    with messages.explain_unavailable():
        _show_result(study)


def _show_result(study: Study) -> None:
    with show_progress():
        result = run_sensitivity(study)
    plot = controls.ViewControls(SensitivityPlot, study)
    with controls.create_row():
        plot.show("first", "second", width=190)
    chart_column, text_column = st.columns([5, 2], gap="medium")
    with chart_column:
        charts.show_figure(study, plot.view)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown("Use on all pages:", width="content")
            for refit in result.refits:
                messages.show_action(SuggestedAction(refit.alternative.title, refit.alternative.changes))
    with text_column:
        st.header("Do the findings hold?")
        for conclusion in result.conclusions:
            icon = ":green[:material/check:]" if conclusion.holds else ":orange[:material/warning:]"
            st.markdown(f"{icon} {messages.escape_markdown(conclusion.text)}")
        for failure in result.failures:
            messages.show_caption(failure)
    with st.expander("Evidence by alternative"):
        tables.show_table(study, SensitivityChecks())
