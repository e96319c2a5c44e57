"""Apply a FigureStyle to any Chart. A figure needs no code of its own for this."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pca_lens.outputs.plotting import style as theme
from pca_lens.outputs.plotting.chart import Chart, Label, Layout, Trace, get_title, has_legend_entry
from pca_lens.outputs.plotting.figure_style import AxisStyle, FigureStyle, GroupStyle
from pca_lens.outputs.plotting.images import recolour_image
from pca_lens.outputs.plotting.text import escape_text, get_source_text

_MAX_TEXT_LENGTH = 200
_MAX_LABELLED_POINT_COUNT = 100


@dataclass(frozen=True)
class Group:
    """An entry of the legend."""

    column: str  # "" if the entry is no level of a column
    name: str
    colour: str | None
    marker: str | None
    trace_index: int


def apply_style(chart: Chart, style: FigureStyle) -> Chart:
    """Return a copy of `chart` with the content of `style`. `fit_chart` applies the size."""
    chart = chart.copy()
    if style.title is not None:
        chart.layout["title"]["text"] = escape_text(style.title, _MAX_TEXT_LENGTH)
    _style_groups(chart, style)
    _style_axes(chart, style)
    for trace in filter(has_rows, chart.traces):
        trace["marker"]["size"] *= style.point_scale
        trace["marker"]["opacity"] = style.point_opacity or trace["marker"].get("opacity")
    if style.eye and "scene" in chart.layout:
        chart.layout["scene"].setdefault("camera", {})["eye"] = dict(zip("xyz", style.eye, strict=True))
    if style.names:
        for owner, key in _find_names(chart):
            owner[key] = _get_display_name(owner[key], style.names)
    return replace(chart, labels=_select_labels(chart, style))


def find_groups(chart: Chart) -> list[Group]:
    groups, columns = [], dict[str | None, str]({None: ""})
    for index, trace in enumerate(chart.traces):
        if has_legend_entry(trace):
            title = trace.get("legendgrouptitle", {}).get("text") or get_title(chart.layout.get("legend", {}))
            column = columns.setdefault(trace.get("legendgroup"), get_source_text(title))
            marker = trace.get("marker", {})
            colour, symbol = marker.get("color", trace.get("line", {}).get("color")), marker.get("symbol")
            colour, symbol = (value if isinstance(value, str) else None for value in (colour, symbol))
            groups.append(Group(column, get_source_text(trace["name"]), colour, symbol, index))
    return groups


def find_axes(chart: Chart) -> dict[str, list[Layout]]:
    """Return the visible axes by their default title, or by Plotly's name for one that has none."""
    axes = defaultdict(list)
    owner = chart.layout.get("scene", chart.layout)
    for name, axis in ({"xaxis": {}, "yaxis": {}} | owner).items():
        if re.fullmatch(r"[xyz]axis\d*", name) and axis.get("visible", True):
            axes[get_source_text(get_title(axis)) or name].append(axis)
    return axes


def list_names(chart: Chart) -> list[str]:
    """Return the names of columns and rows that `chart` shows."""
    texts = [*(owner[key] for owner, key in _find_names(chart)), *(label.text for label in chart.labels)]
    return list(dict.fromkeys(filter(None, map(get_source_text, texts))))


def has_rows(trace: Trace) -> bool:
    return "customdata" in trace and "size" in trace.get("marker", {})


def _find_names(chart: Chart) -> list[tuple[Any, str | int]]:
    """Return the container and the key of each text that may name a column or a row."""
    axes = [axis for group in find_axes(chart).values() for axis in group]
    titled = [chart.layout.get("legend", {}), chart.layout.get("coloraxis", {}).get("colorbar", {}), *axes]
    titles = [
        *(part.get("title") for part in titled),
        *(trace.get("legendgrouptitle") for trace in chart.traces),
    ]
    ticks = [axis.get("ticktext", []) for axis in axes if axis.get("showticklabels", True)]
    return [
        *((title, "text") for title in titles if title and title.get("text")),
        *((texts, index) for texts in ticks for index in range(len(texts))),
    ]


def _get_display_name(text: str, names: Mapping[str, str]) -> str:
    name = names.get(get_source_text(text))
    return escape_text(name, _MAX_TEXT_LENGTH) if name else text


