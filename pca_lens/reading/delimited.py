"""Read delimited text: detect the separator and the layout, then parse the rows."""

import re

import msgspec
import pyarrow as pa

from pca_lens.notes import Note, Problem, format_count, quote_items, quote_text
from pca_lens.reading import cells
from pca_lens.reading.csv_parser import CsvParser
from pca_lens.reading.decimal_marks import ask_decimal_mark, weigh_decimal_marks
from pca_lens.reading.layout import find_footer_start, find_layout
from pca_lens.reading.options import Decimal, ReadingOptions, Separator
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.sample import DELIMITERS, LineSample, detect_separator
from pca_lens.reading.table import Dialect, SkippedRow

_HEAD_LINE_COUNT, _TAIL_LINE_COUNT = 400, 60


def read_delimited(content: bytes, options: ReadingOptions, line_offset: int = 0) -> RawTable:
    """Read the table in UTF-8 `content`, detecting each setting that `options` leaves open.

    `line_offset` counts the file's lines above `content`, which `skip_rows` and messages include.
    """
    if options.skip_rows:
        options = msgspec.structs.replace(options, skip_rows=max(options.skip_rows - line_offset, 0))
    content, notes = _unquote_lines(content)
    content = _convert_single_quotes(content)
    head = get_head_lines(content, options.skip_rows or 0)
    stated = re.fullmatch(r'"?sep=(.)"?\s*', head[0], re.IGNORECASE) if head else None
    separator = options.separator or _get_separator_name(stated[1] if stated else "")
    separator, sample = (
        (separator, LineSample.parse(head, separator)) if separator else detect_separator(head)
    )
    _check_row_count(sample)
    if not sample.body.any() and not sample.is_rectangular:
        first_line = sample.get_line(int(sample.blank.argmin()))
        raise Problem(
            f"No numbers were found with {quote_text(separator)} as the separator; the file begins "
            f"{quote_text(first_line)}. PCA needs at least two columns of numbers."
        )
    layout = find_layout(sample, options)

    data_line = sample.starts[layout.first_data]
    start = len("".join(head[:data_line]).encode())
    end, footer = _find_footer(content, start, sample, separator)
    parser = CsvParser(content, start, end, separator, sample.width, len(head[data_line]), line_offset)
    may_group_by_points = separator == "semicolon" or _mixes_integers_and_points(sample, layout.first_data)
    columns, decimal, ambiguous_cell = _parse_columns(
        parser, sample, layout.first_data, separator, options, may_group_by_points
    )
    if remarks := parser.comments + footer:
        text = f"Skipped {format_count(len(remarks), 'line')} {'in or below' if parser.comments else 'below'}"
        notes.append(Note(f"{text} the table: {quote_items(remarks, 2)}."))
    if ambiguous_cell and not options.decimal and ("," in ambiguous_cell or may_group_by_points):
        notes.append(ask_decimal_mark(ambiguous_cell, decimal))
    dialect = Dialect(
        "text",
        separator=separator,
        decimal=decimal,
        skip_rows=line_offset + sample.starts[layout.start],
        header_rows=layout.header_rows,
        has_units=layout.has_units,
        data_line=line_offset + data_line,
        has_group_row=layout.has_group_row,
        ambiguous_cell=ambiguous_cell,
    )
    skipped_rows = (
        *(SkippedRow(0, line) for line in layout.skipped_lines),
        *(SkippedRow(None, line) for line in parser.comments),
        *(SkippedRow(len(columns[0]), line) for line in footer),
    )
    return RawTable(layout.names, columns, dialect, (*layout.notes, *notes), skipped_rows=skipped_rows)


def _parse_columns(
    parser: CsvParser,
    sample: LineSample,
    first_data: int,
    separator: Separator,
    options: ReadingOptions,
    may_group_by_points: bool,
) -> tuple[list[pa.ChunkedArray], Decimal, str | None]:
    """Return the columns, the decimal mark and, if no cell proves that mark, an ambiguous cell."""
    id_indices = _find_identifier_columns(sample.records[first_data:], sample.width)
    if options.decimal:
        return parser.parse(options.decimal, id_indices), options.decimal, None
    evidence = weigh_decimal_marks(
        pa.array(sample.texts[first_data:][sample.numbers[first_data:]], pa.string())
    )
    if evidence.mark:
        return parser.parse(evidence.mark, id_indices), evidence.mark, None

    # The sample proves nothing, so all cells decide. A cell with a comma leaves its column as text.
    needs_points = bool(evidence.ambiguous_cell) and (
        "," in (evidence.ambiguous_cell or "") or may_group_by_points
    )
    columns = parser.parse("point", range(sample.width) if needs_points else id_indices)
    chunks = [chunk for column in columns if pa.types.is_string(column.type) for chunk in column.chunks]
    texts = pa.chunked_array(chunks, pa.string())
    overall = weigh_decimal_marks(texts.filter(cells.match_pattern(texts, r"\d[.,]\d")))
    ambiguous_cell = None if overall.mark else overall.ambiguous_cell or evidence.ambiguous_cell
    decimal = overall.mark or (
        "comma" if separator == "semicolon" and "," in (ambiguous_cell or "") else "point"
    )
    if needs_points or decimal == "comma":
        columns = parser.parse(decimal, id_indices)
    return columns, decimal, ambiguous_cell


