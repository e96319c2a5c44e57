"""Open uploaded, pasted and typed tables. The current analysis stays until the new one has succeeded."""

import io
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

from pca_lens.export.container import MODEL_FORMAT, PROJECT_FORMAT
from pca_lens.export.project_file import decode_project
from pca_lens.export.settings import Settings, is_settings_file
from pca_lens.export.settings_transfer import apply_valid_settings
from pca_lens.notes import Problem, quote_items, quote_text
from pca_lens.project import Project
from pca_lens.reading import Source, is_image, is_sample_count_file
from pca_lens.ui import messages
from pca_lens.ui.memory import MEMORY, RESULT_SIZE_FACTOR, MemoryLimitError
from pca_lens.ui.results import show_progress
from pca_lens.ui.scoring import store_scoring_files
from pca_lens.ui.session_state import UPLOAD, PendingUpload, Session, get_session
from pca_lens.ui.workspace import Workspace

_PASTED_NAME, _TYPED_NAME = "pasted.txt", "typed.txt"
_GRID_ROW_COUNT, _GRID_COLUMN_COUNT = 10, 6


def queue_files(session: Session, files: Sequence[tuple[str, bytes]]) -> None:
    """Queue uploaded files by their kind, or raise a Problem. Beside a model file, a table is its batch."""
    if any(MODEL_FORMAT.matches(content) for _, content in files):
        store_scoring_files(session, files)
        session.update({"export_tab": "Model"})
        session.requested_page = "export"
        return
    if tables := [file for file in files if not is_settings_file(file[1])]:
        _queue_table(session, tables)
    elif session.pending_upload and session.pending_upload.problem:
        session.pending_upload = None
    session.pending_settings = next((content for _, content in files if is_settings_file(content)), None)


def apply_pending_settings(session: Session) -> None:
    """Apply those of the pending settings that are valid for the current table, and list the outcome."""
    if not (content := session.pending_settings) or session.pending_upload:  # they wait for their table
        return
    try:
        workspace = session.workspace
        with show_progress():
            applied = apply_valid_settings(
                Settings.decode(content), workspace.source.digest, workspace.get_table, workspace.get_study
            )
    except Problem as problem:
        session.messages.append(f"The settings were not applied. {problem}")
    except Exception:
        session.pending_settings = None  # or every later run would fail in the same way
        raise
    else:
        tabs = {name: value for name, value in session.project.to_dict().items() if name.endswith("_tab")}
        session.reset(applied.project.to_dict() | tabs, "apply the settings")
        session.confirmations.append(applied.describe_applied())
        session.messages += filter(None, [" ".join(applied.differences)])
    session.pending_settings = None


def open_pending_upload(session: Session) -> None:
    """Analyse the pending upload, and open it or record why not. An interrupted run leaves it pending."""
    if not (pending := session.pending_upload) or pending.problem:
        return
    try:
        with show_progress():
            earlier_project = _find_earlier_project(session, pending)
            project = earlier_project or _analyse_upload(pending)
    except MemoryLimitError as error:
        session.pending_upload, session.pending_settings = None, None
        session.messages.append(f"{quote_text(pending.name)} was not opened. {error}")
        return
    except Problem as problem:
        if session.pending_upload is pending:
            # The traceback's frames would keep the parsed table in memory.
            session.pending_upload = replace(pending, problem=Problem(str(problem), problem.action))
        return
    except Exception:
        session.pending_upload = None  # or every later run would fail in the same way
        raise
    if session.pending_upload is not pending:  # a concurrent run has opened or replaced it
        return
    if earlier_project and session.state.upload:
        session.confirmations.append(f"Your work on {quote_text(pending.name)} is reapplied.")
        if (metadata_name := session.state.upload.identity.metadata_name) and not pending.saved:
            session.messages.append(
                f"Upload the metadata {quote_text(metadata_name)} again, on the Data page."
            )
    session.open_upload(pending.workspace, project, pending.name)
    if pending.saved:
        session.new_rows_source = pending.saved.new_rows
        session.requested_page = "" if earlier_project else pending.saved.page


