"""Convert pandas and polars DataFrames, Arrow tables, arrays and nested lists to a RawTable."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
lazy import pandas as pd

from pca_core.arrays import Array
from pca_lens.notes import Problem
from pca_lens.reading.arrays import build_raw_table, check_real
from pca_lens.reading.raw_table import RawColumn, RawTable
from pca_lens.reading.table import Dialect, ImageShape


def copy_in_memory_table(data: object) -> RawTable:
    """Return the columns of `data` in memory that the caller does not share."""
    if isinstance(data, pd.DataFrame):
        raw = convert_pandas_frame(data, Dialect("DataFrame"))
        frame_index = data.index.copy(deep=True)
    elif hasattr(data, "__arrow_c_stream__") and hasattr(data, "columns"):
        table = pa.table(data)
        columns = [pa.concat_arrays(column.chunks or [column.combine_chunks()]) for column in table.columns]
        raw = RawTable(table.column_names, columns, Dialect("DataFrame"))
        frame_index = pd.RangeIndex(table.num_rows)
    elif isinstance(data, np.ndarray | list | tuple):
        raw, frame_index = _convert_array(data), pd.RangeIndex(len(data))
    else:
        raise Problem(
            f"Cannot read data of type {type(data).__name__}. "
            "Pass a path, a DataFrame, or an array or nested list of shape (rows, columns)."
        )
    if not raw.columns or not len(frame_index):
        raise Problem("The table is empty.")
    return replace(raw, frame_index=frame_index)


def convert_pandas_frame(frame: pd.DataFrame, dialect: Dialect) -> RawTable:
    """Copy the columns of `frame`. An index other than 0..n-1 becomes the first column, the row names."""
    names = [_format_label(label) for label in frame.columns]
    columns = [_convert_series(series) for _, series in frame.items()]
    index = frame.index
    if index.equals(pd.RangeIndex(len(frame))):
        return RawTable(names, columns, dialect)
    if index.nlevels > 1:
        # Each level is also a label.
        levels = [index.get_level_values(level).astype(str) for level in range(index.nlevels)]
        index_names = ["", *(_format_label(name) for name in index.names)]
        index_texts = [[_format_label(label) for label in index], *levels]
    else:
        index_names = ["" if index.name in frame.columns else _format_label(index.name)]
        index_texts = [index.astype(str)]
    index_columns = [pa.array(texts, from_pandas=True).dictionary_encode() for texts in index_texts]
    return RawTable([*index_names, *names], [*index_columns, *columns], dialect, has_row_names=True)


def _format_label(label: object) -> str:
    """Return a column or index label as text; the parts of a MultiIndex label are joined by spaces."""
    if isinstance(label, tuple):
        return " ".join(filter(None, map(_format_label, label)))
    return "" if label is None else str(label)


def _convert_series(series: pd.Series) -> RawColumn:
    check_real(series)
    if isinstance(series.dtype, pd.SparseDtype):
        series = series.sparse.to_dense()
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "fiu":
        return series.to_numpy(copy=True)
    if series.dtype.kind in "mMO" and not isinstance(series.dtype, pd.CategoricalDtype):
        series = series.astype("string")  # dates, periods, intervals and cells of mixed types
    elif isinstance(series.dtype, pd.CategoricalDtype):
        levels = pa.array([str(level) for level in series.cat.categories], pa.string())
        codes = series.cat.codes.to_numpy(copy=True)
        return pa.DictionaryArray.from_arrays(codes, levels, mask=codes < 0, ordered=bool(series.cat.ordered))
    return pa.array(series.copy(), from_pandas=True)


def _convert_array(data: Array | list[Any] | tuple[Any, ...]) -> RawTable:
    try:
        array = np.ma.array(data, copy=True, order="F") if np.ma.isMA(data) else np.array(data, order="F")
    except ValueError as error:
        raise Problem("The rows of the nested list differ in length.") from error
    if array.ndim < 2 and not array.dtype.names:
        raise Problem(f"The data has shape {array.shape}, and a table has shape (rows, columns).")
    if array.ndim == 2 and array.dtype.kind in "OU":
        frame = pd.DataFrame(np.array(data, dtype=object)).infer_objects()
        return replace(convert_pandas_frame(frame, Dialect("array")), names=None)
    parts = {name: array[name] for name in array.dtype.names} if array.dtype.names else {"": array}
    raw = build_raw_table(parts, None, Dialect("array"))
    return replace(raw, image=ImageShape(*array.shape[1:])) if array.ndim == 3 else raw
