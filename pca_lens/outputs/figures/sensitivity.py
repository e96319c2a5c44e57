"""The score plot under each alternative, as aligned small multiples."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.analysis import Study
from pca_lens.analysis.alternatives import find_alternatives
from pca_lens.analysis.downsampling import downsample_points
from pca_lens.analysis.sensitivity import run_sensitivity
from pca_lens.notes import Problem, quote_text
from pca_lens.outputs.parameters import Choice, Parameter
from pca_lens.outputs.plotting import scatter
from pca_lens.outputs.plotting.chart import Chart, Layout, Trace, build_layout, escape_text, get_axis_id
from pca_lens.outputs.plotting.colouring import ColourEncoding, define_colour
from pca_lens.outputs.spec import DrawingContext, FigureSpec

_CURRENT, _CURRENT_TITLE = "current", "Current fit"
_COLUMN_GAP, _ROW_GAP, _TITLE_GAP = 0.11, 0.18, 0.05  # fractions of the plot area


@dataclass(frozen=True, eq=False)
class _Panel:
    title: str
    scores: FloatArray  # (n, 2) with NaN for an excluded row
    axis_titles: tuple[str, ...]


class SensitivityPlot(FigureSpec, frozen=True, tag="sensitivity"):
    page = "components"

    colour: str | None = None
    first: str = _CURRENT  # with `second`, the two fits to show side by side
    second: str = ""
    in_report: bool = False  # set once a user has run the check

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        fits = {_CURRENT: _CURRENT_TITLE} | {each.name: each.title for each in find_alternatives(study)}
        first = Choice("Compare", fits, default=_CURRENT)
        others = {name: title for name, title in fits.items() if name != first.resolve(self.first)}
        return {
            "colour": define_colour(study),
            "first": first,
            "second": Choice("With", {"": "All others"} | others),
        }

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        panels, colouring = self._select_panels(study), ColourEncoding.from_column(study, self.colour)
        # All panels draw the same rows, so that a selection in one is found in the others.
        columns = [np.nan_to_num(column) for panel in panels for column in panel.scores.T]
        sample = downsample_points(columns, colouring.codes)
        rows = sample.drawn_rows
        hover_texts = colouring.build_hover_texts(study.matrix.get_row_names(rows), rows)
        traces = []
        for index, panel in enumerate(panels):
            shared: Trace = {"xaxis": get_axis_id("x", index), "yaxis": get_axis_id("y", index)}
            shared |= {"showlegend": False} if index else {}
            is_used = ~np.isnan(panel.scores[rows, 0])
            traces += scatter.build_point_traces(
                list(panel.scores.T),
                rows[is_used],
                hover_texts[is_used],
                colouring,
                panel_count=len(panels),
                **shared,
            )
        conclusions = run_sensitivity(study).conclusions
        caption = (
            f"Findings that hold under every alternative: {sum(each.holds for each in conclusions)} of "
            f"{len(conclusions)}. Each alternative changes one choice, and its axes are ordered and "
            "reflected to match the current fit; drag over points to find them in every panel."
        )
        caption += scatter.describe_downsampling(sample, study.n_rows, has_density=False)
        layout = colouring.build_layout() | _build_grid(panels) | {"dragmode": "lasso"}
        height = context.height or (560 if len(panels) > 3 else 420)
        return Chart(
            "sensitivity", traces, build_layout("Scores under other choices", height, **layout), caption
        )

    def _select_panels(self, study: Study) -> list[_Panel]:
        result, axis_titles = run_sensitivity(study), (study.get_axis_title(0), study.get_axis_title(1))
        panels = {_CURRENT: _Panel(_CURRENT_TITLE, study.get_reported_scores(2), axis_titles)}
        for refit in result.refits:
            panels[refit.alternative.name] = _Panel(refit.alternative.title, refit.scores, refit.axis_titles)
        names = dict.fromkeys([self.first, *([self.second] if self.second else panels)])
        for name in names.keys() - panels.keys():
            raise Problem(" ".join([f"There is no fit {quote_text(name)} to compare.", *result.failures]))
        return [panels[name] for name in names]


def _build_grid(panels: list[_Panel]) -> Layout:
    """Return a pair of axes with equal units, and a title, for each of up to six `panels`."""
    row_count = 1 if len(panels) <= 3 else 2
    column_count = -(-len(panels) // row_count)
    width = (1 - _COLUMN_GAP * (column_count - 1)) / column_count
    height = (1 - _TITLE_GAP - _ROW_GAP * (row_count - 1)) / row_count
    layout: Layout = {"annotations": []}
    for index, panel in enumerate(panels):
        row, column = divmod(index, column_count)
        left, bottom = column * (width + _COLUMN_GAP), (row_count - 1 - row) * (height + _ROW_GAP)
        x_id, y_id = get_axis_id("x", index), get_axis_id("y", index)
        x_axis, y_axis = (
            {
                "title": {"text": escape_text(title), "font": {"size": 13}, "standoff": 4},
                "nticks": 5,
                "tickfont": {"size": 12},
            }
            for title in panel.axis_titles
        )
        layout[get_axis_id("xaxis", index)] = x_axis | {
            "domain": [left, min(1, left + width)],
            "anchor": y_id,
        }
        layout[get_axis_id("yaxis", index)] = y_axis | {
            "domain": [bottom, bottom + height],
            "anchor": x_id,
            "scaleanchor": x_id,
        }
        position = {"x": 0, "y": 1, "xref": f"{x_id} domain", "yref": f"{y_id} domain"}
        layout["annotations"].append(
            position
            | {
                "text": panel.title,
                "xanchor": "left",
                "yanchor": "bottom",
                "showarrow": False,
                "font": {"size": 14, "weight": 600},
            }
        )
    return layout
