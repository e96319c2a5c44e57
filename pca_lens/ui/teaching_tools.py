"""The sidebar's tools for a teacher, which are folded away and cost nothing until they are opened."""

from functools import partial

import streamlit as st

from pca_lens.export.summary import build_file_stem
from pca_lens.ui import authoring, messages, presentation
from pca_lens.ui.results import get_current_study
from pca_lens.ui.session_state import get_session
lazy from pca_lens.ui.handout import build_handout


def show_teaching_tools() -> None:
    def store_state() -> None:  # Streamlit would close the expander on every other page
        st.session_state.is_teaching = st.session_state.teach

    is_open = st.session_state.get("is_teaching", False)
    expander = st.sidebar.expander("Teach", is_open, key="teach", type="compact", on_change=store_state)
    if not expander.open:
        return
    show_button = partial(st.button, type="tertiary")
    with expander, st.container(key="teaching-tools", gap=None), messages.explain_unavailable():
        show_button("Present (P)", "present", icon=":material/present_to_all:")  # presentation.js handles it
        if show_button("QR code of this view", icon=":material/qr_code:"):
            presentation.show_qr_code()
        study = get_current_study()
        if show_button("Add this view to a lesson", icon=":material/add:"):
            authoring.show_step_dialog(study)
        st.download_button(
            "Offline handout",
            partial(build_handout, study, get_session().project),
            f"{build_file_stem(study, 'handout')}.html",
            help="One HTML file with live charts, which needs no server. It contains the data.",
            on_click="ignore",
            icon=":material/download:",
            type="tertiary",
        )
