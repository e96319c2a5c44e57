"""The data sets that every visitor can open by name, and so link to: the course's and the bundled ones."""

from functools import cache
from pathlib import Path

from pca_lens.notes import Problem
from pca_lens.project import Project
from pca_lens.reading.bundled import DATASETS
from pca_lens.teaching.course import get_course
from pca_lens.ui.workspace import Workspace, get_bundled_workspace, open_command_file

_MAX_SHARED_BYTE_COUNT = 2**22  # a larger file gets the small caches of an upload


def get_titles() -> dict[str, str]:
    course_titles = {name: name for name in get_course().data_files}
    return course_titles | {name: dataset.title for name, dataset in DATASETS.items()}


def is_shared(name: str) -> bool:
    return name in DATASETS or name in get_course().data_files


def get_workspace(name: str) -> Workspace:
    return (
        get_bundled_workspace(name)
        if name in DATASETS
        else _open_course_file(get_course().data_files[name])[0]
    )


def get_initial_project(name: str) -> Project:
    """Return the settings that `name` opens with, which only a project file in the course has."""
    path = get_course().data_files.get(name)
    try:
        return _open_course_file(path)[1] if path else Project()
    except Problem:  # `get_workspace` raises it again, where the page displays it
        return Project()


@cache
def _open_course_file(path: Path) -> tuple[Workspace, Project]:
    opened = open_command_file(str(path))
    is_small = path.stat().st_size <= _MAX_SHARED_BYTE_COUNT
    workspace = Workspace(opened.workspace.source, is_shared=True) if is_small else opened.workspace
    return workspace, opened.project.update({"lesson": None, "step": None})
