"""Build a table from the named arrays of a NumPy, MATLAB or R file."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from pca_lens.notes import Note, Problem, quote_items
from pca_lens.reading import limits
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawColumn, RawTable
from pca_lens.reading.sheets import read_sheet
from pca_lens.reading.table import Dialect, ImageShape


@dataclass(frozen=True)
class ColumnSet:
    """An R data frame. Unlike a pandas DataFrame, it can hold a matrix as one column."""

    columns: Mapping[str, Any]
    row_names: Any

    @property
    def size(self) -> int:
        return sum(getattr(column, "size", 1) for column in self.columns.values())


def read_objects(
    kind: str, objects: Mapping[str, Any], options: ReadingOptions, *, stacks_images: bool = False
) -> RawTable:
    """Read the requested or largest table in `objects`, with every vector that has one value per row.

    If `stacks_images` is true, a three-dimensional array has the axes (image, height, width).
    """
    arrays = dict(_flatten_objects(objects))
    tables = {name: value for name, value in arrays.items() if _is_table(value)}
    # The parts of a list, such as a fitted model, are opened only if the file has no table of its own.
    has_own_table = bool(tables.keys() & objects.keys())
    sizes = {
        name: 1 if has_own_table and name not in objects else value.size for name, value in tables.items()
    }

    def read_object(name: str, _: ReadingOptions) -> RawTable:
        table = tables[name]
        if isinstance(table, ColumnSet):
            return build_raw_table(table.columns, table.row_names, Dialect(kind))
        if table.dtype.names:
            return build_raw_table({field: table[field] for field in table.dtype.names}, None, Dialect(kind))
        vectors = {other: value for other, value in arrays.items() if np.shape(value) == table.shape[:1]}
        raw = build_raw_table({"": table, **vectors}, _get_dimension_names(table, 0), Dialect(kind))
        return replace(raw, image=ImageShape(*table.shape[1:])) if table.ndim == 3 and stacks_images else raw

    return read_sheet(sizes, options, read_object)


def build_raw_table(parts: Mapping[str, Any], row_names: Any, dialect: Dialect) -> RawTable:
    """Concatenate the vectors and matrices in `parts`. Vectors beside a wider matrix are annotations."""
    has_row_names = row_names is not None and np.asarray(row_names).dtype.kind in "UO"
    names, columns = (
        ([""], [pa.array(np.asarray(row_names)).dictionary_encode()]) if has_row_names else ([], [])
    )
    vector_names, skipped = [], []
    for part, value in parts.items():
        if isinstance(value, pa.Array):
            names.append(str(part))
            columns.append(value)
            continue
        if not hasattr(value, "dtype"):
            skipped.append(str(part))
            continue
        check_real(value)
        if value.ndim == 1:
            names.append(str(part))
            columns.append(_convert_vector(value))
            vector_names.append(str(part))
            continue
        width = math.prod(value.shape[1:])
        limits.check_cell_count(len(value), width)
        declared = _get_dimension_names(value, 1) if value.ndim == 2 else None
        numbered = [f"{part}.{index + 1}" if part else f"V{index + 1}" for index in range(width)]
        names += numbered if declared is None else [str(name) for name in declared.values]
        matrix = value.values if hasattr(value, "coords") else value
        if np.ma.isMA(matrix) or matrix.dtype.kind == "b":
            matrix = np.ma.filled(matrix.astype(float), np.nan)
        columns += list(np.asfortranarray(matrix.reshape(len(value), width)).T)
    matrix_column_count = len(columns) - len(vector_names) - has_row_names
    annotations = frozenset(vector_names if matrix_column_count > len(vector_names) else ())
    notes = (
        (Note(f"Skipped the columns that hold lists or tables: {quote_items(skipped)}."),) if skipped else ()
    )
    return RawTable(
        names,
        columns,
        dialect,
        notes,
        annotations,
        has_row_names=has_row_names,
        skipped_columns=tuple(skipped),
    )


def check_real(values: Any) -> None:
    """Raise a Problem if the array or Series `values` has a complex dtype."""
    if values.dtype.kind == "c":
        raise Problem("The table holds complex numbers, and PCA needs real ones.")


def _flatten_objects(objects: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each array in nested `objects` under its dotted path."""
    for name, value in objects.items():
        if isinstance(value, dict):
            yield from _flatten_objects(value, f"{prefix}{name}.")
        elif hasattr(value, "size"):
            if hasattr(value, "toarray"):
                limits.check_cell_count(*value.shape)
            yield f"{prefix}{name}", value.toarray() if hasattr(value, "toarray") else value


def _is_table(value: Any) -> bool:
    if isinstance(value, ColumnSet):
        return value.size > 0
    return value.size > 0 and bool(value.ndim >= 2 or getattr(value.dtype, "names", None))


def _get_dimension_names(matrix: Any, axis: int) -> Any:
    """Return R's dimnames along `axis`, which rdata stores as xarray coordinates, or None."""
    has_names = hasattr(matrix, "coords") and matrix.dims[axis] in matrix.coords
    return matrix.coords[matrix.dims[axis]] if has_names else None


def _convert_vector(value: Any) -> RawColumn:
    values = value.values if hasattr(value, "coords") else value
    is_plain = isinstance(values, np.ndarray) and not np.ma.isMA(values)
    return values if is_plain else pa.array(values, from_pandas=True)
