"""The distribution of all feature values before and after preprocessing."""

import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.analysis import Study
from pca_lens.analysis.features import compute_histograms
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.chart import Chart, build_axis, build_layout, get_axis_id
from pca_lens.outputs.spec import DrawingContext, FigureSpec

_MAX_VALUE_COUNT, _BIN_COUNT = 2_000_000, 40


class StepDistribution(FigureSpec, frozen=True, tag="step_distribution"):
    def draw(self, study: Study, context: DrawingContext) -> Chart:
        matrix = study.matrix
        stride = matrix.raw.values.size // _MAX_VALUE_COUNT + 1
        panels = (
            {"Before": matrix.raw.values, "After": matrix.values}
            if matrix.steps
            else {"Value": matrix.values}
        )
        traces, axes, ranges = [], {}, []
        for index, (title, table) in enumerate(panels.items()):
            values = _flatten_known(table[::stride])
            edges, (counts,) = compute_histograms(values, None, _BIN_COUNT)
            x_id, y_id = get_axis_id("x", index), get_axis_id("y", index)
            bars = {"type": "bar", "x": (edges[1:] + edges[:-1]) / 2, "y": 100 * counts / len(values)}
            traces.append(
                bars
                | {"xaxis": x_id, "yaxis": y_id, "marker": {"color": style.get_colour(index)}, "name": title}
            )
            domain = [0, 1] if len(panels) == 1 else [0.55 * index, 0.45 + 0.55 * index]
            axes[get_axis_id("xaxis", index)] = build_axis(title, domain=domain, anchor=y_id, nticks=5)
            axes[get_axis_id("yaxis", index)] = {"anchor": x_id, "ticksuffix": "%"}
            ranges.append(
                f"from {values.min():.4g} to {values.max():.4g}, with median {np.median(values):.4g}"
            )
        scope = "all features" if stride == 1 else f"all features in one row out of {stride:,}"
        extent = (
            f"run {ranges[0]}, before the steps, and {ranges[1]}, after them"
            if matrix.steps
            else f"run {ranges[0]}"
        )
        layout = build_layout(
            "Distribution of the values", context.height or 320, showlegend=False, bargap=0.05, **axes
        )
        return Chart("distribution", traces, layout, f"The values of {scope} {extent}.")


def _flatten_known(values: FloatArray) -> FloatArray:
    return values[~np.isnan(values)]
