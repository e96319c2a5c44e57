"""The bar that leads through a lesson and takes the student's answers, and the list of lessons."""

import hashlib
from urllib.parse import urlencode

import msgspec
import streamlit as st

from pca_lens.notes import format_count
from pca_lens.teaching.answers import compute_values
from pca_lens.teaching.course import get_lessons
from pca_lens.teaching.grading import describe_expected
from pca_lens.teaching.lesson_file import Lesson, LessonStep
from pca_lens.ui import controls, datasets, lesson_steps, messages, query_params
from pca_lens.ui.results import show_progress
from pca_lens.ui.session_state import Session, get_session

_MAX_ANSWER_LENGTH = 600


class Attempt(msgspec.Struct, frozen=True):
    """The student's last answer to a step, as their browser stores it."""

    text: str = ""
    is_correct: bool = False
    message: str = ""


def open_step(lesson_name: str, index: int) -> None:
    """Apply a step's settings. The next run switches to its page."""
    query_params.apply_query(get_session(), {"lesson": lesson_name, "step": str(index + 1)}, "learn")


def show_lesson_bar() -> None:
    """Show the open lesson's step above the current page."""
    session, display = get_session(), controls.get_display()
    name, index = display.lesson, display.step - 1
    if not (lesson := get_lessons().get(name)) or index >= len(lesson.steps):
        return
    step = lesson.steps[index]
    with st.container(key="lesson", gap="xsmall"):
        heading = f"**{messages.escape_markdown(lesson.title)}, {index + 1} of {len(lesson.steps)}.**"
        paragraphs = f"{step.text.strip()} {step.question}".split("\n\n")
        st.markdown(f"{heading} " + "\n\n".join(map(messages.escape_markdown, paragraphs)))
        with st.container(key="lesson-controls", horizontal=True, vertical_alignment="center", gap="xsmall"):
            if step.answer:
                _show_answer_form(session, step)
            _show_step_buttons(name, lesson, index)
            has_answer = bool(step.answer or step.explanation)
            shows_answer = has_answer and st.toggle("Show the answer", key=f"answer-{name}-{index}")
            if _has_left_view(session, step):
                st.button("Restore the view", on_click=open_step, args=(name, index), type="tertiary")
            st.button("End the lesson", "lesson-end", on_click=_end_lesson, type="tertiary")
        attempt = _load_attempt(session, step)
        if attempt.message:
            icon = ":green[:material/check_circle:]" if attempt.is_correct else ":red[:material/cancel:]"
            with st.container(key="verdict"):
                st.markdown(f"{icon} {messages.escape_markdown(attempt.message)}")
        if shows_answer or (attempt.is_correct and step.explanation):
            with show_progress():
                explanation = lesson_steps.explain_step(step)
            messages.show_message(explanation)
        if index + 1 == len(lesson.steps) and (progress := _describe_progress(session, lesson)):
            st.caption(progress)


def show_lesson_list() -> None:
    session = get_session()
    with st.grid(2, border=True):
        for name, lesson in get_lessons().items():
            with st.container():
                st.subheader(messages.escape_markdown(lesson.title))
                messages.show_message(f"{lesson.description} {_describe_progress(session, lesson)}")
                with st.container(horizontal=True):
                    label = f"Start ({format_count(len(lesson.steps), 'step')})"
                    st.button(label, f"start-{name}", on_click=open_step, args=(name, 0), type="primary")
                    if index := _find_unsolved_index(session, lesson):
                        label = f"Continue at step {index + 1}"
                        st.button(label, f"continue-{name}", on_click=open_step, args=(name, index))
                    with st.popover("Link", key=f"link-{name}"):
                        link = query_params.build_url(lesson.steps[0].page, urlencode({"lesson": name}))
                        st.code(link, language=None, wrap_lines=True)


def _show_answer_form(session: Session, step: LessonStep) -> None:
    assert step.answer
    key = _get_storage_key(step)
    attempt = _load_attempt(session, step)
    # The stored text is part of the key, so that the field shows an answer that the browser restores.
    field_key = f"{key}-{attempt.text}"

    def submit_answer() -> None:
        if text := st.session_state.get(field_key, "").strip():
            verdict = lesson_steps.grade_step(step, text)
            stored = Attempt(text, verdict.is_correct, verdict.message)
            session.browser_storage[key] = msgspec.json.encode(stored).decode()

    with show_progress():
        expected = compute_values(lesson_steps.get_step_study(step), step.answer)
    with st.form(key, border=False, width=350), st.container(horizontal=True, gap="xsmall"):
        st.text_input(
            "Your answer",
            attempt.text,
            _MAX_ANSWER_LENGTH,
            field_key,
            placeholder=describe_expected(expected).capitalize(),
            autocomplete="off",
            label_visibility="collapsed",
        )
        st.form_submit_button("Check", on_click=submit_answer, type="primary")


def _show_step_buttons(name: str, lesson: Lesson, index: int) -> None:
    """Each key includes the step, so that a second click on an outdated button has no effect."""
    for label, target in (("Back", index - 1), ("Next", index + 1)):
        st.button(
            label,
            f"lesson-{label.lower()}-{index}",
            on_click=open_step,
            args=(name, target),
            disabled=not 0 <= target < len(lesson.steps),
        )


def _has_left_view(session: Session, step: LessonStep) -> bool:
    """Whether the page or the fit differs from the one that the question refers to."""
    return session.page != step.page or session.options != lesson_steps.build_step_session(step).options


def _end_lesson() -> None:
    session = get_session()
    settings = datasets.get_initial_project(session.dataset).to_dict()
    session.reset(settings, "end the lesson")


def _get_storage_key(step: LessonStep) -> str:
    """Identify a step by its content, so that progress stays valid when the teacher reorders a lesson."""
    content = msgspec.json.encode([step.view, step.question, step.answer, step.tolerance])
    return f"attempt-{hashlib.sha256(content).hexdigest()[:16]}"


def _load_attempt(session: Session, step: LessonStep) -> Attempt:
    try:
        return msgspec.json.decode(session.browser_storage.get(_get_storage_key(step), "{}"), type=Attempt)
    except msgspec.DecodeError:
        return Attempt()


def _describe_progress(session: Session, lesson: Lesson) -> str:
    attempts = [_load_attempt(session, step) for step in lesson.steps if step.answer]
    if not any(attempt.text for attempt in attempts):
        return ""
    return f"{sum(attempt.is_correct for attempt in attempts)} of {len(attempts)} answered correctly."


def _find_unsolved_index(session: Session, lesson: Lesson) -> int:
    """Return the index of the first unsolved question after a solved one, or 0 if there is none."""
    is_solved = {
        index: _load_attempt(session, step).is_correct
        for index, step in enumerate(lesson.steps)
        if step.answer
    }
    return next((index for index in is_solved if not is_solved[index]), 0) if any(is_solved.values()) else 0
