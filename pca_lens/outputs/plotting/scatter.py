"""Rows as points, for any number of rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_lens.analysis.downsampling import PointSample
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.chart import Layout, Trace, escape_text
from pca_lens.outputs.plotting.colouring import ColourEncoding
from pca_lens.outputs.plotting.images import build_background_image

_MAX_SVG_POINT_COUNT = 2000  # more points draw faster with WebGL
_MAX_RING_COUNT = 20


def build_point_traces(
    coordinates: Sequence[FloatArray],
    rows: Array,
    hover_texts: Array,
    colouring: ColourEncoding,
    *,
    panel_count: int = 1,
    symbols: Array | None = None,
    **shared: Any,
) -> list[Trace]:
    """Draw `rows` of two or three `coordinates` (n,), with one trace for each legend entry.

    `hover_texts` and `symbols` have an entry for each of `rows`. Each point's customdata is its row index.
    A trace's legendgroup is its rows' code, which on a continuous scale is 1 for missing values.
    """
    is_3d, point_count = len(coordinates) == 3, len(rows) * panel_count
    size = float(np.interp(np.log10(max(point_count, 1)), [1.5, 2.3, 3, 4], [11, 8, 5.5, 3.5]))
    placeholders = ", ".join(f"%{{{axis}:.6~g}}" for axis in "xyz"[: len(coordinates)])

    def build_trace(subset: Array, marker: dict[str, Any], **properties: Any) -> Trace:
        marker = {"size": size * (0.45 if is_3d else 1), "opacity": 0.8, **marker}
        return {
            **{axis: values[rows[subset]] for axis, values in zip("xyz", coordinates, strict=False)},
            "type": _get_trace_type(is_3d, point_count),
            "mode": "markers",
            "customdata": rows[subset].astype(np.int32),
            "hovertext": hover_texts[subset].tolist(),
            "hovertemplate": f"%{{hovertext}}<br>({placeholders})<extra></extra>",
            "marker": marker if symbols is None else marker | {"symbol": symbols[subset].tolist()},
            **properties,
            **shared,
        }

    if legend := colouring.legend:
        codes = legend.codes[rows]
        return [
            build_trace(
                codes == code,
                {"color": style.get_colour(style_index), "symbol": style.get_symbol(style_index, is_3d)},
                name=escape_text(name, 28),
                legendgroup=str(code),
            )
            for code, (name, style_index) in enumerate(zip(legend.names, legend.style_indices, strict=True))
        ]
    if colouring.numbers is None:
        return [build_trace(np.arange(len(rows)), {"color": style.BLUE}, showlegend=False)]
    numbers = colouring.numbers[rows]
    is_known = ~np.isnan(numbers)
    traces = [build_trace(is_known, {"color": numbers[is_known], "coloraxis": "coloraxis"}, showlegend=False)]
    if not is_known.all():
        traces.append(
            build_trace(
                ~is_known, {"color": style.GREY, "symbol": "circle-open"}, name="(missing)", legendgroup="1"
            )
        )
    return traces


def build_marker_trace(
    points: FloatArray, names: Sequence[str], legend_name: str, symbol: str = "star", size: int = 16
) -> Trace:
    """Highlight `points` (m, 2 or 3) on top of the other points."""
    is_3d = points.shape[1] == 3
    marker = {"symbol": "diamond", "size": size / 2} if is_3d else {"symbol": symbol, "size": size}
    return {
        **dict(zip("xyz", np.ascontiguousarray(points.T), strict=False)),
        "type": _get_trace_type(is_3d, len(points)),
        "mode": "markers",
        "name": legend_name,
        "hovertext": [escape_text(name, 80) for name in names],
        "hoverinfo": "text" if any(names) else "skip",
        "marker": {**marker, "color": style.TEXT},
    }


def highlight_rows(
    point_traces: Sequence[Trace], coordinates: Sequence[FloatArray], rows: Array
) -> list[Trace]:
    """Dim the points other than `rows`. A few rows also get rings, which show even if they are not drawn."""
    is_3d, traces = len(coordinates) == 3, list(point_traces)
    if not is_3d:
        traces = [
            trace | {"selectedpoints": np.flatnonzero(np.isin(trace["customdata"], rows)).tolist()}
            for trace in traces
        ]
    if is_3d or len(rows) <= _MAX_RING_COUNT:
        ringed = rows[:_MAX_SVG_POINT_COUNT]
        rings = build_marker_trace(
            np.column_stack([values[ringed] for values in coordinates]), [], "selected"
        )
        rings["marker"] |= {"symbol": "circle-open", "size": 8 if is_3d else 16}
        traces.append(rings | {"showlegend": False})
    return traces


def build_density_images(
    sample: PointSample,
    colouring: ColourEncoding,
    x: int = 0,
    y: int = 1,
    axis_ids: tuple[str, str] = ("x", "y"),
) -> list[Layout]:
    """Shade the density of all visible rows on axes `x` and `y` of `sample`, unless all are drawn."""
    if not sample.axes:
        return []
    counts = sample.compute_density(x, y, colouring.codes)
    totals = counts.sum(axis=-1, keepdims=True)
    if colouring.numbers is None:
        palette = style.convert_to_rgb(map(style.get_colour, colouring.style_indices))
        colours = counts @ palette[: counts.shape[-1]] / totals.clip(1)
    else:
        minimum, maximum = colouring.get_range()
        is_known = ~np.isnan(colouring.numbers)
        sums = sample.compute_density(x, y, weights=np.where(is_known, colouring.numbers - minimum, 0))
        known_counts = (
            totals if is_known.all() else sample.compute_density(x, y, weights=is_known.astype(float))
        )
        colours = style.interpolate_colours(
            style.CONTINUOUS, (sums / known_counts.clip(1))[..., 0] / (maximum - minimum)
        )
    opacities = np.where(totals > 0, 50 + 150 * np.log1p(totals) / np.log1p(totals.max()), 0)
    x_range, y_range = ((axis.minimum, axis.maximum) for axis in (sample.axes[x], sample.axes[y]))
    return [build_background_image(np.concatenate([colours, opacities], axis=-1), x_range, y_range, axis_ids)]


def describe_downsampling(sample: PointSample, row_count: int, has_density: bool = True) -> str:
    """Return a sentence with a leading space, or "" if all `row_count` rows are drawn."""
    if len(sample.drawn_rows) == row_count:
        return ""
    if not sample.axes:
        return f" All {sample.visible_count:,} rows in the zoomed range are drawn; double-click to zoom out."
    points = f"a sample of {len(sample.drawn_rows):,} that keeps rare groups and outliers"
    if not has_density:
        return f" The points are {points}, of {row_count:,} rows."
    is_zoomed = sample.visible_count < row_count
    scope = f"the {sample.visible_count:,} rows in view" if is_zoomed else f"all {row_count:,} rows"
    return f" The shading shows {scope}, and the points are {points}; zoom in for more."


def has_legend_entries(traces: Sequence[Trace]) -> bool:
    return any(trace.get("showlegend", True) for trace in traces)


def _get_trace_type(is_3d: bool, point_count: int) -> str:
    return "scatter3d" if is_3d else "scatter" if point_count <= _MAX_SVG_POINT_COUNT else "scattergl"
