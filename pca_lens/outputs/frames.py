"""Label arrays with row and feature names."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from pca_core.arrays import Array, FloatArray
from pca_lens.analysis import Study
from pca_lens.outputs.spec import TableSpec
from pca_lens.preprocessing.feature_matrix import ALL_ROWS, Column
from pca_lens.reading import Categories, Table
from pca_lens.reading.columns import make_unique_names


class RowTable(TableSpec, frozen=True):
    """A table with one line for each row, indexed by row name."""

    rows: str = ""  # row numbers, such as "1-50, 61"; empty for all
    include_labels: bool = False

    def select_rows(self, study: Study) -> Array | slice:
        return select_rows(study, self.rows) if self.rows else ALL_ROWS

    def build_frame(self, study: Study, results: pd.DataFrame, rows: Array | slice) -> pd.DataFrame:
        """Index `results`, which belong to `rows`, by row name, and put any labels before them."""
        matrix, index = study.matrix, study.matrix.build_index(rows)
        if not self.include_labels:
            return results.set_axis(index)
        labels = {
            name: label[rows] for name, label in matrix.labels.items() if name != matrix.roles.row_names
        }
        columns: list[tuple[str, object]] = (
            [("row_number", matrix.row_indices[rows] + 1)] if matrix.roles.row_names else []
        )
        columns += [(name, _convert_column(label)) for name, label in labels.items()]
        # A result keeps its name if a label has the same.
        names = make_unique_names([*results.columns, *(name for name, _ in columns)])[0][results.shape[1] :]
        leading = pd.DataFrame(
            {name: values for name, (_, values) in zip(names, columns, strict=True)}, index=index
        )
        return pd.concat([leading, results.set_axis(index)], axis=1)


def select_rows(study: Study, row_ranges: str) -> Array:
    """Return the indices of the study's rows whose row numbers or names are in `row_ranges`."""
    return np.flatnonzero(study.matrix.row_names.find_rows(row_ranges)[study.matrix.row_indices])


def build_feature_frame(
    study: Study, values: FloatArray | Mapping[str, object], columns: Sequence[str] | None = None
) -> pd.DataFrame:
    return pd.DataFrame(values, pd.Index(study.features, name="feature"), columns)


def add_feature_symbols(study: Study, displayed: pd.DataFrame) -> pd.DataFrame:
    """Return a `displayed` table of features with their gene or protein symbols first, if there are any."""
    titles = study.matrix.table.feature_titles
    if not titles or displayed.columns[0] != "Feature" or "Symbol" in displayed:
        return displayed
    symbols = [titles.get(name, "") for name in displayed["Feature"]]
    return displayed.assign(Symbol=symbols)[["Symbol", *displayed]]


def convert_table(table: Table, rows: slice = ALL_ROWS, max_column_count: int | None = None) -> pd.DataFrame:
    """Return a table as it was read, indexed by row number."""
    names = table.names[:max_column_count]
    frame = pd.DataFrame({name: _convert_column(table.get_column(name)[rows]) for name in names})
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="row"))


def _convert_column(column: Column) -> object:
    return pd.array(column.to_strings(), dtype="str") if isinstance(column, Categories) else column
