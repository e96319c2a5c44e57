"""A chart as plain Plotly data with its caption, and the smallest parts of one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

lazy import plotly.graph_objects as go
lazy import plotly.io as plotly_io

from pca_core.arrays import FloatArray
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.text import escape_text as escape_text

type Trace = dict[str, Any]
type Layout = dict[str, Any]

DECORATION = frozendict(showlegend=False, hoverinfo="skip")  # of a trace that shows no data of its own


@dataclass(frozen=True)
class Label:
    """A text that belongs to a point. It is positioned once the size of the chart is known."""

    text: str  # escaped
    position: tuple[float, ...]
    is_required: bool = False  # if so, it gets a leader line rather than being omitted
    is_arrow: bool = False
    key: str = ""  # its name in a FigureStyle
    offset: tuple[float, float] | None = None  # as in FigureStyle.label_offsets


@dataclass(frozen=True, eq=False)
class Chart:
    """A figure as its spec draws it. `rendering.py` gives it a style and a size."""

    name: str  # the stem of its file name
    traces: list[Trace]
    layout: Layout
    caption: str  # a clause on interaction follows a semicolon, so that a drafted caption can omit it
    labels: tuple[Label, ...] = ()

    def copy(self) -> Self:
        """Return a chart whose dictionaries can be modified. It shares the arrays of values."""
        return replace(self, traces=_copy_containers(self.traces), layout=_copy_containers(self.layout))

    def build_figure(self, validate: bool = True) -> go.Figure:
        return go.Figure({"data": self.traces, "layout": self.layout}, _validate=validate)

    @cached_property
    def json(self) -> str:
        """The figure as JSON in which < and > are escaped, so that it is safe inside a script element."""
        # Validation would take most of a click's time. The tests validate every figure.
        return plotly_io.to_json(self.build_figure(validate=False), validate=False, remove_uids=False)


def build_layout(title: str, height: int, **layout: Any) -> Layout:
    return {
        "template": style.TEMPLATE,
        "title": {"text": escape_text(title, 200)},
        "height": height,
        **layout,
    }


def get_title(part: Layout) -> str:
    """Return the escaped title of a layout, an axis or a legend, or "" if it has none."""
    return part.get("title", {}).get("text", "")


def has_legend_entry(trace: Trace) -> bool:
    return bool(trace.get("name")) and trace.get("showlegend", True) and trace["type"] != "heatmap"


def build_axis(title: str, **axis: Any) -> Layout:
    return {"title": {"text": escape_text(title, 60)}, **axis}


def build_category_axis(names: Sequence[str], **axis: Any) -> Layout:
    """An axis of indices 0, 1, 2 labelled by `names`. Plotly's own would merge or sort names like "1960"."""
    step = len(names) // 45 + 1
    return {
        "tickvals": list(range(0, len(names), step)),
        "ticktext": [escape_text(name, 30) for name in names[::step]],
        "showgrid": False,
        "zeroline": False,
        "ticks": "",
        "autotickangles": [0, 45, 90],
        "tickfont": {"size": 14 if len(names) <= 16 else 11},
        **axis,
    }


def get_axis_id(prefix: str, index: int) -> str:
    """Return Plotly's name for the axis at `index`, such as "x", "x2" or "yaxis3"."""
    return f"{prefix}{index + 1}" if index else prefix


def build_line(
    x: Iterable[float | None], y: Iterable[float | None], colour: str, dash: str = "solid", **trace: Any
) -> Trace:
    line = {"color": colour, "width": 1.5, "dash": dash}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "line": line,
        "hoverinfo": "skip",
        "showlegend": False,
    } | trace


def build_segments(starts: FloatArray, ends: FloatArray) -> dict[str, list[float | None]]:
    """Return the coordinates of separate line segments, with None between them."""
    return {
        axis: [value for pair in zip(start_values, end_values, strict=True) for value in (*pair, None)]
        for axis, start_values, end_values in zip("xyz", starts.T.tolist(), ends.T.tolist(), strict=False)
    }


def _copy_containers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _copy_containers(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_copy_containers, value)) if value and isinstance(value[0], dict) else value.copy()
    return value
