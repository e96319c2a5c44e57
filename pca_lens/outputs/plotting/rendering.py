"""From a figure's Chart and its style to what is drawn, on screen or in a file."""

from dataclasses import replace
from typing import Any

from pca_lens.outputs.plotting import style as theme
from pca_lens.outputs.plotting.chart import Chart
from pca_lens.outputs.plotting.figure_style import DEFAULT_STYLE, FigureStyle
from pca_lens.outputs.plotting.fitting import Canvas, fit_chart, has_equal_units
from pca_lens.outputs.plotting.styling import apply_style, find_axes
from pca_lens.outputs.plotting.text import FONT_FAMILY, FONT_SIZE

MM_PER_POINT = 25.4 / 72
_MAX_AUTO_HEIGHT_MM = 225  # of a journal's page
_MAX_VECTOR_POINT_COUNT = 30_000  # more would stall the preview
_FULL_MARKER_WIDTH = 700  # in pixels; a narrower figure has smaller markers
_LETTER_WIDTH = 24  # in pixels, before the title of a panel


def render_for_screen(chart: Chart, style: FigureStyle = DEFAULT_STYLE, width: int | None = None) -> Chart:
    """`width` is the available one in pixels, if the browser has reported it."""
    return fit_chart(apply_style(chart, style), Canvas(width), style.legend)


def render_for_print(chart: Chart, style: FigureStyle, has_letter: bool = False) -> Chart:
    """Lay out `chart` so that, scaled to `style.width_mm`, all its text measures `style.font_pt`.

    `has_letter` leaves room for a panel's letter in the top left corner.
    """
    chart, scale = apply_style(chart, style), get_pixels_per_mm(style)
    layout, width = chart.layout, round(style.width_mm * scale)
    layout |= {"width": width, "paper_bgcolor": "white", "plot_bgcolor": "white"}
    layout["font"] = {"family": FONT_FAMILY, "color": theme.TEXT}
    if has_letter:
        layout["title"]["pad"] = {"l": _LETTER_WIDTH}
    _set_font_sizes([layout, *chart.traces])
    for axes in find_axes(chart).values() if "scene" not in layout else ():
        for axis in axes:
            if "ticktext" not in axis:
                axis |= {"showline": True, "linecolor": theme.TEXT, "ticks": "outside", "ticklen": 4}
                axis |= {"tickcolor": theme.TEXT, "ticklabelstandoff": 1}
    for name in ("xaxis", "yaxis", "zaxis") if "scene" in layout else ():
        layout["scene"].setdefault(name, {})["nticks"] = 3
    for trace in chart.traces:
        if trace.get("mode") == "markers" and "size" in trace.get("marker", {}):
            trace["marker"]["size"] *= min(max(width / _FULL_MARKER_WIDTH, 0.65), 1)
        if trace["type"] == "heatmap":  # some PDF viewers draw the transparent gaps dark
            trace |= {"xgap": 0, "ygap": 0}
    webgl_traces = [trace for trace in chart.traces if trace["type"] == "scattergl"]
    has_vector_points = sum(len(trace["x"]) for trace in webgl_traces) <= _MAX_VECTOR_POINT_COUNT
    for trace in webgl_traces if has_vector_points else ():
        trace["type"] = "scatter"
    max_height = min(_MAX_AUTO_HEIGHT_MM * scale, 2.5 * width)
    if has_equal_units(layout):
        max_height = min(max_height, 0.75 * width + 120)
    canvas = Canvas(width, style.height_mm and style.height_mm * scale, max_height, is_print=True)
    chart = fit_chart(chart, canvas, style.legend)
    meta = {key: value for key, value in chart.layout["meta"].items() if key != "sprite"}
    if "scene" in layout or not has_vector_points:
        meta.setdefault("warnings", []).append("The plot is a raster image within the PDF or SVG.")
    return replace(chart, layout=chart.layout | {"meta": meta})


def get_pixels_per_mm(style: FigureStyle) -> float:
    return FONT_SIZE / (style.font_pt * MM_PER_POINT)


def _set_font_sizes(parts: list[Any]) -> None:
    for part in parts:
        for key, value in part.items() if isinstance(part, dict) else ():
            if key.endswith("font"):
                value["size"] = FONT_SIZE
            elif isinstance(value, dict) or key == "annotations":
                _set_font_sizes(value if key == "annotations" else [value])
