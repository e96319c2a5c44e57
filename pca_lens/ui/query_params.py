"""The project as URL query parameters: ?dataset=wine&scale=none&y=3&flip=[1]."""

import os
from collections.abc import Mapping
from urllib.parse import urlencode, urlsplit

import streamlit as st

from pca_lens.notes import Problem, quote_items, quote_text
from pca_lens.options import OPTION_TYPES
from pca_lens.paths import FILE_VARIABLE
from pca_lens.project import SETTING_TYPES, Project, qualify_name, shorten_name
from pca_lens.specs import encode_json, parse_value
from pca_lens.teaching.course import get_lessons
from pca_lens.teaching.lesson_file import LessonStep
from pca_lens.ui import datasets
from pca_lens.ui.history import find_changed_settings
from pca_lens.ui.session_state import COMMAND_FILE, UPLOAD, Session, get_default_dataset
from pca_lens.views import PAGES

_MAX_QUERY_LENGTH = 6000  # servers reject much longer URLs


def build_url(page: str, query: str) -> str:
    """Return the URL of `page` as this browser reaches it, with any path prefix of a reverse proxy."""
    url = urlsplit(st.context.url or "")
    prefix, _, last_segment = url.path.rpartition("/")
    if last_segment not in PAGES or url.path.strip("/") == st.get_option("server.baseUrlPath"):
        prefix = url.path.removesuffix("/")
    return url._replace(path=f"{prefix}/{page.removeprefix(PAGES[0])}", query=query).geturl()


def encode_query(session: Session, page: str) -> str:
    """Settings for an upload stay out of the URL, and so out of the browser's history."""
    if datasets.is_shared(session.dataset):
        query = urlencode(encode_parameters(session.project, session.dataset, page), safe="[],")
        if len(query) < _MAX_QUERY_LENGTH:
            return query
    return urlencode({"dataset": session.dataset})


def encode_parameters(project: Project, dataset: str, page: str) -> dict[str, str]:
    """Return the query parameters of `page` that turn the initial project of `dataset` into `project`."""
    changed = find_changed_settings(datasets.get_initial_project(dataset), project)
    values = {shorten_name(name, page): value for name, (_, value) in changed.items()}
    parameters = {
        name: value if isinstance(value, str) else encode_json(value)
        for name, value in values.items()
        if value is not None
    }
    unset = ",".join(name for name, value in values.items() if value is None)
    return {"dataset": dataset, **parameters, **({"unset": unset} if unset else {})}


def apply_query(session: Session, parameters: Mapping[str, str], page: str) -> None:
    """Apply the settings in a URL of `page`. An invalid one is ignored, with a message.

    A lesson without a data set stands for the view of its step.
    """
    parameters, description = dict(parameters), "open a link"
    if "lesson" in parameters and not (step := _find_step(parameters)):
        session.messages.append(
            "The address requests a lesson or a step that this server lacks: "
            f"{quote_text(parameters['lesson'])}."
        )
        parameters = {name: text for name, text in parameters.items() if name not in ("lesson", "step")}
    elif "lesson" in parameters and "dataset" not in parameters and step:
        parameters, description = step.parameters | parameters, f"open step {parameters.get('step', 1)}"
        page = session.requested_page = step.page
    dataset = parameters.pop("dataset", get_default_dataset())
    if not datasets.is_shared(dataset):
        dataset = dataset.lower().replace("_", "-")
    is_shared = datasets.is_shared(dataset)
    if not (is_shared or dataset == UPLOAD or (dataset == COMMAND_FILE and FILE_VARIABLE in os.environ)):
        session.messages.append(
            f"The address requests the data set {quote_text(dataset)}, but there are only "
            f"{quote_items(datasets.get_titles(), 20)}."
        )
        return
    unset = {qualify_name(name, page) for name in parameters.pop("unset", "").split(",")}
    initial = {
        name: value
        for name, value in datasets.get_initial_project(dataset).to_dict().items()
        if name not in unset
    }
    changes, rejected = dict[str, object](), []
    for given_name, text in parameters.items():
        name = qualify_name(given_name, page)
        change = {name: parse_value(text, SETTING_TYPES.get(name, str))}
        try:
            Project().update(change)
            changes |= change
        except Problem:
            rejected.append(f"{given_name}={text}")
    # The URL holds all the settings of a shared data set, and none of those of a file.
    change_project = session.reset if is_shared else session.update
    change_project({"dataset": dataset, **initial, **changes}, description)
    if rejected:
        session.messages.append(
            f"Ignored {quote_items(rejected)} in the address: unknown name or invalid value."
        )
    if changes and dataset != UPLOAD:
        _remove_inapplicable_settings(session)


def _remove_inapplicable_settings(session: Session) -> None:
    try:
        study = session.workspace.get_study(session.options)
    except Problem as problem:
        session.update(dict.fromkeys(OPTION_TYPES))
        session.messages.append(
            f"The options in the address do not fit this table, so it opens without them. {problem}"
        )
        return
    for name, value in session.project.find_invalid_settings(study).items():
        session.update({name: None})
        session.messages.append(
            f"The address sets {quote_text(name.rpartition('.')[2])} to {quote_text(value)}, which this "
            "table does not allow."
        )


def _find_step(parameters: Mapping[str, str]) -> LessonStep | None:
    lesson = get_lessons().get(parameters["lesson"])
    steps = {str(number): step for number, step in enumerate(lesson.steps if lesson else (), 1)}
    return steps.get(parameters.get("step", "1"))
