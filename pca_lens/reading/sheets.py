"""Choose among the sheets, objects or members of a file that holds several tables."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import msgspec

from pca_lens.notes import Note, Problem, quote_items, quote_text
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable

_PATH_SEPARATOR = " / "  # between a sheet and a table inside it


class SheetProblem(Problem):
    """The table `sheet` cannot be read, but the user can choose another of `sheets`."""

    def __init__(self, cause: Problem, sheets: tuple[str, ...], sheet: str | None) -> None:
        others = [name for name in sheets if name != sheet]
        remedy = f" This is {quote_text(sheet)}; the file also holds {quote_items(others)}."
        super().__init__(str(cause) + (remedy if sheet and others else ""), cause.action)
        self.cause, self.sheets, self.sheet = cause, sheets, sheet


def read_sheet(
    sizes: Mapping[str, float], options: ReadingOptions, read: Callable[[str, ReadingOptions], RawTable]
) -> RawTable:
    """Call `read` for `options.sheet`, or else for the name with the largest of `sizes`.

    If that table has sheets of its own, as a workbook in a zip has, they are offered as "outer / inner".
    """
    if not sizes:
        raise Problem("The file holds no table of numbers.")
    name, inner_name = _choose_sheet(sizes, options.sheet)

    def expand(inner_sheets: tuple[str, ...], inner: str | None) -> tuple[tuple[str, ...], str]:
        if len(inner_sheets) < 2:
            return tuple(sizes), name
        paths = [f"{name}{_PATH_SEPARATOR}{each}" for each in inner_sheets]
        sheets = tuple(path for each in sizes for path in (paths if each == name else [each]))
        return sheets, f"{name}{_PATH_SEPARATOR}{inner or inner_sheets[0]}"

    try:
        raw = read(name, msgspec.structs.replace(options, sheet=inner_name))
    except SheetProblem as problem:
        raise SheetProblem(problem.cause, *expand(problem.sheets, problem.sheet)) from problem
    except Problem as problem:
        raise SheetProblem(problem, tuple(sizes), name) from problem
    sheets, sheet = expand(raw.dialect.sheets, raw.dialect.sheet)
    notes = raw.notes
    if options.sheet is None and (others := [each for each in sizes if each != name and sizes[each] > 3]):
        text = f"Opened the largest table, {quote_text(name)}. The file also holds {quote_items(others)}."
        notes = (Note(text), *notes)
    return replace(raw, dialect=replace(raw.dialect, sheets=sheets, sheet=sheet), notes=notes)


def _choose_sheet(sizes: Mapping[str, float], requested: str | None) -> tuple[str, str | None]:
    """Return a name in `sizes`, and the rest of the `requested` path."""
    if requested is None:
        return max(sizes, key=sizes.__getitem__), None
    if requested in sizes:
        return requested, None
    for name in sizes:
        if requested.startswith(name + _PATH_SEPARATOR):
            return name, requested.removeprefix(name + _PATH_SEPARATOR)
    problem = Problem(
        f"The file has no sheet or object {quote_text(requested)}. It has {quote_items(sizes)}."
    )
    raise SheetProblem(problem, tuple(sizes), None)
