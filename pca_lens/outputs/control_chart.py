"""A batch of new rows under a scoring model: its table, its verdict and its control chart."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
lazy import pandas as pd

from pca_core.arrays import Array, FloatArray
from pca_lens.analysis import new_rows
from pca_lens.analysis.outlier_model import SIGNIFICANCE_LEVEL
from pca_lens.analysis.robust_fit import MIN_ROW_COUNT
from pca_lens.analysis.scoring_model import ScoringModel
from pca_lens.notes import format_count, join_items, quote_text
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.chart import (
    Chart,
    Trace,
    build_axis,
    build_layout,
    build_line,
    escape_text,
    get_axis_id,
)
from pca_lens.outputs.tables.outliers import Outliers
from pca_lens.preprocessing.row_names import RowNames
from pca_lens.reading import Source

_MAX_POINT_COUNT = 1000  # of a panel
_LOG_AXIS_RATIO = 8  # a value this many times its limit would flatten the others on a linear axis


@dataclass(frozen=True, eq=False)
class _Panel:
    title: str
    values: FloatArray  # (m,)
    limit: float = np.inf


@dataclass(frozen=True, eq=False)
class ScoredBatch:
    model: ScoringModel
    row_names: RowNames  # of all the rows of the file
    rows: new_rows.NewRows  # the m rows that the pipeline accepts

    @classmethod
    def from_source(cls, model: ScoringModel, source: Source) -> Self:
        row_names = model.schema.read_row_names(source)
        return cls(model, row_names, model.schema.match_columns(row_names))

    @cached_property
    def table(self) -> pd.DataFrame:
        """The result of `model.transform`."""
        return new_rows.index_results(self.model.score_rows(self.rows), self.rows, self.row_names)

    @cached_property
    def statistics(self) -> dict[str, Array]:
        return self.model.compute_statistics(self.rows)

    @property
    def outlier_indices(self) -> Array:
        """The indices of the outliers among `rows`."""
        return np.flatnonzero(self.statistics.get("is_outlier", ()))

    def build_summary(self, max_row_count: int) -> pd.DataFrame:
        """Return the leading scores and the statistics of up to `max_row_count` rows, outliers first."""
        outlier_indices, components = self.outlier_indices, self.model.components
        leading_indices = np.arange(min(len(self.rows.names), max_row_count))
        indices = np.concatenate([outlier_indices, np.setdiff1d(leading_indices, outlier_indices)])[
            :max_row_count
        ]
        scores = components.transform(self.rows.values[indices], min(3, components.model.n_components))
        statistics = {
            Outliers.column_titles[name]: values[indices] for name, values in self.statistics.items()
        }
        columns = dict(zip(components.get_names(scores.shape[1]), scores.T, strict=True)) | statistics
        return pd.DataFrame({"New row": [self.rows.names[index] for index in indices], **columns})

    def describe_verdict(self) -> str:
        if not self.model.test_component_count:
            return self.model.variant.describe_limitation("outlier_test")
        if not self.model.outlier_model:
            return f"There are no verdicts: the model was fitted on fewer than {MIN_ROW_COUNT} rows."
        scored, indices = format_count(len(self.rows.names), "scored row"), self.outlier_indices
        if not len(indices):
            return f"No outlier among the {scored}."
        names = join_items((quote_text(self.rows.names[index]) for index in indices), len(indices))
        return f"{format_count(len(indices), 'outlier')} among the {scored}: {names}."

    @cached_property
    def chart(self) -> Chart:
        """T² and Q in row order with their limits, or without an outlier test the first two scores."""
        panels, traces, axes = self._build_panels(), list[Trace](), {}
        for index, panel in enumerate(panels):
            traces += [trace | {"yaxis": get_axis_id("y", index)} for trace in self._build_traces(panel)]
            top, is_log = 1 - index / len(panels), panel.values.max() > _LOG_AXIS_RATIO * panel.limit
            axes[get_axis_id("yaxis", index)] = build_axis(
                panel.title,
                domain=[top - 1 / len(panels) + 0.03, top - 0.03],
                **(
                    {"type": "log", "dtick": 1, "exponentformat": "power"}
                    if is_log
                    else {"rangemode": "tozero"}
                ),
            )
        xaxis = build_axis("Row of the batch", anchor=get_axis_id("y", len(panels) - 1), zeroline=False)
        xaxis |= {"dtick": 1} if self.row_names.table.n_rows <= 12 else {}
        layout = build_layout("Control chart", 460, showlegend=False, xaxis=xaxis, **axes)
        return Chart("control-chart", traces, layout, self._describe_chart())

    def _build_panels(self) -> list[_Panel]:
        if not (outlier_model := self.model.outlier_model):
            scores = self.model.components.transform(self.rows.values, 2)
            return [
                _Panel(self.model.components.get_name(index), each) for index, each in enumerate(scores.T)
            ]
        t2_limit, q_limit = outlier_model.fit.compute_limits(SIGNIFICANCE_LEVEL / len(self.rows.names))
        t2_panel = _Panel("Robust T²", self.statistics["robust_t2"], t2_limit)
        q_panel = _Panel("Robust Q", self.statistics["robust_q"], q_limit)
        return [t2_panel, q_panel] if np.isfinite(q_limit) else [t2_panel]

    def _build_traces(self, panel: _Panel) -> list[Trace]:
        drawn = _select_extremes(panel.values)
        values, is_beyond = panel.values[drawn], panel.values[drawn] > panel.limit
        points = build_line(self.rows.indices[drawn] + 1, values, style.BLUE) | {
            "mode": "lines+markers",
            "marker": {
                "color": np.where(is_beyond, style.ORANGE, style.BLUE).tolist(),
                "symbol": np.where(is_beyond, "diamond", "circle").tolist(),
                "size": np.where(is_beyond, 11, 7 if len(drawn) <= 200 else 3).tolist(),
                "opacity": 1,
                "line": {"width": 0},
            },
            "hoverinfo": "text+y",
            "hovertext": [escape_text(self.rows.names[index]) for index in drawn],
        }
        if not np.isfinite(panel.limit):
            return [points]
        ends = [0.5, self.row_names.table.n_rows + 0.5]
        return [points, build_line(ends, [panel.limit] * 2, style.GREY, "dash")]

    def _describe_chart(self) -> str:
        row_count = len(self.rows.names)
        caption = "The scores in row order. A slope or a step shows drift within the batch."
        if self.model.outlier_model:
            caption = (
                "A row above a dashed limit is an outlier. A batch of "
                f"{format_count(row_count, 'ordinary row')} "
                f"has a {SIGNIFICANCE_LEVEL:.0%} chance of any false alarm. A slope or a step shows drift."
            )
        if row_count > _MAX_POINT_COUNT:
            caption += (
                f" The lowest and the highest row of each of {_MAX_POINT_COUNT // 2} intervals are drawn."
            )
        return caption


def _select_extremes(values: FloatArray) -> Array:
    """Return the indices of all `values` (m,), or if there are many, of each interval's two extremes."""
    indices = np.arange(len(values))
    if len(values) <= _MAX_POINT_COUNT:
        return indices
    intervals = np.array_split(indices, _MAX_POINT_COUNT // 2)
    return np.unique([each[[values[each].argmin(), values[each].argmax()]] for each in intervals])
