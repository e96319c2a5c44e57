"""Show text, notes and problems. Anything that may hold user text passes through `escape_markdown`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from pca_lens.notes import Note, Problem, SuggestedAction, truncate_text
from pca_lens.ui.session_state import get_session

# Streamlit links URLs and replaces :codes: and arrows even when they are escaped, but not in a code span.
_NEEDS_CODE_SPAN = re.compile(
    r"([^\s“”]*(?:://|www\.|@|:\S+:|:\w+\[|->|<-|--|[<>~]=)[^\s“”]*)", re.IGNORECASE
)


def escape_markdown(text: str) -> str:
    """Return Markdown that renders as `text`."""

    def wrap_in_code_span(part: str) -> str:
        fence = "`" * (1 + max(map(len, re.findall("`+", part)), default=0))
        return f"{fence} {part} {fence}"

    parts = _NEEDS_CODE_SPAN.split(" ".join(text.split()))
    return "".join(
        wrap_in_code_span(part) if index % 2 else re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", part)
        for index, part in enumerate(parts)
    )


def show_message(text: str) -> None:
    st.markdown(escape_markdown(text))


def show_caption(text: str) -> None:
    st.caption(escape_markdown(text))


def show_action(action: SuggestedAction, key: str | None = None, **widget: Any) -> None:
    label = escape_markdown(truncate_text(action.label))
    description = action.label[:1].lower() + action.label[1:]
    st.button(label, key, on_click=get_session().update, args=(action.changes, description), **widget)


def show_problem(problem: Problem, is_error: bool = True) -> None:
    (st.error if is_error else st.info)(escape_markdown(str(problem)))
    if problem.action:
        show_action(problem.action, type="primary")


@contextmanager
def explain_unavailable() -> Iterator[None]:
    """If the enclosed view has nothing to show, say why, and continue with the rest of the page."""
    try:
        yield
    except Problem as problem:
        show_problem(problem, is_error=False)


def is_open_question(note: Note) -> bool:
    """A declined question is shown among the notes, and keeps its action."""
    return note.is_question and note.text not in get_session().declined_questions


def show_questions(notes: Iterable[Note]) -> None:
    for index, note in enumerate(notes):
        if is_open_question(note) and note.action:
            with st.container(key=f"question-{index}", horizontal=True, vertical_alignment="center"):
                st.markdown(escape_markdown(note.text), width="stretch")
                show_action(note.action, f"answer-{index}", type="primary")
                st.button(
                    "No", f"decline-{index}", on_click=get_session().declined_questions.add, args=(note.text,)
                )


def show_notes(notes: Iterable[Note]) -> None:
    if not (statements := [note for note in notes if not is_open_question(note)]):
        return
    st.header("Notes on the data")
    with st.container(gap="xsmall", key="notes"):
        for index, note in enumerate(statements):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.markdown(escape_markdown(note.text), width="content")
                if note.action:
                    show_action(note.action, f"note-action-{index}", type="tertiary")
