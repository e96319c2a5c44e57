"""Bar charts, line charts and heatmaps of a labelled table. Each function returns traces and a layout."""

from typing import Any

import numpy as np
import pandas as pd

from pca_core.arrays import FloatArray
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.chart import (
    Layout,
    Trace,
    build_axis,
    build_category_axis,
    build_layout,
    build_line,
    escape_text,
    get_axis_id,
)


def build_bars(
    table: pd.DataFrame, title: str, intervals: FloatArray | None = None
) -> tuple[list[Trace], Layout]:
    """Draw one panel of horizontal bars for each column. `intervals` (2, rows, columns) adds error bars."""
    names, width = [str(name) for name in table.index], 1 / table.shape[1]
    traces, axes = [], {"yaxis": build_category_axis(names, autorange="reversed")}
    for index, (column, values) in enumerate(zip(table.columns, table.to_numpy().T.copy(), strict=True)):
        trace = {
            "type": "bar",
            "orientation": "h",
            "x": values,
            "y": np.arange(len(names)),
            "xaxis": get_axis_id("x", index),
            "marker": {"color": [style.BLUE if value < 0 else style.ORANGE for value in values]},
            "hovertext": [escape_text(name, 80) for name in names],
            "hovertemplate": "%{hovertext}: %{x:.6g}<extra></extra>",
        }
        if intervals is not None:
            above, below = intervals[1, :, index] - values, values - intervals[0, :, index]
            trace["error_x"] = {"array": above, "arrayminus": below, "color": style.TEXT, "thickness": 1.5}
        traces.append(trace)
        domain = [index * width + 0.02, (index + 1) * width - 0.02]
        axes[get_axis_id("xaxis", index)] = build_axis(
            str(column), domain=domain, anchor="y", nticks=5, tickangle=0
        )
    height = 110 + len(names) * (30 if len(names) <= 10 else 21)
    return traces, build_layout(title, height, showlegend=False, **axes)


def build_curves(
    x: FloatArray, table: pd.DataFrame, title: str, height: int, **yaxis: Any
) -> tuple[list[Trace], Layout]:
    """Draw one line over `x` for each column."""
    traces = [
        build_line(x, table[name].to_numpy(), style.get_colour(index), ("solid", "dash", "dot")[index % 3])
        | {"name": escape_text(name), "showlegend": True, "hoverinfo": "x+y+name"}
        for index, name in enumerate(table.columns)
    ]
    return traces, build_layout(title, height, yaxis=yaxis, legend=style.LEGEND_BELOW)


def build_heatmap(
    table: pd.DataFrame,
    title: str,
    *,
    is_signed: bool,
    limit: float | None = None,
    number_format: str = ".2f",
    linear_limit: float = 0,
    x_title: str = "",
    y_title: str = "",
) -> tuple[list[Trace], Layout]:
    """Draw a heatmap whose scale ends at `limit`, centred on 0 if `is_signed`, with values where they fit.

    With `linear_limit`, the scale is logarithmic for larger absolute values.
    """
    values = table.to_numpy(dtype=float)
    rows, columns = ([str(name) for name in names] for names in (table.index, table.columns))
    limit = limit or float(np.nan_to_num(np.abs(values)).max()) or 1
    escaped_columns = [escape_text(name) for name in columns]
    trace: Trace = {
        "type": "heatmap",
        "z": np.ascontiguousarray(values),
        "zmin": -limit if is_signed else 0,
        "zmax": limit,
        "colorscale": style.build_colour_scale(style.DIVERGING if is_signed else style.SEQUENTIAL),
        "colorbar": {"thickness": 12, "outlinewidth": 0},
        "hovertext": [[f"{row} · {column}" for column in escaped_columns] for row in map(escape_text, rows)],
        "hovertemplate": "%{hovertext}<br>%{z:.7g}<extra></extra>",
        "hoverongaps": False,
    }
    if linear_limit:
        trace |= _build_log_scale(values, limit, linear_limit)
    if len(columns) <= 16 and len(rows) <= 40:
        number_format = number_format if number_format.startswith("z") else f"z{number_format}"
        texts = [["" if np.isnan(value) else format(value, number_format) for value in row] for row in values]
        colours = style.LIGHT_DIVERGING if is_signed else style.LIGHT_DIVERGING[1::-1]
        trace |= {"text": texts, "texttemplate": "%{text}", "xgap": 1, "ygap": 1}
        trace |= {"colorscale": style.build_colour_scale(colours), "textfont": {"color": "black"}}
    margin = 110 if max(map(len, columns)) * len(columns) < 90 else 200
    height = min(margin + len(rows) * 44, max(560, min(len(rows), 40) * 14 + margin))
    xaxis = build_category_axis(columns, **build_axis(x_title))
    yaxis = build_category_axis(rows, autorange="reversed", **build_axis(y_title))
    return [trace], build_layout(title, height, xaxis=xaxis, yaxis=yaxis)


def _build_log_scale(values: FloatArray, limit: float, linear_limit: float) -> Trace:
    """Return the heatmap properties for a symmetric logarithmic scale, labelled with the true values."""

    def transform(numbers: Any) -> Any:
        return np.arcsinh(numbers / linear_limit)

    exponents = np.arange(np.floor(np.log10(limit)), np.log10(linear_limit) + 0.5, -1)
    powers = 10 ** exponents[:: len(exponents) // 4 + 1]
    ticks = np.array([*-powers, 0, *powers[::-1]])
    colour_bar = {"tickvals": transform(ticks).tolist(), "ticktext": [f"{tick:,g}" for tick in ticks]}
    return {
        "z": np.ascontiguousarray(transform(values)),
        "zmin": -transform(limit),
        "zmax": transform(limit),
        "customdata": np.ascontiguousarray(values),
        "hovertemplate": "%{hovertext}<br>%{customdata:.7g}<extra></extra>",
        "colorbar": {"thickness": 12, "outlinewidth": 0, **colour_bar},
    }
