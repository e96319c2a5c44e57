"""Shared by the formats that are one program's delimited text."""

import csv
import re
from collections.abc import Mapping
from dataclasses import replace

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Array
from pca_lens.notes import Note, Problem, format_count, quote_items
from pca_lens.reading.cells import parse_cells
from pca_lens.reading.delimited import get_head_lines, read_delimited
from pca_lens.reading.options import ReadingOptions, Separator
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.sample import DELIMITERS
from pca_lens.reading.table import PresetHint, SkippedRow

# The start of a signature: any few lines, such as comments and titles, up to the start of a later one.
LEADING_LINES = rb"(?:[^\r\n]*+(?:\r\n?+|\n)){0,12}?"
# The boundary of a cell inside a line.
CELL_BOUNDARY = rb'"?[\t,;]"?'


def read_export(
    content: bytes, options: ReadingOptions, kind: str, header_pattern: str, header_row_count: int = 1
) -> RawTable:
    """Read `content` from the first line that contains `header_pattern`, which names the columns."""
    lines = get_head_lines(content)
    index = next((index for index, line in enumerate(lines) if re.search(header_pattern, line)), 0)
    header = lines[index]
    separator: Separator = (
        "tab" if "\t" in header else "semicolon" if header.count(";") > header.count(",") else "comma"
    )
    detected = {"separator": separator, "skip_rows": index, "header_rows": header_row_count}
    unset = {name: value for name, value in detected.items() if getattr(options, name) is None}
    raw = read_delimited(content, msgspec.structs.replace(options, **unset))
    names = [name.strip() for name in next(csv.reader([header], delimiter=DELIMITERS[separator]))]
    is_named_by_first_row = header_row_count > 1 and len(names) == len(raw.columns) and unset == detected
    return replace(
        raw, names=names if is_named_by_first_row else raw.names, dialect=replace(raw.dialect, kind=kind)
    )


def get_strings(raw: RawTable, name: str | int) -> list[str]:
    """Return the cells of the column with this `name` or index as text, with "" for an empty one."""
    column = raw.columns[name if isinstance(name, int) else list(raw.names or ()).index(name)]
    return pc.cast(column, pa.string()).fill_null("").to_pylist()


def drop_rows(raw: RawTable, is_dropped: Array, ids: list[str], noun: str) -> RawTable:
    """Remove the rows where `is_dropped` is true, with a note that calls each a `noun` and lists its id."""
    if not is_dropped.any():
        return raw
    dropped = [ids[row] for row in np.flatnonzero(is_dropped)]
    return replace(
        raw,
        columns=[pc.filter(column, ~is_dropped) for column in raw.columns],
        notes=(*raw.notes, Note(f"Excluded {format_count(len(dropped), noun)}: {quote_items(dropped)}.")),
        skipped_rows=(*raw.skipped_rows, *(SkippedRow(None, text) for text in dropped)),
    )


def select_samples(
    raw: RawTable,
    ids: list[str],
    samples: Mapping[str, str],
    preset_hint: PresetHint | None,
    titles: list[str] | None = None,
) -> RawTable:
    """Declare that `raw` has one feature per row, named by `ids` and titled by `titles`.

    `samples` maps the columns to keep to their sample names.
    """
    names = list(raw.names or [""] * len(raw.columns))
    kept = [index for index, name in enumerate(names) if name in samples]
    if not kept:
        raise Problem(f"This {raw.dialect.kind} file has no column of sample values.")
    columns = {"feature": pa.array(ids, pa.string()).dictionary_encode()}
    if titles:
        columns["symbol"] = pa.array(titles, pa.string()).dictionary_encode()
    skipped = [name for name in names[1:] if name and name not in samples]
    text = f"Excluded {format_count(len(skipped), 'annotation column')}: {quote_items(skipped)}."
    return replace(
        raw,
        names=[*columns, *(samples[names[index]] for index in kept)],
        columns=[*columns.values(), *(raw.columns[index] for index in kept)],
        notes=(*raw.notes, *([Note(text)] if skipped else [])),
        has_row_names=True,
        samples_in_columns=True,
        preset_hint=preset_hint,
        skipped_columns=tuple(skipped),
    )


def match_columns(raw: RawTable, pattern: str) -> dict[str, str]:
    """Map each column name that matches `pattern`, in any letter case, to the pattern's first group."""
    return {
        name: match[1] for name in raw.names or () if (match := re.fullmatch(pattern, name, re.IGNORECASE))
    }


def is_text_column(raw: RawTable, index: int) -> bool:
    """Return whether the column at `index` has more words than numbers in its first rows."""
    head: pa.ChunkedArray = raw.columns[index][:200]
    if head.type in (pa.int64(), pa.float64()):
        return False
    parsed = parse_cells(pa.array(head.cast(pa.string()).to_pylist(), pa.string()), "point")
    return bool(parsed.words.sum() >= np.count_nonzero(~np.isnan(parsed.values)))
