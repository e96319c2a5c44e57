"""CSV files from FRED, and the FRED-MD and FRED-QD databases with their rows of transformation codes."""

import re
from dataclasses import replace

from pca_lens.notes import Note
from pca_lens.reading.delimited import get_head_lines
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.program_exports import CELL_BOUNDARY, read_export
from pca_lens.reading.raw_table import RawTable


class Fred(FileFormat, frozen=True, tag="fred"):
    title = "FRED"
    signature = rb'"?(sasdate|observation_date)' + CELL_BOUNDARY
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        rows = (re.match(r'"?(\w*)', line) for line in get_head_lines(content)[1:3])
        code_row_count = sum(bool(row and row[1].lower() in ("transform", "factors")) for row in rows)
        raw = read_export(content, options, self.title, r"date", 1 + code_row_count)
        note = Note("The series are used as they are: the file's transformation codes were not applied.")
        return replace(raw, has_row_names=True, notes=(*raw.notes, *([note] if code_row_count else [])))
