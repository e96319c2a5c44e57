"""Show figures, and handle their zoom, lasso and click events."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from pca_core.arrays import Array, FloatArray
from pca_lens.analysis import Study
from pca_lens.analysis.downsampling import find_points_in_polygon
from pca_lens.outputs.plotting.chart import Chart, get_axis_id
from pca_lens.outputs.plotting.colouring import ColourEncoding
from pca_lens.outputs.plotting.figure_style import DEFAULT_STYLE, FigureStyle
from pca_lens.outputs.plotting.rendering import render_for_screen
from pca_lens.outputs.spec import DEFAULT_CONTEXT, DrawingContext, FigureSpec
from pca_lens.ui import figure_editor
from pca_lens.ui.components import EventHandler, mount_component
from pca_lens.ui.results import compute_cached
from pca_lens.ui.server import PLOTLY_PATH
from pca_lens.ui.session_state import get_session


def show_figure(study: Study, spec: FigureSpec, height: int | None = None) -> None:
    _show_spec(study, spec, DrawingContext(height))


def show_scatter_figure(
    study: Study,
    spec: FigureSpec,
    context: DrawingContext = DEFAULT_CONTEXT,
    *,
    zoom_key: Hashable,
    panel_count: int = 0,
    coordinates: Sequence[FloatArray] = (),
    on_select: Callable[[Array], None] | None = None,
    on_click: Callable[[int], None] | None = None,
) -> None:
    """Show a figure of rows that is redrawn in more detail when zoomed.

    The zoom and the camera persist while `zoom_key` is unchanged. A pairplot gives its `panel_count`
    along one side. `on_select` receives the lassoed row indices, and needs their `coordinates`.
    """
    page_state, key = get_session().page_state, spec.get_name()
    revision = f"{study.serial_number}-{hash(zoom_key)}"
    zoom_revision, axis_ranges = page_state.get(key, (None, ()))
    context = replace(context, axis_ranges=axis_ranges if zoom_revision == revision else ())

    def handle_zoom(ranges: Mapping[str, list[float]]) -> None:
        axes = [get_axis_id("xaxis", index) for index in range(panel_count)] or ["xaxis", "yaxis"]
        page_state[key] = revision, tuple(tuple(ranges[axis]) if axis in ranges else None for axis in axes)

    def get_lassoed_rows(event: Mapping[str, Any]) -> Array:
        if "corners" in event:
            x, y = _project_points(coordinates, event["projection"]) if "projection" in event else coordinates
            rows = find_points_in_polygon(x, y, np.array(event["corners"], dtype=float))
            # The browser has only a sample, so it sends the polygon and the groups that the legend hides.
            colouring = ColourEncoding.from_column(study, getattr(spec, "colour", None))
            codes = colouring.codes if colouring.numbers is None else np.isnan(colouring.numbers)
            return rows if codes is None else rows[~np.isin(codes[rows], event["hiddenCodes"])]
        return np.unique(np.array(event["rows"], dtype=int))

    handlers: dict[str, EventHandler] = {"zoom": handle_zoom}
    if on_select:
        handlers["lasso"] = lambda event: on_select(get_lassoed_rows(event))
    if on_click:
        handlers["click"] = lambda event: on_click(event["row"])
    _show_spec(study, spec, context, revision, **handlers)


def show_chart(
    study: Study,
    chart: Chart,
    name: str,
    spec: FigureSpec | None = None,
    revision: str | None = None,
    is_private: bool = True,
    **handlers: EventHandler,
) -> None:
    """Show `chart` in the style `name`, which is one of STYLED_NAMES. `spec` is the one that drew it."""
    key, style = f"chart-{name}", get_session().project.get_style(name)
    # The browser reports its width only if the chart was fitted to a larger one than it has.
    width = st.session_state.get(key, {}).get("width")
    is_private |= style != DEFAULT_STYLE
    rendered = compute_cached(_render_chart, study, chart, style, width, is_private=is_private)
    data = {
        "figure": rendered.json,
        "height": rendered.layout["height"],
        "minWidth": rendered.layout["meta"].get("minWidth", 0),
        "maxWidth": rendered.layout["meta"].get("maxWidth"),
        "fittedWidth": width,
        "caption": rendered.caption,
        "revision": revision,
        "events": list(handlers),
        "plotly": PLOTLY_PATH,
    }

    def open_editor(view: Mapping[str, Any]) -> None:
        figure_editor.adopt_view(name, chart, view)
        figure_editor.open_editor(key)

    mount_component("chart", key, data, edit=open_editor, **handlers)
    if figure_editor.is_editor_open(key):
        figure_editor.show_chart_editor(study, name, chart, spec)


def show_save_button(study: Study, spec: FigureSpec, label: str) -> None:
    """Offer the editor for a figure that the page draws by other means."""
    if figure_editor.show_edit_button(label, spec.get_name()):
        chart = compute_cached(_build_chart, study, spec, DEFAULT_CONTEXT)
        figure_editor.show_chart_editor(study, spec.get_name(), chart, spec)


def _show_spec(
    study: Study,
    spec: FigureSpec,
    context: DrawingContext,
    revision: str | None = None,
    **handlers: EventHandler,
) -> None:
    is_private = any(context.axis_ranges) or context.new_rows is not None or bool(context.selection)
    chart = compute_cached(_build_chart, study, spec, context, is_private=is_private)
    show_chart(study, chart, spec.get_name(), spec, revision, is_private, **handlers)


def _project_points(coordinates: Sequence[FloatArray], projection: list[list[float]]) -> FloatArray:
    """Return the screen positions (2, n) of 3D points, given the camera's `projection` matrix (3, 4)."""
    matrix = np.array(projection, dtype=float)
    projected = matrix[:, :3] @ np.array(coordinates) + matrix[:, 3:]
    return projected[:2] / projected[2]


def _build_chart(study: Study, spec: FigureSpec, context: DrawingContext) -> Chart:
    return spec.build(study, context)


def _render_chart(_: Study, chart: Chart, style: FigureStyle, width: int | None) -> Chart:
    return render_for_screen(chart, style, width)
