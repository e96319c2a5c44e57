"""Stray cells far from a sheet's table, which must neither cost memory nor become data."""

import io
import re
import zipfile
from collections.abc import Iterable
from functools import reduce

import numpy as np
lazy from xlsxwriter.utility import xl_col_to_name

from pca_core.arrays import Array
from pca_lens.notes import Note, format_count, quote_items
from pca_lens.reading.workbook_loader import Rows

_MAX_GAP = 100  # rows or columns
_MAX_STRAY_COUNT = 20
_MAX_EMPTY_CELL_COUNT = 1_000_000  # a sheet with fewer stays as it is
_CELL_REFERENCE = re.compile(rb"""(\sr=["'])([A-Z]*)(\d+)""")  # of a row, if it has no letters
_EMPTY_CELL = rb"<table:table-cell(?![^>]*office:)[^>]*/>"
_LONG_EMPTY_RUN = re.compile(
    rb'(<table:table-cell(?![^>]*office:)[^>]*number-columns-repeated=")\d{3,}(?="[^>]*/>)'
    rb'|(number-rows-repeated=")\d{3,}(?="[^>]*>(?:\s*%s)*\s*</table:table-row>)' % _EMPTY_CELL
)


def shorten_gaps(content: bytes, archive: zipfile.ZipFile) -> bytes:
    """Return the xlsx or ods file `content`, which `archive` has open, with no gap over 100 cells long."""
    replacements = {}
    for member in archive.infolist():
        if member.filename == "content.xml":
            replacements[member] = _LONG_EMPTY_RUN.sub(rb"\g<1>\g<2>%d" % _MAX_GAP, archive.read(member))
        elif re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename) and _may_be_sparse(archive, member):
            replacements[member] = _renumber_cells(archive.read(member))
    if not replacements:
        return content
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as copy:
        for member in archive.infolist():
            copy.writestr(member.filename, replacements.get(member) or archive.read(member))
    return file.getvalue()


def remove_stray_cells(rows: Rows) -> tuple[Rows, list[Note]]:
    """Crop `rows` to their largest block, if only a few cells lie a long gap away from it."""
    empty_counts = [row.count("") for row in rows]
    if not rows or max(min(empty_counts), empty_counts.count(len(rows[0]))) < _MAX_GAP - 1:
        return rows, []
    is_filled = np.array([[cell != "" for cell in row] for row in rows])
    if not is_filled.any():
        return rows, []
    row_range, column_range = (_find_largest_block(is_filled.sum(axis=axis)) for axis in (1, 0))
    is_filled[row_range, column_range] = False
    if not 0 < np.count_nonzero(is_filled) <= _MAX_STRAY_COUNT:
        return rows, []
    strays = [rows[row][column] for row, column in np.argwhere(is_filled)]
    note = Note(f"Skipped {format_count(len(strays), 'cell')} far from the table: {quote_items(strays)}.")
    return [row[column_range] for row in rows[row_range]], [note]


def _find_largest_block(counts: Array) -> slice:
    """Return the range of `counts` with the largest sum among those that long runs of 0 separate."""
    indices = np.flatnonzero(counts)
    blocks = np.split(indices, np.flatnonzero(np.diff(indices) >= _MAX_GAP) + 1)
    largest = max(blocks, key=lambda block: counts[block].sum())
    return slice(largest[0], largest[-1] + 1)


def _may_be_sparse(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    with archive.open(member) as sheet:
        stated = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
    # A filled cell takes at least ten bytes.
    max_area = _MAX_EMPTY_CELL_COUNT + member.file_size // 10
    return not stated or _parse_column_letters(stated[1]) * int(stated[2]) > max_area


def _renumber_cells(sheet: bytes) -> bytes:
    references = _CELL_REFERENCE.findall(sheet)
    rows = _close_gaps(int(digits) for _, letters, digits in references if letters)
    column_numbers = {letters: _parse_column_letters(letters) for letters in {each[1] for each in references}}
    columns = _close_gaps(column_numbers.values())
    if all(old == new for numbers in (rows, columns) for old, new in numbers.items()):
        return sheet
    names = {
        letters: xl_col_to_name(columns[number] - 1).encode()
        for letters, number in column_numbers.items()
        if letters
    }

    def format_reference(match: re.Match[bytes]) -> bytes:
        row = int(match[3])
        return b"%s%s%d" % (match[1], names.get(match[2], b""), rows.get(row, row))

    return _CELL_REFERENCE.sub(format_reference, sheet)


def _close_gaps(numbers: Iterable[int]) -> dict[int, int]:
    """Map each of `numbers` to a new one, in the same order and at most `_MAX_GAP` after the one before."""
    mapping, previous, current = {}, 0, 0
    for number in sorted(set(numbers)):
        current += min(number - previous, _MAX_GAP)
        mapping[number], previous = current, number
    return mapping


def _parse_column_letters(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)