def show_failed_upload(session: Session) -> None:
    if not (pending := session.pending_upload) or not (problem := pending.problem):
        return

    def open_anyway(page: str, project: Project) -> None:
        session.open_upload(pending.workspace, project, pending.name)
        session.requested_page = page

    def dismiss_failure() -> None:
        session.pending_upload, session.pending_settings = None, None

    st.error(
        messages.escape_markdown(
            f"{quote_text(pending.name)} was not opened, so nothing has changed. {problem}"
        )
    )
    with st.container(horizontal=True):
        if problem.action:
            arguments = ("", Project().update(problem.action.changes))
            st.button(
                messages.escape_markdown(problem.action.label),
                "fix-upload",
                on_click=open_anyway,
                args=arguments,
            )
        st.button("Open it and adjust how it is read", on_click=open_anyway, args=("data", Project()))
        st.button("Dismiss", on_click=dismiss_failure, type="tertiary")


@st.dialog("Paste or type a table", width="medium")
def show_typing_dialog() -> None:
    texts, titles = _find_entered_texts(get_session()), ["Paste", "Type into a grid"]
    paste_tab, grid_tab = st.tabs(titles, default=titles[next(iter(texts), None) == _TYPED_NAME])
    with paste_tab, st.form("paste", border=False):
        text = st.text_area(
            "Cells from a spreadsheet, or lines of numbers",
            texts.get(_PASTED_NAME, ""),
            height=220,
            placeholder="2, 0, -1.4\n2.2, 0.2, -1.5",
        )
        if st.form_submit_button("Analyse", type="primary"):
            _submit_text(_PASTED_NAME, text)
    with grid_tab, st.form("grid", border=False):
        st.caption("Rows and columns that stay empty are ignored.")
        grid = st.data_editor(_build_grid(texts.get(_TYPED_NAME)), num_rows="add", hide_index=True).fillna("")
        if st.form_submit_button("Analyse the grid", type="primary"):
            is_filled = grid != ""
            cells = grid.loc[is_filled.any(axis=1), is_filled.any()]
            _submit_text(_TYPED_NAME, cells.to_csv(sep="\t", index=False))


def _queue_table(session: Session, files: Sequence[tuple[str, bytes]]) -> None:
    """Make one table or project file, or one file for each sample, the pending upload."""
    images = [(name, content) for name, content in files if is_image(content)]
    samples = images or [(name, content) for name, content in files if is_sample_count_file(content)]
    opened = sorted(samples) if len(samples) > 1 else files[:1]
    if ignored := sorted({name for name, _ in files} - {name for name, _ in opened}):
        session.messages.append(f"One table opens at a time, so {quote_items(ignored)} did not.")
    source, content = Source(tuple(opened)), opened[0][1]
    saved = decode_project(content) if PROJECT_FORMAT.matches(content) else None
    if saved and saved.new_rows:
        MEMORY.reserve_files(saved.new_rows, RESULT_SIZE_FACTOR)
    workspace = Workspace(MEMORY.reserve_files(saved.source if saved else source))
    session.pending_upload = PendingUpload(source.name, workspace, saved)


def _analyse_upload(pending: PendingUpload) -> Project:
    if pending.saved:
        return pending.saved.build_project(pending.workspace.get_study)
    pending.workspace.get_study(Project().options)
    return Project()


def _find_earlier_project(session: Session, pending: PendingUpload) -> Project | None:
    """Return the work on the file that the session is asking for, if `pending` is that file."""
    upload = session.state.upload
    if not upload or upload.source or upload.identity.digest != pending.workspace.source.digest:
        return None
    is_other_project_file = pending.saved and pending.name != upload.identity.name
    return None if is_other_project_file else session.state.get_project(UPLOAD)


def _find_entered_texts(session: Session) -> dict[str, str]:
    """Return the last pasted and the last typed table by name, the more recent first."""
    state, texts = session.state, dict[str, str]()
    for source in (
        session.pending_upload.workspace.source if session.pending_upload else None,
        state.upload.source if state.upload else None,
        state.previous[0].source if state.previous else None,
    ):
        if source and source.name in (_PASTED_NAME, _TYPED_NAME):
            texts.setdefault(source.name, source.files[0][1].decode(errors="replace"))
    return texts


def _build_grid(text: str | None) -> pd.DataFrame:
    columns = [f"x{number}" for number in range(1, _GRID_COLUMN_COUNT + 1)]
    cells = pd.read_csv(io.StringIO(text), sep="\t", dtype=str, na_filter=False) if text else pd.DataFrame()
    return cells.reindex(index=range(max(len(cells) + 1, _GRID_ROW_COUNT)), columns=columns, fill_value="")


def _submit_text(name: str, text: str) -> None:
    try:
        if not text.strip():
            raise Problem("The table is empty. Enter at least three rows of two numbers.")
        queue_files(get_session(), [(name, text.encode())])
    except Problem as problem:
        messages.show_problem(problem)
    else:
        st.rerun()
