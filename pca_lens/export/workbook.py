"""An xlsx file of tables.

XlsxWriter writes the structure and the headers. It takes a Python call for each cell, so the data rows
are formatted by Arrow, a block at a time, and inserted into each sheet's XML.
"""

import io
import zipfile
from collections.abc import Iterator, Mapping, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
lazy import xlsxwriter

from pca_lens.progress import report_progress

MAX_ROW_COUNT, MAX_COLUMN_COUNT = 1_048_575, 16_384
_MAX_TEXT_LENGTH = 32_767
_BLOCK_CELL_COUNT = 100_000
# Applied in order. A reader decodes _xHHHH_ as a character, and XML forbids most control characters.
_TEXT_REPLACEMENTS = (
    ("&", "&amp;"),
    ("<", "&lt;"),
    (">", "&gt;"),
    ("_(x[0-9A-Fa-f]{4}_)", r"_x005F_\1"),
    (r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]", "\ufffd"),
)


def encode_workbook(entries: Sequence[tuple[str, str]], tables: Mapping[str, pd.DataFrame]) -> bytes:
    """Return a workbook with a first sheet of (name, text) `entries`, then one for each of `tables`."""
    parts = {f"xl/worksheets/sheet{number}.xml": table for number, table in enumerate(tables.values(), 2)}
    total_count, written_count, file = sum(table.size for table in tables.values()), 0, io.BytesIO()
    with (
        zipfile.ZipFile(_write_structure(entries, tables)) as structure,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name in structure.namelist():
            if (table := parts.get(name)) is None:
                archive.writestr(name, structure.read(name))
                continue
            # The structure has the header row, and a placeholder for the last row that sets the dimension.
            head, separator, rest = structure.read(name).partition(b"</row>")
            with archive.open(name, "w") as part:
                part.write(head + separator)
                for block in _split_rows(table):
                    part.write(_format_rows(block))
                    written_count += block.size
                    report_progress("Writing the workbook", written_count / total_count)
                part.write(rest[rest.index(b"</sheetData>") :])
    return file.getvalue()


def _write_structure(entries: Sequence[tuple[str, str]], tables: Mapping[str, pd.DataFrame]) -> io.BytesIO:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        bold, sheet = workbook.add_format({"bold": True}), workbook.add_worksheet("Settings and notes")
        sheet.set_column(0, 0, 26, bold)
        sheet.set_column(1, 1, 120, workbook.add_format({"text_wrap": True}))
        for row, (name, text) in enumerate(entries):
            sheet.write_string(row, 0, name)
            sheet.write_string(row, 1, text)
        for title, table in tables.items():
            sheet = workbook.add_worksheet(title)
            sheet.freeze_panes(1, 1)
            sheet.set_column(0, table.shape[1] - 1, 14)
            sheet.write_blank(len(table), 0, None, bold)
            for column, name in enumerate(table.columns):
                sheet.write_string(0, column, name, bold)
    return file


def _split_rows(table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield consecutive blocks of rows, each indexed by its row numbers in the sheet."""
    table = table.set_axis(pd.RangeIndex(2, len(table) + 2))
    block_size = max(_BLOCK_CELL_COUNT // table.shape[1], 200)
    return (table[start : start + block_size] for start in range(0, len(table), block_size))


def _format_rows(block: pd.DataFrame) -> bytes:
    row_tags = _enclose('<row r="', pa.array(block.index).cast(pa.string()), '">')
    cells = (_format_cells(values).fill_null("<c/>") for _, values in block.items())
    return "".join(pc.binary_join_element_wise(row_tags, *cells, "</row>", "").to_pylist()).encode()


def _format_cells(values: pd.Series) -> pa.Array:
    """Return the XML of each cell, or null for a missing value. Text is never a formula."""
    if values.dtype.kind == "b":
        return _enclose('<c t="b"><v>', pa.array(values).cast(pa.int8()).cast(pa.string()), "</v></c>")
    if values.dtype.kind in "fiu":
        numbers = pa.array(values, from_pandas=True)
        cells = _enclose("<c><v>", numbers.cast(pa.string()), "</v></c>")
        return pc.if_else(pc.is_finite(numbers), cells, '<c t="e"><v>#NUM!</v></c>')
    texts = pc.utf8_slice_codeunits(pa.array(values.astype("str")).cast(pa.string()), 0, _MAX_TEXT_LENGTH)
    for pattern, replacement in _TEXT_REPLACEMENTS:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return _enclose('<c t="inlineStr"><is><t xml:space="preserve">', texts, "</t></is></c>")


def _enclose(prefix: str, texts: pa.Array, suffix: str) -> pa.Array:
    return pc.binary_join_element_wise(prefix, texts, suffix, "")
