"""The sidebar of every page: undo, the data set, its scaling, the colour column and the convention."""

from functools import partial

import streamlit as st

from pca_lens.notes import Problem, truncate_text
from pca_lens.outputs.parameters import Choice
from pca_lens.preprocessing.presets import PRESETS
from pca_lens.ui import controls, datasets, messages, opening
from pca_lens.ui.results import get_current_study
from pca_lens.ui.session_state import UPLOAD, Session, get_default_dataset, get_session
from pca_lens.ui.session_store import SESSIONS
from pca_lens.ui.uploader import show_uploader
from pca_lens.ui.variant_controls import show_variant_controls
from pca_lens.views import Display

_DATA_TYPE = Choice(
    "Data type",
    {preset.get_name(): preset.title for preset in PRESETS},
    help="Detected from the table. It sets the preprocessing steps and the scaling that its field uses.",
)
_SCALING = Choice(
    "Scaling",
    {"standard": "Standardise", "none": "Centre only", "pareto": "Pareto"},
    help="Standardise gives every feature the same weight, whatever its unit. Centre only suits features "
    "in one unit, such as pixels. Pareto lies between.",
)
_CONVENTION = Choice(
    "Convention",
    {"r": "R, MATLAB", "sklearn": "scikit-learn", "factominer": "FactoMineR"},
    help="Tools differ in dividing by n or by n − 1, which changes scores and variances a little. "
    "Signs are arbitrary and are not matched: flip an axis on the Projection page.",
)


def show_sidebar() -> None:
    with st.sidebar:
        _show_history_controls(get_session())
        _show_source_controls(get_session())
        try:
            study = get_current_study()
        except Problem:  # the page displays it
            if preset := get_session().options.preprocessing.preset:  # it may be the cause
                controls.show_control("preset", _DATA_TYPE, preset)
            show_variant_controls(None)
            return
        controls.show_control("preset", _DATA_TYPE, study.matrix.preset.get_name())
        controls.show_control("scale", _SCALING, study.scale, disabled=bool(study.variant.required_scale))
        controls.ViewControls(Display, study).show("colour")
        controls.show_control("convention", _CONVENTION, study.convention)
        if study.convention != "r":
            st.caption("Signs are arbitrary. If a plot is mirrored, flip its axis on the Projection page.")
        controls.ViewControls(Display, study).show("full_precision")
        show_variant_controls(study)


def show_table_uploader(name: str) -> None:
    show_uploader(
        "Upload a table or images",
        name,
        partial(opening.queue_files, get_session()),
        accept_multiple_files=True,
        help="CSV or other text, a workbook, a statistics program's file, one photo, several images, "
        "a zip, or a PCA Lens project, settings or model file. It is never saved, and only you see it.",
    )


def _show_history_controls(session: Session) -> None:
    undo_stack, redo_stack = session.history.undo_stack, session.history.redo_stack
    with st.container(key="history", gap=None):
        st.button(
            _format_label(f"Undo: {undo_stack[-1].description}") if undo_stack else "Undo",
            "undo",
            on_click=session.undo,
            icon=":material/undo:",
            type="tertiary",
            disabled=not undo_stack,
        )
        if redo_stack:
            label = _format_label(f"Redo: {redo_stack[-1].description}")
            st.button(label, "redo", on_click=session.redo, icon=":material/redo:", type="tertiary")


def _show_source_controls(session: Session) -> None:
    titles = {
        name: session.get_dataset_title(name) for name in (*datasets.get_titles(), get_default_dataset())
    }
    if session.state.upload or session.dataset == UPLOAD:
        titles[UPLOAD] = f"Yours: {session.get_dataset_title(UPLOAD)}"
    controls.show_control("dataset", Choice("Dataset", titles), session.dataset)
    show_table_uploader("files")
    with st.container(key="source-actions", gap=None):
        if st.button("Paste or type a table", icon=":material/edit:", type="tertiary"):
            opening.show_typing_dialog()
        _show_upload_actions(session)


def _show_upload_actions(session: Session) -> None:
    state = session.state
    show_button = partial(st.button, type="tertiary")
    if state.upload and state.dataset != UPLOAD:
        label = _format_label(f"Back to {state.upload.identity.name}")
        show_button(label, on_click=session.update, args=({"dataset": UPLOAD},), icon=":material/history:")
    elif state.previous:
        label = _format_label(f"Back to {state.previous[0].identity.name}")
        show_button(label, on_click=session.open_previous_upload, icon=":material/history:")
    if state.upload or session.private_sources:
        show_button(
            "Remove my data",
            on_click=_remove_private_data,
            icon=":material/delete:",
            help="Deletes your uploads, their settings and your downloads from the server. There is no undo.",
        )


def _remove_private_data() -> None:
    session = get_session()
    SESSIONS.discard_private_data(session.browser_secret)
    session.confirmations.append("Your data is removed from the server.")


def _format_label(text: str) -> str:
    return messages.escape_markdown(truncate_text(text, 48))
