"""Fit a chart to a size: its margins, titles, ticks, axis ranges and labels. All lengths are in pixels."""

import math
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.outputs.plotting import labels
from pca_lens.outputs.plotting.chart import Chart, Label, Layout, get_title
from pca_lens.outputs.plotting.figure_style import LegendPosition
from pca_lens.outputs.plotting.legends import position_legend
from pca_lens.outputs.plotting.text import FONT_SIZE, measure_text, wrap_text

TYPICAL_WIDTH = 900  # assumed until the browser reports another
_MIN_WIDTH, _MIN_PLOT_SIZE, _MIN_TICK_FONT_SIZE = 560, 40, 10
_LEFT_MARGIN, _BOTTOM_MARGIN, _EDGE_MARGIN = 58, 52, 12
_MAX_PHONE_WIDTH = 520
_SCENE_ASPECT = 1.8
_ASPECT_LIMITS = (0.8, 2.2)  # of a plot with equal units
_PRINT_PASS_COUNT = 4
_DATA_PADDING, _MIN_WRAPPED_LABEL_WIDTH = 0.04, 112
# Each is a further fraction of the range. Later ones are tried while labels are crowded.
_RANGE_PADDINGS, _MAX_UNCROWDED_COST = (0, 0.06, 0.12, 0.2), 40


@dataclass(frozen=True)
class Canvas:
    width: float | None = None  # None if it is unknown
    height: float | None = None  # None for the height that suits the chart
    max_height: float = math.inf
    is_print: bool = False

    @property
    def adapts_height(self) -> bool:
        """On a wide screen the height stays, since a later change would move what is below the chart."""
        return self.is_print or (self.width or TYPICAL_WIDTH) < _MAX_PHONE_WIDTH


def fit_chart(chart: Chart, canvas: Canvas, legend: LegendPosition = "auto") -> Chart:
    """Modify `chart`, which must be a copy, for `canvas`, and return it with its labels as the last trace.

    On screen, `layout.meta` gets `maxWidth` if a wider chart would only add empty range, and
    `minWidth` if a narrower one needs fitting again.
    """
    layout, width = chart.layout, canvas.width or TYPICAL_WIDTH
    layout["meta"] = meta = layout.get("meta", {})
    margins = _fit_margins(chart, canvas, legend)
    extents = _compute_extents(chart) if chart.labels or has_equal_units(layout) else None
    frame = np.array([margins["l"] + margins["r"], margins["t"] + margins["b"]])
    height = _choose_height(chart, canvas, frame)
    if extents is not None:
        available = (
            np.array([width, canvas.height or (canvas.max_height if canvas.is_print else height)]) - frame
        )
        chart = _wrap_labels(chart, max(_MIN_WRAPPED_LABEL_WIDTH, 0.28 * available[0]))
        extents = _add_room_for_labels(chart, extents, np.maximum(available, _MIN_PLOT_SIZE))
    if extents is not None and has_equal_units(layout):
        aspect = float(np.clip(np.divide(*np.ptp(extents, axis=1)), *_ASPECT_LIMITS))
        if canvas.adapts_height:
            limit = canvas.max_height if canvas.is_print else height
            height = min(limit, frame[1] + (width - frame[0]) / aspect)
        if not canvas.is_print:
            meta["maxWidth"] = max(_MIN_WIDTH, round(frame[0] + aspect * (height - frame[1])))
            width = min(width, meta["maxWidth"])
    layout["height"] = round(canvas.height or height)
    size = np.maximum(np.array([width, layout["height"]]) - frame, _MIN_PLOT_SIZE)
    _wrap_axis_titles(layout, size)
    if canvas.width:
        _fit_axes(chart, size, canvas.is_print)
    if not chart.labels:
        return chart
    if extents is None:
        chart.traces.append(labels.build_scene_labels(chart.labels))
        return replace(chart, labels=())
    meta["minWidth"] = round(0.95 * width)
    return _add_labels(chart, size, extents, canvas.is_print)


def _get_axes(layout: Layout, letter: str) -> list[Layout]:
    return [axis for name, axis in layout.items() if re.fullmatch(rf"{letter}axis\d*", name)]


