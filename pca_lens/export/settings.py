"""A settings file: the user's choices, for this table or a later one. settings_transfer.py applies it."""

import re
from typing import Any, Literal, Self

import msgspec
import numpy as np

from pca_lens.analysis import Study
from pca_lens.export.resolution import resolve_layout
from pca_lens.notes import Problem, format_count, quote_items
from pca_lens.outputs.plotting.figure_style import FigureStyle
from pca_lens.preprocessing.filters import UNBOUNDED
from pca_lens.project import Project

VERSION = 2
_SIGNATURE, _MAX_SIGNATURE_OFFSET = re.compile(rb'"format"\s*:\s*"pca-lens-settings"'), 2**16
# These view fields hold a row of one table, its values, or a position in the dashboard.
_OMITTED_SUFFIXES = (".row", ".rows", ".gallery_page", ".typed", ".lesson", ".step", "_tab")


class Layout(msgspec.Struct, frozen=True):
    """The orientation of the table and the role of each of its columns, whether chosen or detected."""

    transpose: bool
    pivot: str
    row_names: str
    labels: tuple[str, ...]
    exclude: tuple[str, ...]
    features: tuple[str, ...]


class Settings(msgspec.Struct, frozen=True, omit_defaults=True):
    format: Literal["pca-lens-settings"]
    version: int
    choices: dict[str, Any]  # as `Project.update` takes them
    # Row numbers are only valid in the file with this SHA-256. In another, excluded rows are found by name.
    file_digest: str = ""
    left_out_names: tuple[str, ...] = ()
    layout: Layout | None = None  # since version 2

    @classmethod
    def from_study(cls, study: Study, project: Project | None = None) -> Self:
        """Collect the options of `study` and the chart settings of `project`."""
        options, matrix = study.options.preprocessing, study.matrix
        given = msgspec.structs.replace(project or Project(), options=study.options).to_dict()
        choices = {name: value for name, value in given.items() if not name.endswith(_OMITTED_SUFFIXES)}
        digest = study.source.digest if options.leave_out or options.groups else ""
        return cls(
            "pca-lens-settings",
            VERSION,
            choices | {"preset": matrix.preset.get_name()},
            digest,
            _get_excluded_names(study),
            msgspec.convert(resolve_layout(study), Layout),
        )

    @classmethod
    def decode(cls, content: bytes) -> Self:
        """Read a file of any version up to VERSION, or raise a Problem."""
        try:
            text = content.decode("utf-8-sig")
            if (version := msgspec.json.decode(text, type=_Header).version) > VERSION:
                raise Problem(f"These settings are of version {version}. Upgrade PCA Lens to open them.")
            settings = msgspec.json.decode(text, type=cls)
            choices = _replace_open_ends(settings.choices, (-UNBOUNDED, UNBOUNDED))
        except (msgspec.DecodeError, UnicodeError) as error:
            raise Problem(f"This is not a PCA Lens settings file: {error}.") from error
        return msgspec.structs.replace(settings, choices=Project().update(choices).to_dict())

    def encode(self) -> bytes:
        stored = msgspec.structs.replace(self, choices=_replace_open_ends(self.choices, (None, None)))
        return msgspec.json.format(msgspec.json.encode(stored)) + b"\n"

    def describe_contents(self) -> str:
        """Return a sentence on all that the file reveals of the data."""
        contents = ["column and group names"]
        if self.choices.keys() & {"keep", "ranges", "rows"}:
            contents.append("the values in your filters")
        if names := self.left_out_names:
            contents.append(
                f"the names of {format_count(len(names), 'excluded row')} ({quote_items(names, 3)})"
            )
        styles = [value for value in self.choices.values() if isinstance(value, FigureStyle)]
        if any(style.labelled_points or style.label_offsets or style.names for style in styles):
            contents.append("the names of any rows that you labelled or renamed in a figure")
        if self.file_digest:
            contents += ["the numbers of the rows that you excluded or grouped", "a checksum of the file"]
        return f"It holds no measurements. Of the data, it does hold: {'; '.join(contents)}."


class _Header(msgspec.Struct, frozen=True):
    format: Literal["pca-lens-settings"]
    version: int


def is_settings_file(content: bytes) -> bool:
    return bool(_SIGNATURE.search(content, 0, _MAX_SIGNATURE_OFFSET))


def _get_excluded_names(study: Study) -> tuple[str, ...]:
    """Return the names of the rows that were excluded one by one, and not by a pattern."""
    row_names, leave_out = study.matrix.row_names, study.options.preprocessing.leave_out
    if not (leave_out and row_names.column):
        return ()
    is_matched = row_names.find_rows(", ".join(row_names.find_patterns(leave_out)))
    return tuple(row_names.get_names(np.flatnonzero(row_names.find_rows(leave_out) & ~is_matched)))


def _replace_open_ends(
    choices: dict[str, Any], open_ends: tuple[float | None, float | None]
) -> dict[str, Any]:
    """Put `open_ends` in place of each range's minimum and maximum that is None or unbounded."""

    def replace_end(end: float | None, side: int) -> float | None:
        return open_ends[side] if end is None or abs(end) >= UNBOUNDED else end

    stored = msgspec.convert(choices.get("ranges", ()), list[tuple[str, float | None, float | None]])
    ranges = [(name, replace_end(minimum, 0), replace_end(maximum, 1)) for name, minimum, maximum in stored]
    return choices | {"ranges": ranges} if ranges else choices
