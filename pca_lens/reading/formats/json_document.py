"""JSON and JSON Lines: records, or the column, index and split layouts of pandas."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from pca_lens.notes import Problem
from pca_lens.reading import limits
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.sheets import read_sheet
from pca_lens.reading.table import Dialect

type _Columns = dict[str, list[Any]]

_MAX_DEPTH = 4  # of the search for tables inside a document


class JsonDocument(FileFormat, frozen=True, tag="json"):
    title = "JSON"
    signature = rb'\s*(\[\s*)?\{\s*"'
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        try:
            documents = list(_decode_documents(content.decode()))
        except json.JSONDecodeError as error:
            raise Problem(f"The JSON is not valid at line {error.lineno}: {error.msg}.") from error
        tables = dict(_find_tables(documents[0] if len(documents) == 1 else documents, "", 0))

        def read_columns(name: str, _: ReadingOptions) -> RawTable:
            columns = tables[name]
            converted = [_convert_values(values) for values in columns.values()]
            return RawTable(list(columns), converted, Dialect(self.title), has_row_names="" in columns)

        sizes = {name: sum(map(len, columns.values())) for name, columns in tables.items()}
        return read_sheet(sizes, options, read_columns)


def _decode_documents(text: str) -> Iterator[Any]:
    """Yield each JSON value in `text`. The standard library accepts NaN, which Python writes."""
    decoder, non_space, offset = json.JSONDecoder(), re.compile(r"\S"), 0
    while start := non_space.search(text, offset):
        document, offset = decoder.raw_decode(text, start.start())
        yield document


def _find_tables(value: Any, path: str, depth: int) -> Iterator[tuple[str, _Columns]]:
    """Yield each table in `value` under its dotted path. The column "" holds row names."""
    if columns := _convert_table(value):
        yield path or "data", columns
    elif isinstance(value, dict) and depth < _MAX_DEPTH:
        for key, child in value.items():
            yield from _find_tables(child, f"{path}.{key}" if path else key, depth + 1)


def _convert_table(value: Any) -> _Columns | None:
    if isinstance(value, list):
        is_table = len(value) > 1 and all(isinstance(row, dict | list) for row in value)
        return _convert_records(value) if is_table else None
    if not isinstance(value, dict) or len(value) < 2:
        return None
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        records = [dict(zip(map(str, value["columns"]), row, strict=True)) for row in value["data"]]
        return _add_row_names(_convert_records(records), value.get("index", []))
    children = list(value.values())
    if all(
        isinstance(child, list) and _is_flat(child) and len(child) == len(children[0]) for child in children
    ):
        return value
    if all(isinstance(child, dict) and _is_flat(list(child.values())) for child in children):
        row_keys = list(dict.fromkeys(key for child in children for key in child))
        # The longer axis holds the rows, unless one axis is a row counter.
        if all(map(str.isdecimal, row_keys)) or (
            len(row_keys) > len(value) and not all(map(str.isdecimal, value))
        ):
            return _add_row_names(
                {name: list(map(child.get, row_keys)) for name, child in value.items()}, row_keys
            )
        return _add_row_names(_convert_records(children), list(value))
    return None


def _is_flat(values: list[Any]) -> bool:
    return not any(isinstance(value, dict | list) for value in values)


def _add_row_names(columns: _Columns, keys: list[Any]) -> _Columns:
    names = list(map(str, keys))
    return columns if names == list(map(str, range(len(names)))) else {"": names, **columns}


def _convert_records(records: list[Any]) -> _Columns:
    rows = [dict(_flatten_record(record, "")) for record in records]
    names = dict.fromkeys(name for row in rows for name in row)
    limits.check_cell_count(len(rows), len(names))
    return {name: [row.get(name) for row in rows] for name in names}


def _flatten_record(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    """Yield the fields of a record under dotted paths. A list of numbers becomes numbered fields."""
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _flatten_record(child, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and (
        not path or all(isinstance(item, int | float | None) for item in value)
    ):
        yield from ((f"{path}.{index}" if path else f"V{index}", item) for index, item in enumerate(value, 1))
    else:
        yield path or "V1", value


def _convert_values(values: list[Any]) -> pa.Array:
    try:
        return pa.array(values)
    except pa.ArrowException, OverflowError:  # mixed types, or integers beyond 64 bits
        return pa.array([None if value is None else str(value) for value in values])