def _get_tick_texts(axis: Layout) -> list[str]:
    return axis.get("ticktext", []) if axis.get("showticklabels", True) else []


def _get_tick_size(axis: Layout) -> float:
    return axis.get("tickfont", {}).get("size", FONT_SIZE)


def _get_domain_size(axis: Layout) -> float:
    start, end = axis.get("domain", (0, 1))
    return end - start


def _measure_ticks(axis: Layout) -> float:
    return max((measure_text(text, _get_tick_size(axis)) for text in _get_tick_texts(axis)), default=0)


def has_equal_units(layout: Layout) -> bool:
    """Whether the chart is one panel whose axes have equal units."""
    return layout.get("yaxis", {}).get("scaleanchor") == "x" and "xaxis2" not in layout


def _fit_margins(chart: Chart, canvas: Canvas, legend: LegendPosition) -> dict[str, float]:
    """Wrap the title, position the legend, and return the margins. Plotly extends any that is too small."""
    layout, width = chart.layout, canvas.width or TYPICAL_WIDTH
    room, title_size = position_legend(chart, legend, width), FONT_SIZE if canvas.is_print else 16
    indent = layout["title"].get("pad", {}).get("l", 0)
    lines = (
        wrap_text(get_title(layout), width - indent - 8, title_size, is_bold=True)
        if get_title(layout)
        else []
    )
    if len(lines) > 1:
        # Plotly anchors a title of several lines at the baseline of its first.
        layout["title"] |= {"text": "<br>".join(lines), "pad": {"l": indent or 2, "t": 8 + 0.7 * title_size}}
    title_height = 1.3 * title_size * max(len(lines), bool(indent)) + (0 if canvas.is_print else 7)
    margins = {
        "l": _LEFT_MARGIN,
        "r": max(_EDGE_MARGIN, room["r"]),
        "t": _EDGE_MARGIN + title_height + room["t"],
        "b": _BOTTOM_MARGIN + room["b"],
    }
    has_fixed_frame = "scene" not in layout and (chart.labels or has_equal_units(layout))
    layout["margin"] = (margins if has_fixed_frame else {"t": margins["t"]}) | layout.get("margin", {})
    left = max(map(_measure_ticks, _get_axes(layout, "y")), default=0)
    margins["l"] = max(margins["l"], left + 2 * _EDGE_MARGIN)
    for axis in _get_axes(layout, "x"):
        if _measure_ticks(axis) * len(_get_tick_texts(axis)) > width - margins["l"] - margins["r"]:
            margins["b"] = max(margins["b"], _measure_ticks(axis) + 2 * _EDGE_MARGIN + room["b"])
    return margins


def _choose_height(chart: Chart, canvas: Canvas, frame: FloatArray) -> float:
    """Return the chart's own height or less, unless the names on its y axis need more."""
    if not (canvas.width and canvas.adapts_height and chart.traces):
        return chart.layout["height"]
    if "scene" in chart.layout:  # the camera fits a scene to its height, and would crop a narrow one
        return min(chart.layout["height"], frame[1] + (canvas.width - frame[0]) / _SCENE_ASPECT)
    named_heights = [
        len(_get_tick_texts(axis)) * 1.15 * _get_tick_size(axis) / _get_domain_size(axis)
        for axis in _get_axes(chart.layout, "y")[:1]
    ]
    plot_height = max([min(chart.layout["height"] - 90, canvas.width - frame[0]), *named_heights])
    return min(frame[1] + plot_height, canvas.max_height)


def _wrap_axis_titles(layout: Layout, size: FloatArray) -> None:
    for letter, plot_length in zip("xy", size, strict=True):
        for axis in filter(get_title, _get_axes(layout, letter)):
            font_size = axis["title"].get("font", {}).get("size", FONT_SIZE)
            # The title of a chart's only axis may reach into the margins.
            room = plot_length * _get_domain_size(axis) + (60 if _get_domain_size(axis) > 0.6 else 0)
            axis["title"]["text"] = "<br>".join(wrap_text(get_title(axis), room, font_size)[:3])


