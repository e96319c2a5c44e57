"""Load a workbook's cells in a child process, which runs this file as a script.

calamine allocates the rectangle around a sheet's cells, and aborts its process when it cannot. The
script imports nothing else of the package, so it starts in milliseconds.
"""

import io
import pickle
import subprocess
import sys
from typing import Any, NamedTuple
lazy import resource

lazy from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

type Rows = list[list[Any]]
type CellRange = tuple[tuple[int, int], tuple[int, int]]  # (row, column) of the first and the last cell

_BASE_MEMORY_BYTES, _MEMORY_BYTES_PER_FILE_BYTE = 2**31, 100


class Sheet(NamedTuple):
    rows: Rows
    origin: tuple[int, int]  # the position of rows[0][0]
    merged_ranges: list[CellRange]
    is_visible: bool


def load_sheets(content: bytes, load_merged_cells: bool) -> dict[str, Sheet]:
    """Return the worksheets of `content` by name.

    Raises:
        ValueError: calamine rejects the file.
        MemoryError: The child process was aborted.
    """
    arguments = [sys.executable, "-P", __file__, *(["--merged"] if load_merged_cells else [])]
    process = subprocess.run(arguments, input=content, capture_output=True, check=False)
    if process.returncode:
        raise MemoryError(process.stderr.decode(errors="replace"))
    result = pickle.loads(process.stdout)
    if isinstance(result, str):
        raise ValueError(result)
    return {name: Sheet(*fields) for name, fields in result.items()}


def _read_sheets(content: bytes, load_merged_cells: bool) -> dict[str, tuple[Any, ...]]:
    book, sheets = CalamineWorkbook.from_filelike(io.BytesIO(content)), {}
    for metadata in book.sheets_metadata:
        if metadata.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(metadata.name, load_merged_cells=load_merged_cells)
            sheets[metadata.name] = (
                sheet.to_python() if sheet.height else [],
                sheet.start or (0, 0),
                sheet.merged_cell_ranges if load_merged_cells else [],
                metadata.visible == SheetVisibleEnum.Visible,
            )
    return sheets


def main() -> None:
    content = sys.stdin.buffer.read()
    if sys.platform == "linux":
        limit = _BASE_MEMORY_BYTES + _MEMORY_BYTES_PER_FILE_BYTE * len(content)
        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_AS)
        if soft_limit == resource.RLIM_INFINITY or soft_limit > limit:
            resource.setrlimit(resource.RLIMIT_AS, (limit, hard_limit))
    try:
        pickle.dump(_read_sheets(content, "--merged" in sys.argv), sys.stdout.buffer)
    except CalamineError as error:
        pickle.dump(str(error), sys.stdout.buffer)


if __name__ == "__main__":
    main()
