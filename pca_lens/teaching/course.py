"""A course directory: the teacher's tables, projects and lessons.

The directory is listed once. A URL can only name an entry of that list, and never becomes a path.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pca_lens.notes import Problem, quote_text
from pca_lens.paths import COURSE_VARIABLE
from pca_lens.teaching.lesson_file import LESSON_SUFFIX, Lesson, parse_lesson

DATA_SUFFIXES = frozenset(
    f".{extension}"
    for extensions in (
        "csv tsv txt tab dat data json arff mtx biom gz zip",
        "xlsx xlsm xlsb xls ods parquet feather arrow npy npz mat rds rda rdata sav dta sas7bdat xpt",
        "png jpg jpeg gif webp pgm ppm bmp pcalens",
    )
    for extension in extensions.split()
)
_BUILT_IN_NAMES = ("iris", "svd", "by-hand", "digits")


@dataclass(frozen=True)
class Course:
    """Both mappings are by file name. Its suffix distinguishes such a name from every bundled one."""

    data_files: Mapping[str, Path] = frozendict()
    lessons: Mapping[str, Lesson] = frozendict()


def get_course() -> Course:
    """Return the course that the server was started with, or an empty one."""
    return load_course(Path(os.environ[COURSE_VARIABLE])) if COURSE_VARIABLE in os.environ else Course()


def get_lessons() -> dict[str, Lesson]:
    """Return the course's lessons and then the built-in ones, by the name that links use."""
    return {**get_course().lessons, **_load_built_in_lessons()}


@cache
def load_course(directory: Path) -> Course:
    """List `directory`, without its subdirectories and hidden files, and parse its lessons."""
    data_files, lessons = {}, {}
    for path in sorted(directory.iterdir()):
        suffix = path.suffix.lower()
        if path.name.startswith((".", "~$")) or suffix not in {*DATA_SUFFIXES, LESSON_SUFFIX}:
            continue
        if not path.resolve().is_relative_to(directory.resolve()):
            raise Problem(
                f"{quote_text(path.name)} links to a file outside the course. Copy the file instead."
            )
        if path.is_file() and suffix == LESSON_SUFFIX:
            lessons[path.name] = _read_lesson(path)
        elif path.is_file():
            data_files[path.name] = path.resolve()
    return Course(data_files, lessons)


@cache
def _load_built_in_lessons() -> dict[str, Lesson]:
    directory = Path(__file__).parent / "lessons"
    return {name: _read_lesson(directory / f"{name}{LESSON_SUFFIX}") for name in _BUILT_IN_NAMES}


def _read_lesson(path: Path) -> Lesson:
    try:
        return parse_lesson(path.name, path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        line_number = error.object.count(b"\n", 0, error.start) + 1
        raise Problem(f"{path.name}, line {line_number}: Invalid UTF-8. Save the file as UTF-8.") from error