def _style_axes(chart: Chart, style: FigureStyle) -> None:
    for name, axes in find_axes(chart).items():
        axis_style = style.axes.get(name, AxisStyle())
        for axis in axes:
            if not style.grid:
                axis["showgrid"] = False
            if axis_style.title is not None:
                axis.setdefault("title", {})["text"] = escape_text(axis_style.title, _MAX_TEXT_LENGTH)
            limits = [axis_style.minimum, axis_style.maximum]
            if axis.get("type") == "log":
                limits = [math.log10(limit) if limit and limit > 0 else None for limit in limits]
            if limits != [None, None] and "ticktext" not in axis:
                pairs = zip(limits, axis.get("range", [None, None]), strict=True)
                axis["range"] = [default if limit is None else limit for limit, default in pairs]
                if "scene" not in chart.layout:
                    axis["constrain"] = "domain"  # equal units must not extend this range


def _style_groups(chart: Chart, style: FigureStyle) -> None:
    groups = find_groups(chart)
    # The colours and markers to substitute, by legendgroup, or by index for a trace that has none.
    substitutions: dict[str | int, dict[str, str]] = defaultdict(dict)
    keys = [trace.get("legendgroup", index) for index, trace in enumerate(chart.traces)]
    entry_keys, image_colours = [keys[group.trace_index] for group in groups], {}
    for group, key in zip(groups, entry_keys, strict=True):
        group_style = style.groups.get(group.column, frozendict()).get(group.name, GroupStyle())
        entry = chart.traces[group.trace_index]
        entry["name"] = _get_display_name(
            entry["name"], {group.name: group_style.name or style.names.get(group.name, "")}
        )
        if group_style.order:
            entry["legendrank"] = group_style.order
        if group.colour and group_style.colour:
            substitutions[key][group.colour] = group_style.colour
        if group.colour and group.column and group.colour != theme.GREY:
            image_colours[group.colour] = group_style.colour or group.colour
        if group.marker and group_style.marker:
            is_drawable = entry["type"] != "scatter3d" or group_style.marker in theme.SYMBOLS_3D
            substitutions[key][group.marker] = group_style.marker if is_drawable else group.marker
        if group_style.hidden:
            for trace, trace_key in zip(chart.traces, keys, strict=True):
                if trace is entry or (trace_key == key and entry_keys.count(key) == 1):
                    trace["visible"] = False
    if style.colour and not groups:
        image_colours = {theme.BLUE: style.colour}
        substitutions = dict.fromkeys(keys, image_colours)
    symbols = substitutions.get("marker", {})  # of the legend that explains each point's own symbol
    for trace, key in zip(chart.traces, keys, strict=True):
        if key in substitutions:
            _substitute_values(trace, substitutions[key])
        if symbols and isinstance(trace.get("marker", {}).get("symbol"), list):
            trace["marker"]["symbol"] = [symbols.get(name, name) for name in trace["marker"]["symbol"]]
    if any(old != new for old, new in image_colours.items()) and "coloraxis" not in chart.layout:
        for image in chart.layout.get("images", []):
            image["source"] = recolour_image(image["source"], image_colours)


def _substitute_values(trace: Trace, substitutions: Mapping[str, str]) -> None:
    for part in (trace.get("marker", {}), trace.get("line", {})):
        for key in ("color", "symbol"):
            if isinstance(value := part.get(key), str):
                part[key] = substitutions.get(value, value)
    if "fillcolor" in trace and "line" in trace:
        opacity = float(trace["fillcolor"].rstrip(")").rpartition(",")[2])
        trace["fillcolor"] = theme.add_opacity(trace["line"]["color"], opacity)
    if trace["type"] == "mesh3d":
        trace["color"] = substitutions.get(trace["color"], trace["color"])
    if "colorscale" in trace:
        trace["colorscale"] = [(stop, substitutions.get(name, name)) for stop, name in trace["colorscale"]]


def _select_labels(chart: Chart, style: FigureStyle) -> tuple[Label, ...]:
    requested = _find_points(chart, style.labelled_points) if style.labelled_points else []
    positions = {label.position for label in requested}
    own = [
        label
        for label in chart.labels
        if label.is_arrow or (style.auto_labels and label.position not in positions)
    ]
    return tuple(
        replace(
            label,
            text=_get_display_name(label.text, style.names),
            key=(key := get_source_text(label.text)),
            offset=style.label_offsets.get(key),
        )
        for label in (*requested, *own)
    )


def _find_points(chart: Chart, row_names: tuple[str, ...]) -> list[Label]:
    """Label the points on the first axes whose hover text begins with one of `row_names`."""
    texts, labels = {escape_text(name) for name in row_names}, []
    for trace in filter(has_rows, chart.traces):
        if trace.get("visible", True) and "xaxis" not in trace:
            for index, hover_text in enumerate(trace["hovertext"]):
                if (text := hover_text.partition("<br>")[0]) in texts:
                    position = tuple(float(trace[axis][index]) for axis in "xyz" if axis in trace)
                    labels.append(Label(text, position, is_required=True))
    return labels[:_MAX_LABELLED_POINT_COUNT]