def _fit_axes(chart: Chart, size: FloatArray, is_print: bool) -> None:
    for letter, plot_length in zip("xy", size, strict=True):
        for axis in _get_axes(chart.layout, letter):
            length = plot_length * _get_domain_size(axis)
            if _get_tick_texts(axis):
                _fit_tick_texts(chart, axis, length, is_print, is_horizontal=letter == "x")
            elif "nticks" in axis:
                axis["nticks"] = int(np.clip(length / (40 if letter == "x" else 24) + 1, 2, axis["nticks"]))
    for trace in chart.traces:
        if trace["type"] == "heatmap" and trace.get("texttemplate") and "text" in trace:
            row_count, column_count = np.shape(trace["z"])
            font_size = FONT_SIZE if is_print else _MIN_TICK_FONT_SIZE
            text_width = max(measure_text(text, font_size) for row in trace["text"] for text in row)
            if text_width + 3 > size[0] / column_count or font_size > size[1] / row_count:
                del trace["texttemplate"]
            elif is_print:
                trace.setdefault("textfont", {})["size"] = FONT_SIZE


def _fit_tick_texts(chart: Chart, axis: Layout, length: float, is_print: bool, is_horizontal: bool) -> None:
    """Turn, shrink on screen, and then thin out the names on `axis` until they do not overlap."""
    spacing = length / len(axis["ticktext"])
    if is_horizontal:
        axis["tickangle"] = 0 if _measure_ticks(axis) + 4 <= spacing else -90
    if spacing < _get_tick_size(axis) and not is_print:
        axis["tickfont"] = {"size": max(_MIN_TICK_FONT_SIZE, math.floor(spacing))}
    if (step := math.ceil(_get_tick_size(axis) / spacing)) > 1:
        axis["tickvals"], axis["ticktext"] = axis["tickvals"][::step], axis["ticktext"][::step]
        _add_warning(chart, f"An axis has room for only one name in {step}.")


def _add_warning(chart: Chart, text: str) -> None:
    chart.layout["meta"].setdefault("warnings", []).append(text)


def _compute_extents(chart: Chart) -> FloatArray | None:
    """Return the minimum and maximum (2, 2) of what is drawn on x and on y, or None in three dimensions."""
    if "scene" in chart.layout:
        return None
    points = np.vstack([np.empty((0, 2)), *(points for _, points in labels.iterate_points(chart.traces))])
    points = points[np.isfinite(points).all(axis=1)]
    extents = np.column_stack([points.min(axis=0), points.max(axis=0)]) if len(points) else np.zeros((2, 2))
    for index, (letter, extent) in enumerate(zip("xy", extents, strict=True)):
        axis = chart.layout.setdefault(f"{letter}axis", {})
        values = [0] if axis.get("rangemode") == "tozero" else []
        for shape in chart.layout.get("shapes", []):
            values += [] if f"{letter}ref" in shape else [shape[f"{letter}0"], shape[f"{letter}1"]]
        extents[index] = min([extent[0], *values]), max([extent[1], *values])
        extents[index] = _apply_limits(extents[index], axis)
    return extents + np.outer(np.ptp(extents, axis=1) == 0, [-1, 1])


def _apply_limits(extent: FloatArray, axis: Layout) -> list[Any]:
    pairs = zip(extent.tolist(), axis.get("range", (None, None)), strict=True)
    return sorted(value if limit is None else limit for value, limit in pairs)


def _wrap_labels(chart: Chart, width: float) -> Chart:
    def wrap_label(label: Label) -> Label:
        longest_word = max(map(measure_text, re.split(r"(?<=[ _])", label.text)))
        return replace(
            label, text="<br>".join(wrap_text(label.text, max(width, longest_word + 1), FONT_SIZE))
        )

    return replace(
        chart, labels=tuple(wrap_label(label) if label.is_arrow else label for label in chart.labels)
    )


