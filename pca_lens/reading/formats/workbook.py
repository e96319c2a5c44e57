"""Read a sheet of an Excel or OpenDocument workbook, by way of the text reader's layout rules."""

import csv
import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
lazy from xml.etree import ElementTree

import msgspec
import numpy as np
import pyarrow as pa

from pca_lens.notes import Problem
from pca_lens.reading import archives, limits
from pca_lens.reading.answer_scales import is_answer
from pca_lens.reading.cells import parse_cells
from pca_lens.reading.decimal_marks import ask_decimal_mark, weigh_decimal_marks
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.sheets import read_sheet
from pca_lens.reading.workbook_gaps import remove_stray_cells, shorten_gaps
from pca_lens.reading.workbook_loader import CellRange, Rows, load_sheets
lazy from pca_lens.reading.formats import read_text

_SAMPLE_ROW_COUNT = 400
_TABLE_NAMESPACE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Workbook(FileFormat, frozen=True, tag="workbook"):
    title = "workbook"
    signature = rb"\xd0\xcf\x11\xe0"  # xls; xlsx and ods are zip archives

    def matches(self, content: bytes) -> bool:
        member_names = archives.list_member_names(content)
        return super().matches(content) or "[Content_Types].xml" in member_names or "mimetype" in member_names

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        merged_ranges = None
        if not super().matches(content):
            with archives.open_zip(content) as archive:
                content = shorten_gaps(content, archive)
            with archives.open_zip(content) as archive:
                if "mimetype" in archive.namelist():
                    merged_ranges = _find_open_document_merges(archive)
        try:
            sheets = load_sheets(content, load_merged_cells=merged_ranges is None)
        except ValueError as error:
            raise Problem(f"The workbook is damaged, locked or no workbook at all: {error}.") from error
        except MemoryError as error:
            raise Problem("The workbook's cells are too many, or too far apart, to fit in memory.") from error
        # A hidden sheet is opened only if no visible one has numbers.
        sizes = {
            name: min(_estimate_number_count(sheet.rows), np.inf if sheet.is_visible else 0.5)
            for name, sheet in sheets.items()
        }

        def read_worksheet(name: str, options: ReadingOptions) -> RawTable:
            rows, origin, ranges, _ = sheets[name]
            limits.check_cell_count(len(rows), len(rows[0]) if rows else 0)
            _fill_merged_cells(rows, merged_ranges.get(name, []) if merged_ranges else ranges, origin)
            rows, notes = remove_stray_cells(rows)
            raw = _read_rows(rows, options)
            return replace(raw, notes=(*notes, *raw.notes))

        return read_sheet(sizes, options, read_worksheet)


def _estimate_number_count(rows: Rows) -> float:
    """Extrapolate from the first rows. Numbers stored as text and answers in words count too."""
    width = len(rows[0]) if rows else 0
    cells = Counter(str(cell) for row in rows[:_SAMPLE_ROW_COUNT] for cell in row[:: width // 100 + 1])
    is_number = ~np.isnan(parse_cells(pa.array(list(cells), pa.string()), "point").values)
    count = sum(
        n for (text, n), flag in zip(cells.items(), is_number, strict=True) if flag or is_answer(text)
    )
    return count / max(cells.total(), 1) * len(rows) * width


def _fill_merged_cells(rows: Rows, ranges: Iterable[CellRange], origin: tuple[int, int]) -> None:
    """Copy the value of each merged range to all its cells. `origin` is the position of `rows[0][0]`.

    A range with nothing beside it in its row is a title, and stays one cell.
    """
    for (top, left), (bottom, right) in ranges:
        top, bottom, left, right = top - origin[0], bottom - origin[0], left - origin[1], right - origin[1]
        if not (0 <= top < len(rows) and 0 <= left < len(rows[top])):
            continue
        if right > left and sum(cell != "" for cell in rows[top]) == 1:
            continue
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = [
                rows[top][left] if cell == "" else cell for cell in row[left : right + 1]
            ]


def _read_rows(rows: Rows, options: ReadingOptions) -> RawTable:
    """Write `rows` as CSV and read that. Only numbers stored as text can show a decimal mark."""
    texts = pa.array({cell.strip() for row in rows for cell in row if type(cell) is str}, pa.string()).sort()
    evidence, questions = weigh_decimal_marks(texts), []
    decimal = options.decimal or evidence.mark or "point"
    ambiguous_cell = None if evidence.mark else evidence.ambiguous_cell
    if not options.decimal and ambiguous_cell and "," in ambiguous_cell:
        # A spreadsheet converts "4,125" on entry wherever it means thousands, so text suggests decimals.
        decimal = "point" if _has_large_neighbours(rows, ambiguous_cell) else "comma"
        questions.append(ask_decimal_mark(ambiguous_cell, decimal))

    def format_cell(cell: object) -> object:
        if type(cell) is not float:
            return cell
        return int(cell) if cell.is_integer() else repr(cell).replace(".", "," if decimal == "comma" else ".")

    # Every number is a float, but a year in the header must not be named "1960.0".
    formatted_count = len(rows) if decimal == "comma" else _SAMPLE_ROW_COUNT
    rows[:formatted_count] = [list(map(format_cell, row)) for row in rows[:formatted_count]]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    raw = read_text(
        text.getvalue().encode(), msgspec.structs.replace(options, separator="comma", decimal=decimal)
    )
    kind = "workbook" if raw.dialect.kind == "text" else raw.dialect.kind
    dialect = replace(raw.dialect, kind=kind, separator=None, ambiguous_cell=ambiguous_cell)
    return replace(raw, dialect=dialect, notes=(*raw.notes, *questions))


def _has_large_neighbours(rows: Rows, text: str) -> bool:
    """Return whether the other numbers in the column of the cell `text` are mostly 100 or more."""
    index = next(index for row in rows for index, cell in enumerate(row) if str(cell).strip() == text)
    numbers = [abs(float(row[index])) for row in rows if re.fullmatch(r"-?\d+(\.\d+)?", str(row[index]))]
    return len(numbers) > 1 and bool(np.median(numbers) >= 100)


def _find_open_document_merges(archive: zipfile.ZipFile) -> dict[str, list[CellRange]]:
    """Return the merged ranges of each sheet of an ods file, which calamine does not report."""
    content = archive.read("content.xml")
    if b"-spanned=" not in content:
        return {}

    def get_count(element: ElementTree.Element, name: str) -> int:
        return max(int(element.get(f"{_TABLE_NAMESPACE}number-{name}", 1)), 1)

    merges = defaultdict(list)
    for table in ElementTree.fromstring(content).iter(f"{_TABLE_NAMESPACE}table"):
        top = 0
        for row in table.iter(f"{_TABLE_NAMESPACE}table-row"):
            left = 0
            for cell in row:
                end = (
                    top + get_count(cell, "rows-spanned") - 1,
                    left + get_count(cell, "columns-spanned") - 1,
                )
                if end != (top, left):
                    merges[table.get(f"{_TABLE_NAMESPACE}name", "")].append(((top, left), end))
                left += get_count(cell, "columns-repeated")
            top += get_count(row, "rows-repeated")
    return merges
