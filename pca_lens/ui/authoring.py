"""Write a lesson from the dashboard's views. The browser stores the draft, which is the file's text."""

import io
import os
import re
import zipfile
from collections.abc import Iterable
from functools import partial
from pathlib import PurePath
from urllib.parse import urlencode

import streamlit as st
lazy import pandas as pd

from pca_lens.analysis import Study, analyse
from pca_lens.analysis.study import cache_per_study
from pca_lens.export.project_file import PROJECT_EXTENSION, encode_project
from pca_lens.notes import Problem, format_count, quote_items
from pca_lens.outputs.spec import TableSpec
from pca_lens.outputs.tables import TABLES
from pca_lens.paths import FILE_VARIABLE
from pca_lens.project import Project
from pca_lens.reading import Source
from pca_lens.specs import format_spec
from pca_lens.teaching import lesson_file
from pca_lens.teaching.answers import TableQuery, compute_values, format_values
from pca_lens.teaching.course import DATA_SUFFIXES
from pca_lens.teaching.lesson_file import Lesson, LessonStep
from pca_lens.ui import datasets, messages, query_params
from pca_lens.ui.controls import MAX_OPTION_COUNT
from pca_lens.ui.session_state import DRAFT_KEY, Session, get_session
from pca_lens.ui.workspace import open_command_file
from pca_lens.views import VIEWS


@st.dialog("Add this view to a lesson", width="medium")
def show_step_dialog(study: Study) -> None:
    session = get_session()
    draft = session.browser_storage.get(DRAFT_KEY, "")
    title = "" if draft else st.text_input("Title of the lesson", "My lesson")
    text = st.text_area("Text", height=80, placeholder="What to look at in this view")
    question = st.text_input("Question", placeholder="Optional")
    answer, tolerance = None, None
    try:
        answer, tolerance = _show_answer_controls(session, study)
    except Problem as problem:
        st.error(messages.escape_markdown(str(problem)))
        return
    if st.button("Add the step", type="primary"):
        step = LessonStep(build_view(session), text.strip(), question.strip(), answer, tolerance)
        draft = draft or lesson_file.format_header(title.strip() or "My lesson")
        session.browser_storage[DRAFT_KEY] = draft.rstrip("\n") + "\n" + lesson_file.format_step(step)
        session.confirmations.append("The step is added. Download the lesson under Learn, Lessons.")
        st.rerun()


def show_draft() -> None:
    """Show the draft for editing and download, if there is one."""
    session = get_session()
    if not (draft := session.browser_storage.get(DRAFT_KEY)):
        return

    def store_draft(text: str | None = None) -> None:
        session.browser_storage[DRAFT_KEY] = st.session_state.draft_text if text is None else text

    st.subheader("Your lesson")
    st.session_state.draft_text = draft
    st.text_area(
        "Lesson file", key="draft_text", height=260, on_change=store_draft, label_visibility="collapsed"
    )
    try:
        lesson = lesson_file.parse_lesson("The lesson", draft)
    except Problem as problem:
        st.error(messages.escape_markdown(str(problem)))
        return
    sources = {_get_file_name(source): source for source in _find_own_sources(session)}
    names = {step.parameters.get("dataset", "") for step in lesson.steps} - {*datasets.get_titles()}
    if absent := sorted(names - {*sources}):
        st.warning(messages.escape_markdown(f"The download lacks {quote_items(absent)}. Upload it again."))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            f"Download the course ({format_count(len(lesson.steps), 'step')})",
            partial(encode_course, lesson, [sources[name] for name in sorted(names & {*sources})]),
            "course.zip",
            on_click="ignore",
            icon=":material/download:",
            type="primary",
        )
        with st.popover("Discard"):
            st.button("Discard this lesson", on_click=store_draft, args=("",))
        st.caption("Unzip it into a directory, and start `pca-lens --course DIR`.", width="content")


def build_view(session: Session) -> str:
    """Return the link of the current view, in which an upload has the name of its file in the course."""
    dataset = (
        session.dataset if datasets.is_shared(session.dataset) else _get_file_name(session.workspace.source)
    )
    project = session.project.update({"lesson": None, "step": None})
    parameters = query_params.encode_parameters(project, dataset, session.page)
    return f"{session.page}?{urlencode(parameters, safe='[],')}"


def encode_course(lesson: Lesson, sources: Iterable[Source]) -> bytes:
    """Return a zip archive of `lesson` and the files of `sources`."""
    stem = re.sub(r"\W+", "-", lesson.title.lower()).strip("-")[:60] or "lesson"
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(stem + lesson_file.LESSON_SUFFIX, lesson.source_text)
        for source in sources:
            content = (
                source.files[0][1] if _is_plain_file(source) else encode_project(analyse(source), Project())
            )
            archive.writestr(_get_file_name(source), content)
    return buffer.getvalue()


def _show_answer_controls(session: Session, study: Study) -> tuple[TableQuery | None, float | None]:
    """Return the cell that the teacher chooses as the answer, and its tolerance."""
    table_types = {table_type.title: table_type for table_type in TABLES}
    title = st.selectbox(
        "Table with the answer", table_types, None, placeholder="None: the step has no answer"
    )
    if not title:
        return None, None
    spec = _derive_spec(session, table_types[title])
    with st.spinner("Working…"):  # a dialog cannot write to the page's progress bar
        rows, columns = _list_labels(study, spec)
    with st.container(horizontal=True):
        row = st.selectbox("Row", rows, accept_new_options=len(rows) == MAX_OPTION_COUNT)
        column = st.selectbox("Column", columns, accept_new_options=len(columns) == MAX_OPTION_COUNT)
        tolerance = st.number_input("Tolerance (±)", 0.0, value=None, format="%g", placeholder="3 digits")
    query = TableQuery(format_spec(spec), row or (), column or ())
    messages.show_caption(f"The answer is {format_values(compute_values(study, query))}.")
    return query, tolerance


def _derive_spec(session: Session, table_type: type[TableSpec]) -> TableSpec:
    """Return `table_type` with the settings of the figure that has the same parameters, if any."""
    base = next(each for each in table_type.__mro__ if "page" in vars(each))
    view_type = next((each for each in VIEWS if not each.parent and issubclass(each, base)), None)
    return (
        session.project.get_view(view_type).derive(table_type)
        if table_type.page and view_type
        else table_type()
    )


@cache_per_study
def _list_labels(study: Study, spec: TableSpec) -> tuple[list[str], ...]:
    table: pd.DataFrame = spec.build(study)
    return tuple(axis[:MAX_OPTION_COUNT].astype(str).unique().tolist() for axis in table.axes)


def _find_own_sources(session: Session) -> list[Source]:
    """Return the command's file and the uploads in memory, the most recent last."""
    states = [entry.state for entry in session.history.undo_stack] + [session.state]
    sources = [state.upload.source for state in states if state.upload and state.upload.source]
    if FILE_VARIABLE in os.environ:
        sources.insert(0, open_command_file(os.environ[FILE_VARIABLE]).workspace.source)
    return sources


def _is_plain_file(source: Source) -> bool:
    return (
        len(source.files) == 1
        and not source.metadata
        and PurePath(source.name).suffix.lower() in DATA_SUFFIXES
    )


def _get_file_name(source: Source) -> str:
    """Return the name of `source` in a course. Several files travel as one project file."""
    name = re.sub(r"[^\w. -]+", "-", source.name).lstrip(".")
    return name if _is_plain_file(source) else f"{name}.{PROJECT_EXTENSION}"
