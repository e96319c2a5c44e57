"""Shared by the formats that pyarrow reads from binary content."""

from dataclasses import replace

import pyarrow as pa

from pca_lens.reading.frames import convert_pandas_frame
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.table import Dialect


def copy_to_arrow_buffer(content: bytes) -> pa.Buffer:
    """Copy `content` to Arrow's memory, which its threads can free without the GIL (see CsvParser)."""
    stream = pa.BufferOutputStream()
    stream.write(content)
    return stream.getvalue()


def convert_arrow_table(table: pa.Table, dialect: Dialect) -> RawTable:
    """Return the columns of `table`. An index that pandas stored in it becomes the row names."""
    index_entries = (table.schema.pandas_metadata or {}).get("index_columns", [])
    index_names = [entry for entry in index_entries if entry in table.column_names]
    if not index_names:
        return RawTable(table.column_names, table.columns, dialect)
    index = convert_pandas_frame(table.select(index_names).to_pandas(), dialect)
    data = table.drop_columns(index_names)
    return replace(
        index, names=[*(index.names or ()), *data.column_names], columns=[*index.columns, *data.columns]
    )