def _mixes_integers_and_points(sample: LineSample, first_data: int) -> bool:
    """Return whether a column has cells such as "850" beside "1.234", where the point may group thousands."""
    texts = sample.texts[first_data:]
    flat = pa.array(texts.ravel(), pa.string())
    is_integer, has_point = (
        cells.match_pattern(flat, pattern).reshape(texts.shape) for pattern in (r"^\d{3}$", r"^\d\.\d{3}$")
    )
    return bool((is_integer.any(axis=0) & has_point.any(axis=0)).any())


def _find_identifier_columns(records: list[list[str]], width: int) -> list[int]:
    """Return the indices of the columns whose digits must stay text, judged by `records`."""
    rows = [record for record in records if len(record) == width]
    if not re.search(r"\t(0\d+|\d{16,})\t", "\t".join(["", *map("\t".join, rows), ""])):
        return []
    return [
        index for index, column in enumerate(zip(*rows, strict=True)) if cells.is_identifier(list(column))
    ]


def _convert_single_quotes(content: bytes) -> bytes:
    """Replace single quotes around cells by double quotes, in a file whose first line uses only those."""
    if not re.match(rb"([^\r\n\"]*[,;\t] ?)?'[^'\r\n]*'([,;\t ] ?'[^'\r\n]*')+\s*?[\r\n]", content[: 2**17]):
        return content
    return re.sub(rb"""(?<![^,;\t \r\n])'([^'"\r\n]*)'(?![^,;\t \r\n])""", rb'"\1"', content)


def get_head_lines(content: bytes, skipped_count: int = 0) -> list[str]:
    """Return `skipped_count` complete lines and up to 400 more; fewer if they are long."""
    size = 2**17
    while size < len(content) and len(content[:size].splitlines()) < skipped_count + 20:
        size *= 2
    lines = content[:size].splitlines(keepends=True)
    complete = lines if size >= len(content) else lines[:-1]
    return [line.decode() for line in complete[: skipped_count + _HEAD_LINE_COUNT]]


def _unquote_lines(content: bytes) -> tuple[bytes, list[Note]]:
    """Remove the quotes that Excel puts around each line of a file that it opened as one column."""
    lines = [line for line in get_head_lines(content) if line.strip()][1:] if b'"' in content[: 2**17] else []
    if not lines or not all(re.fullmatch(r'"[^"]*(""[^"]*)*"[,;]*\s*', line) for line in lines):
        return content, []
    inner = (line.strip().rstrip(b",;") for line in content.splitlines())
    unquoted = (line[1:-1].replace(b'""', b'"') if line.startswith(b'"') else line for line in inner)
    return b"\n".join(unquoted), [Note("Each line was wrapped in quotation marks, which were taken off.")]


def _get_separator_name(delimiter: str) -> Separator | None:
    return next((name for name, each in DELIMITERS.items() if each == delimiter), None)


def _check_row_count(sample: LineSample) -> None:
    row_count = len(sample.records) - int(sample.blank.sum())
    if row_count == 0:
        raise Problem("The file is empty.")
    if row_count == 1:
        raise Problem("The file has only one row. PCA needs at least three rows of numbers.")


def _find_footer(content: bytes, start: int, head: LineSample, separator: Separator) -> tuple[int, list[str]]:
    """Return the byte offset at which the data rows end, and the footer lines after it."""
    begin = max(start, len(content) - 2**14 - 100 * head.width)
    lines = content[begin:].splitlines(keepends=True)[begin > start :][-_TAIL_LINE_COUNT:]
    tail = LineSample.parse([line.decode() for line in lines], separator, head.width)
    first = find_footer_start(tail, head.numeric)
    notes = [tail.get_line(row) for row in range(first, len(tail.records)) if not tail.blank[row]]
    return len(content) - sum(map(len, lines[tail.starts[first] :])), notes
