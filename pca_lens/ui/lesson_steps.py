"""Evaluate a lesson's step with its own settings, whatever the visitor has changed since."""

from pca_lens.analysis import Study
from pca_lens.notes import Problem
from pca_lens.specs import check_names
from pca_lens.teaching.answers import compute_values, fill_placeholders, format_values
from pca_lens.teaching.course import get_course
from pca_lens.teaching.grading import Verdict, grade_answer
from pca_lens.teaching.lesson_file import Lesson, LessonStep
from pca_lens.ui import datasets
from pca_lens.ui.query_params import apply_query
from pca_lens.ui.session_state import Session
from pca_lens.views import PAGES


def build_step_session(step: LessonStep) -> Session:
    """Return a new session on the view of `step`, or raise a Problem if any part of its link is invalid."""
    check_names([step.page], PAGES, "page")
    if "dataset" not in step.parameters:
        raise Problem("The view names no data set. Add one, as in “projection?dataset=wine”.")
    check_names([step.parameters["dataset"]], datasets.get_titles(), "data set")
    session = Session()
    apply_query(session, step.parameters, step.page)
    if session.messages:
        raise Problem(" ".join(session.messages))
    return session


def get_step_study(step: LessonStep) -> Study:
    session = build_step_session(step)
    return session.workspace.get_study(session.options)


def explain_step(step: LessonStep) -> str:
    """Return the step's explanation with its computed values, or else its answer alone."""
    study = get_step_study(step)
    if step.answer and not step.explanation:
        return f"The answer is {format_values(compute_values(study, step.answer))}."
    return fill_placeholders(step.explanation, study, step.queries)


def grade_step(step: LessonStep, text: str) -> Verdict:
    assert step.answer
    session = build_step_session(step)
    get_study = session.workspace.get_study
    return grade_answer(text, step.answer, step.tolerance, get_study(session.options), get_study)


def check_lesson(lesson: Lesson) -> None:
    """Compute every view and value of `lesson`, and raise a Problem with the line of the first that fails."""
    for index, step in enumerate(lesson.steps):
        with lesson.locate_problem("step", index, "view"):
            study = get_step_study(step)
        for name, query in step.queries.items():
            with lesson.locate_problem(
                "step", index, *([name] if query is step.answer else ["values", name])
            ):
                compute_values(study, query)
        with lesson.locate_problem("step", index, "explanation"):
            fill_placeholders(step.explanation, study, step.queries)


def check_course() -> None:
    for lesson in get_course().lessons.values():
        check_lesson(lesson)
