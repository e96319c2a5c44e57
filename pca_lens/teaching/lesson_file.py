"""The lesson file: versioned TOML, which holds text, links and table queries, and no code."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

import msgspec
import tomli_w

from pca_lens.notes import Problem
from pca_lens.teaching.answers import TableQuery

type KeyPath = Sequence[str | int]  # such as ("step", 0, "view")

VERSION = 1
LESSON_SUFFIX = ".toml"


class LessonStep(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    view: str  # a link, such as "projection?dataset=wine&y=3"
    text: str = ""
    question: str = ""
    answer: TableQuery | None = None
    tolerance: Annotated[float, msgspec.Meta(ge=0)] | None = None  # absolute; None for 3 significant digits
    explanation: str = ""  # with placeholders for `answer` and `values`
    values: dict[str, TableQuery] = {}

    @property
    def page(self) -> str:
        """The last segment of the link's path, so that a whole URL is valid too."""
        return urlsplit(self.view).path.rpartition("/")[2] or "overview"

    @property
    def parameters(self) -> dict[str, str]:
        parameters = dict(parse_qsl(self.view.partition("?")[2], keep_blank_values=True))
        return {name: value for name, value in parameters.items() if name not in ("lesson", "step")}

    @property
    def queries(self) -> dict[str, TableQuery]:
        return self.values | ({"answer": self.answer} if self.answer else {})


class _Header(msgspec.Struct, frozen=True):
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Content(_Header, frozen=True, forbid_unknown_fields=True):
    title: str
    step: Annotated[tuple[LessonStep, ...], msgspec.Meta(min_length=1)]
    description: str = ""


@dataclass(frozen=True, eq=False)
class Lesson:
    file_name: str
    source_text: str
    title: str
    description: str
    steps: tuple[LessonStep, ...]

    @contextmanager
    def locate_problem(self, *path: str | int) -> Iterator[None]:
        """Prefix a Problem with the file and the line of the key at `path`."""
        try:
            yield
        except Problem as problem:
            raise _build_problem(self.file_name, find_line(self.source_text, path), str(problem)) from problem


def parse_lesson(file_name: str, text: str) -> Lesson:
    """Parse a lesson file, or raise a Problem that gives the line of its first error."""
    try:
        document = tomllib.loads(text)
        if (version := msgspec.convert(document, _Header).version) > VERSION:
            message = f"This lesson has version {version}. Upgrade PCA Lens, which reads version {VERSION}."
            raise _build_problem(file_name, find_line(text, ["version"]), message)
        content = msgspec.convert(document, _Content)
    except tomllib.TOMLDecodeError as error:
        raise _build_problem(file_name, error.lineno, f"{error.msg}.") from error
    except msgspec.ValidationError as error:
        message, _, location = str(error).partition(" - at ")
        keys = re.findall(r"\w+", location) + re.findall(r"unknown field `(.*)`", message)
        path = [int(key) if key.isdecimal() else key for key in keys]
        raise _build_problem(file_name, find_line(text, path), f"{message}.") from error
    return Lesson(file_name, text, content.title, content.description, content.step)


def format_header(title: str) -> str:
    return tomli_w.dumps({"version": VERSION, "title": title})


def format_step(step: LessonStep) -> str:
    """Return the text that adds `step` to the end of a lesson file."""

    def format_entries(table: dict[str, Any], prefix: str = "") -> str:
        return "".join(
            format_entries(value, f"{prefix}{key}.")
            if isinstance(value, dict)
            else prefix + tomli_w.dumps({key: value}, multiline_strings=True)
            for key, value in table.items()
        )

    return "\n[[step]]\n" + format_entries(msgspec.to_builtins(step))


def find_line(text: str, path: KeyPath) -> int:
    """Return the line, from 1, on which the TOML `text` defines `path`, or else its longest prefix.

    tomllib reports no positions, so the lines are added one by one until the key appears.
    """
    lines, line_number, max_depth, statement_start = text.split("\n"), 1, 0, 1
    for end in range(1, len(lines) + 1):
        try:
            depth = _count_defined_keys(tomllib.loads("\n".join(lines[:end]) + "\n"), path)
        except tomllib.TOMLDecodeError:  # within a value of several lines
            continue
        if depth > max_depth:
            line_number, max_depth = statement_start, depth
        statement_start = end + 1
    return line_number


def _count_defined_keys(node: Any, path: KeyPath) -> int:
    for depth, key in enumerate(path):
        try:
            node = node[key]
        except LookupError, TypeError:
            return depth
    return len(path)


def _build_problem(file_name: str, line_number: int, message: str) -> Problem:
    return Problem(f"{file_name}, line {line_number}: {message}")
