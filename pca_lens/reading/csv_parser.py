"""Parse the data rows of delimited text with pyarrow, and locate malformed lines."""

import csv
import io
import queue
import weakref
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.csv

from pca_lens.notes import Problem, format_count, quote_text
from pca_lens.reading import cells, limits, vocabulary
from pca_lens.reading.options import Decimal, Separator
from pca_lens.reading.sample import COMMENT, DELIMITERS

_RELEASE_TIMEOUT_SECONDS = 5


class CsvParser:
    """Parses `content[start:end]` into `width` columns. Skips blank and comment lines."""

    def __init__(
        self,
        content: bytes,
        start: int,
        end: int,
        separator: Separator,
        width: int,
        line_length: int,
        line_offset: int = 0,
    ) -> None:
        """`line_length` is a typical line's size in bytes; `line_offset` counts the lines above `content`."""
        self.content, self.start, self.end = content, start, end
        self.delimiter, self.width, self.line_offset = DELIMITERS[separator], width, line_offset
        self.has_quotes = content.find(b'"', start) >= 0
        # Each block makes a chunk of each column, which is costly when lines are long.
        self.block_size = min(max(2**20, 1000 * line_length), 2**28)
        self.comments: list[str] = []
        self.ragged: list[pyarrow.csv.InvalidRow] = []

    def parse(self, decimal: Decimal, text_indices: Iterable[int] = ()) -> list[pa.ChunkedArray]:
        """Return the columns: strings at `text_indices`, and elsewhere the inferred type."""
        if len(self.content) > limits.MAX_CELL_COUNT:
            limits.check_cell_count(self._count_lines(), self.width)
        body, types = self._normalise_whitespace(), {str(index): pa.string() for index in text_indices}
        try:
            table = self._read_with_initial_types(body, decimal, types) or self._read(body, decimal, types)
        except pa.ArrowInvalid as error:
            if not self.ragged:
                raise Problem(f"A quotation mark is never closed: {error}.") from error
            table = self._read_padded(body, decimal, types)
        if self.has_quotes:
            self._check_quotes(table)
        return table.columns

    def _count_lines(self) -> int:
        """Count by blocks in numpy, which is several times as fast as `bytes.count`."""
        newline, codes = ord("\n" if b"\n" in self.content else "\r"), np.frombuffer(self.content, np.uint8)
        blocks = np.array_split(codes[self.start : self.end], len(codes) // 2**19 + 1)
        return sum(int(np.count_nonzero(block == newline)) for block in blocks)

    def _read_padded(self, body: memoryview, decimal: Decimal, types: dict[str, pa.DataType]) -> pa.Table:
        """Read rows that differ only in their trailing empty cells; any other ragged row is an error.

        A short row is padded only if several are, as a single one has more likely lost a cell in the middle.
        """
        problem = Problem(self._describe_ragged_row())
        lines = io.StringIO(body.tobytes().decode(), newline="")
        records = [record for record in csv.reader(lines, delimiter=self.delimiter) if any(record)]
        rows = [record for record in records if not COMMENT.match(record[0])]
        short_rows = [row for row in rows if len(row) < self.width]
        # A writer that omits trailing empty cells never ends a row with one.
        can_pad = len(short_rows) > 1 and self.delimiter != " " and all(row[-1] for row in rows)
        if any(any(row[self.width :]) for row in rows) or (short_rows and not can_pad):
            raise problem
        padded = io.StringIO()
        csv.writer(padded, delimiter=self.delimiter).writerows(
            (row + [""] * self.width)[: self.width] for row in rows
        )
        return self._read(memoryview(padded.getvalue().encode()), decimal, types)

    def _read_with_initial_types(
        self, body: memoryview, decimal: Decimal, types: dict[str, pa.DataType]
    ) -> pa.Table | None:
        """Read a long table with the types of its first block, if they hold to the end.

        That takes half the memory, since pyarrow keeps all the text for as long as any type may change.
        """
        if len(body) < 8 * self.block_size:
            return None
        try:
            first_block = self._read(
                body[: body[: self.block_size].tobytes().rfind(b"\n") + 1], decimal, types
            )
            numeric = (pa.int64(), pa.float64())
            types = {
                each.name: pa.float64() if each.type in numeric else pa.string()
                for each in first_block.schema
            }
            return self._read(body, decimal, types)
        except pa.ArrowInvalid:
            return None

    def _read(self, body: memoryview, decimal: Decimal, types: dict[str, pa.DataType]) -> pa.Table:
        """Parse `body` without copying it, and wait until pyarrow holds no Python object.

        A worker thread can drop its references after `read_csv` has returned, and needs the GIL to do so.
        If the interpreter is exiting by then, that thread blocks and the process never ends.
        """
        self.comments, self.ragged = [], []
        data, handler = np.frombuffer(body, np.uint8), partial(self._handle_invalid_row)
        released = queue.SimpleQueue[object]()
        references = [weakref.ref(data, released.put), weakref.ref(handler, released.put)]
        try:
            return pyarrow.csv.read_csv(
                pa.BufferReader(pa.py_buffer(data)),
                pyarrow.csv.ReadOptions(
                    column_names=[str(index) for index in range(self.width)], block_size=self.block_size
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter, newlines_in_values=self.has_quotes, invalid_row_handler=handler
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=types,
                    null_values=vocabulary.STANDARD_MISSING_TOKENS,
                    true_values=[],
                    false_values=[],
                    decimal_point="," if decimal == "comma" else ".",
                ),
            )
        finally:
            del data, handler
            with suppress(queue.Empty):
                for _ in references:
                    released.get(timeout=_RELEASE_TIMEOUT_SECONDS)

    def _normalise_whitespace(self) -> memoryview:
        """Return the data rows without the spaces that pyarrow would read as cells or cell content."""
        spaced_quote = self.delimiter.encode() + b' "'
        if self.delimiter != " " and spaced_quote not in self.content[: 2**17]:
            return memoryview(self.content)[self.start : self.end]
        body = self.content[self.start : self.end]
        if self.delimiter != " ":
            return memoryview(body.replace(spaced_quote, spaced_quote.replace(b" ", b"")))
        body = body.translate(bytes.maketrans(b"\t\r", b" \n"))
        while b"  " in body:
            body = body.replace(b"  ", b" ")
        return memoryview(body.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" "))

    def _handle_invalid_row(self, row: pyarrow.csv.InvalidRow) -> str:
        if COMMENT.match(row.text):
            self.comments.append(row.text)
        elif row.text.strip(self.delimiter + " \t\x1a"):
            self.ragged.append(row)
            return "error"
        return "skip"

    def _describe_ragged_row(self) -> str:
        line, row = min(
            ((self._find_line_number(row.text), row) for row in self.ragged), key=lambda pair: pair[0]
        )
        return (
            f"Line {line} has {format_count(row.actual_columns, 'cell')} "
            f"where the other rows have {self.width}: {quote_text(row.text)}. "
            "Correct that line, or choose another separator."
        )

    def _find_line_number(self, text: str) -> int:
        """Return the 1-based number of the line `text`, which pyarrow's threaded reader does not report."""
        expected = b"".join(text.encode().splitlines()[0].split())
        lines = enumerate(self.content.splitlines(), 1 + self.line_offset)
        return next((number for number, line in lines if b"".join(line.split()) == expected), 0)

    def _check_quotes(self, table: pa.Table) -> None:
        """Reject an unclosed quote in the last column, which joins rows without making a ragged one."""
        last = table.columns[-1]
        if not pa.types.is_string(last.type):
            return
        for cell in last.filter(cells.match_pattern(last, r"[\r\n].*\d")).to_pylist():
            first, *rest = cell.splitlines()
            if all(
                len(row) == self.width for row in csv.reader(io.StringIO(rest[0]), delimiter=self.delimiter)
            ):
                raise Problem(f"The quotation mark before {quote_text(first)} is not closed on its line.")