def _add_room_for_labels(chart: Chart, extents: FloatArray, size: FloatArray) -> FloatArray:
    """Pad `extents`, and extend them so that in a plot of `size` each label fits beyond its arrow's tip."""
    extents = extended = extents + np.outer(np.ptp(extents, axis=1), [-_DATA_PADDING, _DATA_PADDING])
    if arrows := [label for label in chart.labels if label.is_arrow]:
        tips = np.array([label.position for label in arrows])
        is_steep = np.abs(tips[:, 1]) > 2 * np.abs(tips[:, 0])
        room = np.array([labels.measure_label(label) for label in arrows]) + 10
        room[is_steep, 0] /= 2
        room = np.sign(tips) * np.minimum(room, 0.32 * size)
        for _ in range(6):  # the scale depends on the extents in turn
            scale = size / np.ptp(extended, axis=1)
            points = np.vstack(
                [extents.T, tips + room / (scale.min() if has_equal_units(chart.layout) else scale)]
            )
            extended = np.column_stack([points.min(axis=0), points.max(axis=0)])
    for index, axis in enumerate((chart.layout["xaxis"], chart.layout["yaxis"])):
        if "constrain" in axis:
            extended[index] = _apply_limits(extended[index], axis)
    return extended


def _build_area(
    layout: Layout, size: FloatArray, extents: FloatArray, padding: FloatArray
) -> labels.PlotArea:
    """Return the plot area as Plotly will draw it, with `padding` (2, 2) on any range not set by the user."""
    axes = [layout["xaxis"], layout["yaxis"]]
    is_fixed = np.array(["constrain" in axis for axis in axes])
    ranges = extents + np.ptp(extents, axis=1, keepdims=True) * padding * [-1, 1]
    for index in np.flatnonzero(is_fixed):
        ranges[index] = _apply_limits(ranges[index], axes[index])
    if has_equal_units(layout):
        spans = np.ptp(ranges, axis=1)
        scale = (size / spans).min()
        ranges += np.outer(np.where(is_fixed, 0, size / scale - spans), [-0.5, 0.5])
        size = scale * np.ptp(ranges, axis=1)
    return labels.PlotArea(size, ranges)


def _add_labels(chart: Chart, size: FloatArray, extents: FloatArray, is_print: bool) -> Chart:
    attempts, acceptable_cost = [], _MAX_UNCROWDED_COST if is_print else labels.CONFLICT_COST
    required = np.reshape([label.position for label in chart.labels if label.is_required], (-1, 2))
    required_count, is_upper = len(required), required > 0
    # Each side is padded in proportion to the labels on it.
    weights = np.column_stack([(~is_upper).sum(axis=0), is_upper.sum(axis=0)]) / max(required_count, 1)
    for padding in _RANGE_PADDINGS:
        area = _build_area(chart.layout, size, extents, padding * weights)
        obstacles, ordered = labels.ObstacleMap(chart.traces, area), list(chart.labels)
        for _ in range(_PRINT_PASS_COUNT if is_print and required_count else 1):
            placements = labels.place_labels(ordered, obstacles)
            costs = {each.label: each.cost for each in placements if each.label.is_required}
            attempts.append((sum(costs.values()) + 120 * padding * required_count, area, placements))
            ordered.sort(key=lambda label: -costs.get(label, 0))  # the worst placed choose first next time
        if max(costs.values(), default=0) < acceptable_cost:
            break
    _, area, placements = min(attempts, key=lambda attempt: attempt[0])
    for name, (minimum, maximum) in zip(("xaxis", "yaxis"), area.ranges.tolist(), strict=True):
        if is_print or "range" in chart.layout[name]:
            chart.layout[name]["range"] = [minimum, maximum]
        else:  # the browser takes an explicit range for a zoom
            chart.layout[name]["autorangeoptions"] = {"minallowed": minimum, "maxallowed": maximum}
    chart.traces.extend(labels.build_label_traces(placements, area))
    if any(placement.cost >= labels.CONFLICT_COST for placement in placements):
        _add_warning(chart, "Some labels overlap.")
    caption = chart.caption
    if omitted_count := len(chart.labels) - len(placements):
        sentence = f"There is no room for {omitted_count:,} of the {len(chart.labels):,} labels"
        caption += f" {sentence}; hover over the points for their names."
        _add_warning(chart, f"{sentence}.")
    return replace(chart, labels=tuple(each.get_placed_label() for each in placements), caption=caption)
