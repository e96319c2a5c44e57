"""Position the legend, and predict the room that Plotly gives it. All lengths are in pixels."""

import math

from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.chart import Chart, Layout, get_title, has_legend_entry
from pca_lens.outputs.plotting.figure_style import LegendPosition
from pca_lens.outputs.plotting.text import measure_text

_ROW_HEIGHT, _SYMBOL_WIDTH, _COLOUR_BAR_WIDTH = 21.2, 45, 85
_MIN_WIDTH_BESIDE_LEGEND = 520


def position_legend(chart: Chart, position: LegendPosition, width: float) -> dict[str, float]:
    """Move the legend of `chart`, which is `width` wide, and return the room that it takes by margin."""
    layout, legend = chart.layout, chart.layout.setdefault("legend", {})
    has_colour_bar = "coloraxis" in layout or any(
        trace["type"] == "heatmap" and trace.get("showscale", True) for trace in chart.traces
    )
    room = {"r": _COLOUR_BAR_WIDTH * has_colour_bar, "t": 0.0, "b": 0.0}
    entries = [trace for trace in chart.traces if has_legend_entry(trace) and trace.get("visible", True)]
    if position == "none" or not entries or (position == "auto" and layout.get("showlegend") is False):
        layout["showlegend"] = False
        return room
    entry_widths = [_SYMBOL_WIDTH + measure_text(trace["name"]) for trace in entries]
    title_width = measure_text(get_title(legend), is_bold=True) + 8 * bool(get_title(legend))
    if position == "auto":
        if legend.get("xanchor") == "right" and width >= _MIN_WIDTH_BESIDE_LEGEND:
            return room  # the figure has put it in an empty corner
        is_below = legend.get("orientation") == "h" or width < _MIN_WIDTH_BESIDE_LEGEND
        position = "bottom" if is_below else "right"
    kept = {key: value for key, value in legend.items() if not key.startswith(("x", "y", "orientation"))}
    layout |= {"showlegend": True, "legend": kept | _build_position(position)}
    if position == "right":
        if has_colour_bar:
            layout["legend"]["x"] = 1 + _COLOUR_BAR_WIDTH / (0.6 * width)
        room["r"] += max(*entry_widths, title_width) + 0.02 * width
    elif position in ("top", "bottom"):
        row_count = 1
        if title_width + sum(entry_widths) > width - 20:
            layout["legend"]["title"] = legend.get("title", {}) | {"side": "top"}
            column_count = max(1, int((width - 20) // max(entry_widths)))
            row_count = bool(title_width) + math.ceil(len(entries) / column_count)
        room[position[0]] = row_count * _ROW_HEIGHT + 10
    return room


def _build_position(position: LegendPosition) -> Layout:
    row = {"orientation": "h", "xref": "container", "x": 0.5, "xanchor": "center", "maxheight": 0.5}
    match position.split():
        case ["top"]:
            return row | {"y": 1, "yanchor": "bottom"}
        case ["bottom"]:
            return row | style.LEGEND_BELOW
        case [vertical, horizontal]:
            x, y = (0.01 if horizontal == "left" else 0.99), (0.01 if vertical == "bottom" else 0.99)
            return {"x": x, "xanchor": horizontal, "y": y, "yanchor": vertical}
    return {}
