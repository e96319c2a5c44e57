"""The values that a lesson computes: cells of a named table, and their text in an explanation."""

import re
from collections.abc import Mapping
from typing import Literal

import msgspec
import numpy as np
lazy import pandas as pd

from pca_core.arrays import Array
from pca_core.model import NEGLIGIBLE_VARIANCE_RATIO
from pca_lens.analysis.study import Study, cache_per_study
from pca_lens.notes import Problem, quote_text
from pca_lens.outputs.spec import TableSpec
from pca_lens.outputs.tables import TABLES
from pca_lens.specs import check_names, parse_spec

type Labels = str | int | tuple[str | int, ...]
type Reduction = Literal["sum", "sum_of_squares", "count", "count_nonzero", "argmax", "argmin"]

MAX_VALUE_COUNT = 30
# {name} or {name:.4f}. It is not passed to str.format, which would also look up attributes.
PLACEHOLDER = re.compile(r"\{(\w+)(?::(\.\d[efg%]))?\}")


class TableQuery(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Cells of a table of `get_table`, in row-major order. An omitted `row` or `column` selects all."""

    table: str  # as NAME[:key=value,...]
    row: Labels = ()
    column: Labels = ()
    reduce: Reduction | None = None

    @property
    def spec(self) -> TableSpec:
        return parse_spec(self.table, TABLES, "table")

    def select_cells(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.iloc[
            _find_labels(table.index, self.row, "row"), _find_labels(table.columns, self.column, "column")
        ]

    def reduce_cells(self, cells: pd.DataFrame) -> Array:
        """Return the values (m,) of `cells` after the reduction, as numbers or else as strings."""
        if self.reduce == "count":
            return np.array([cells.size])
        if cells.isna().any(axis=None):
            raise Problem(f"The selected cells of {quote_text(self.table)} include a missing value.")
        values = cells.to_numpy().ravel()
        if values.dtype.kind not in "iuf":
            if self.reduce:
                raise Problem(f"reduce = {quote_text(self.reduce)} needs numeric cells.")
            values = values.astype(str)
        match self.reduce:
            case "sum" | "sum_of_squares":
                return np.array([(values if self.reduce == "sum" else values**2).sum()])
            case "count_nonzero":
                return np.array([np.sum(abs(values) > NEGLIGIBLE_VARIANCE_RATIO * abs(values).max())])
            case "argmax" | "argmin":
                row, column = divmod(getattr(values, self.reduce)(), cells.shape[1])
                return np.array([str(cells.columns[column] if len(cells) == 1 else cells.index[row])])
        if len(values) > MAX_VALUE_COUNT:
            raise Problem(
                f"{len(values):,} cells are selected, and the limit is {MAX_VALUE_COUNT}. Give row or column."
            )
        return values


@cache_per_study
def compute_values(study: Study, query: TableQuery) -> Array:
    """Return the values (m,) that `query` selects, or raise a Problem."""
    return query.reduce_cells(query.select_cells(query.spec.build(study)))


def format_values(values: Array, number_format: str | None = None) -> str:
    if values.dtype.kind not in "iuf":
        return ", ".join(values)
    default_format = ".6g" if values.dtype.kind == "f" else ","
    return ", ".join(
        format(value, f"z{number_format}" if number_format else default_format) for value in values
    )


def fill_placeholders(template: str, study: Study, queries: Mapping[str, TableQuery]) -> str:
    """Replace each PLACEHOLDER in `template` by the values of its entry in `queries`."""
    check_names((match[1] for match in PLACEHOLDER.finditer(template)), queries, "value")
    return PLACEHOLDER.sub(
        lambda match: format_values(compute_values(study, queries[match[1]]), match[2]), template
    )


def _find_labels(axis: pd.Index, labels: Labels, kind: str) -> list[int] | slice:
    """Return the index of the first occurrence of each of `labels`, compared as text."""
    requested = [str(label) for label in (labels if isinstance(labels, tuple) else [labels])]
    if not requested:
        return slice(None)
    names = axis.astype(str).tolist()
    check_names(requested, names, kind)
    return [names.index(label) for label in requested]
