"""Find out whether pandas, and so base R, can read a file as PCA Lens did."""

import io
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pca_lens.analysis import Study
from pca_lens.reading import DELIMITERS, Categories, Table


@dataclass(frozen=True)
class NativeReading:
    arguments: dict[str, Any]  # of pandas' read_csv or read_excel
    sample_columns: list[int] | None  # the numbers, from 1, of the columns that become rows


def find_native_reading(study: Study) -> NativeReading | None:
    """Read the file with pandas, and return how only if that gives the values that PCA Lens read."""
    table, dialect = study.matrix.table, study.matrix.table.dialect
    if dialect.kind not in ("text", "workbook") or dialect.pivot:
        return None
    sample_columns = None
    if dialect.transposed:
        sample_names = set(dialect.sample_columns)
        sample_columns = [number for number, name in enumerate(dialect.columns, 1) if name in sample_names]
    arguments: dict[str, Any] = {"sheet_name": dialect.sheet, "engine": "calamine"}
    if dialect.separator:
        delimiter = r"\s+" if dialect.separator == "spaces" else DELIMITERS[dialect.separator]
        arguments = {"sep": delimiter, "encoding": dialect.encoding}
    row_count = len(table.file_columns) - 1 if dialect.transposed else table.n_rows
    arguments |= {"header": None, "skiprows": dialect.data_line, "nrows": row_count, "keep_default_na": False}
    if (row_names := study.matrix.roles.row_names) in table.text_columns and not dialect.transposed:
        arguments["dtype"] = {dialect.columns.index(row_names): "str"}  # ids keep all their digits
    read = pd.read_csv if dialect.separator else pd.read_excel
    try:
        with warnings.catch_warnings(action="ignore"):  # about columns of mixed types
            frame = read(io.BytesIO(study.source.files[0][1]), **arguments)
        frame = frame.iloc[:, np.array(sample_columns) - 1].T if sample_columns else frame
        frame.columns = table.file_columns[1:] if dialect.transposed else dialect.columns
        for name in table.joined_columns:
            frame[name] = list_values(table, name)
        return NativeReading(arguments, sample_columns) if _matches_table(study, frame) else None
    except ValueError, LookupError:
        return None


def list_values(table: Table, name: str) -> list[Any]:
    column = table.get_column(name)
    return (column.to_strings() if isinstance(column, Categories) else column).tolist()


def _matches_table(study: Study, frame: pd.DataFrame) -> bool:
    """Whether `frame` agrees with the study's table in every column that a script uses."""
    table, options = study.matrix.table, study.options.preprocessing
    numeric_names = [*study.matrix.raw.columns, *(name for name, _, _ in options.ranges)]
    for name in {*dict(options.keep), *study.matrix.raw.labels} & {*table.names}:
        column = table.get_column(name)
        if not isinstance(column, Categories):
            numeric_names.append(name)
        elif not np.array_equal(frame[name].astype(str).str.strip(), column.to_strings()):
            return False
    values = frame[numeric_names]
    if table.dialect.decimal == "comma":
        values = values.replace(",", ".", regex=True)
    if len(values.select_dtypes("number").columns) < len(numeric_names):
        values = pd.to_numeric(values.to_numpy().ravel(), errors="coerce").reshape(values.shape)
    expected = table.get_numbers(numeric_names)
    return values.shape == expected.shape and np.allclose(
        values, expected, rtol=1e-12, atol=0, equal_nan=True
    )
