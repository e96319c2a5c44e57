"""The rows as curves, before and after preprocessing."""

from collections.abc import Mapping

import numpy as np

from pca_lens.analysis import Study
from pca_lens.analysis.features import parse_coordinates
from pca_lens.notes import quote_text
from pca_lens.outputs.parameters import Parameter
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.chart import (
    Chart,
    build_axis,
    build_layout,
    build_line,
    escape_text,
    get_axis_id,
)
from pca_lens.outputs.plotting.colouring import ColourEncoding, define_colour
from pca_lens.outputs.spec import DrawingContext, FigureSpec

_MAX_CURVE_COUNT, _MAX_POINT_COUNT = 60, 1000


class SpectraPlot(FigureSpec, frozen=True, tag="spectra"):
    colour: str | None = None

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {"colour": define_colour(study)}

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        matrix, colouring = study.matrix, ColourEncoding.from_column(study, self.colour)
        rows = np.unique(np.linspace(0, study.n_rows - 1, _MAX_CURVE_COUNT).round().astype(int))
        coordinates = parse_coordinates(matrix.raw.columns)
        x = np.arange(1.0, len(matrix.raw.columns) + 1) if coordinates is None else coordinates
        panels = {"Before" if matrix.steps else "As measured": (x, matrix.raw.values)}
        if matrix.steps:
            panels["After"] = (x[indices := matrix.pipeline.output_indices], matrix.values[:, : len(indices)])
        colours, hover_texts = (
            colouring.get_row_colours(rows),
            colouring.build_hover_texts(matrix.get_row_names(rows), rows),
        )
        traces, axes = [], {}
        for index, (title, (panel_x, values)) in enumerate(panels.items()):
            stride = len(panel_x) // _MAX_POINT_COUNT + 1
            traces += [
                build_line(panel_x[::stride], values[row, ::stride].copy(), colour)
                | {
                    "line": {"color": colour, "width": 1},
                    "yaxis": get_axis_id("y", index),
                    "hovertemplate": f"{text}<extra></extra>",
                    "hoverinfo": None,
                }
                | ({"legendgroup": str(colouring.legend.codes[row])} if colouring.legend else {})
                for row, colour, text in zip(rows, colours, hover_texts, strict=True)
            ]
            domain = [0, 1] if len(panels) == 1 else [0.53 - 0.53 * index, 1 - 0.53 * index]
            axes[get_axis_id("yaxis", index)] = build_axis(title, domain=domain)
        if legend := colouring.legend:
            traces += [
                build_line([None], [None], style.get_colour(style_index), legendgroup=str(code))
                | {"name": escape_text(name, 28), "showlegend": True}
                for code, (name, style_index) in enumerate(
                    zip(legend.names, legend.style_indices, strict=True)
                )
            ]
            axes |= colouring.build_layout()
        subset = "" if len(rows) == study.n_rows else f", {len(rows)} evenly spaced out of {study.n_rows:,}"
        colour_clause = f", coloured by {quote_text(self.colour)}" if self.colour else ""
        stages = (
            "before and after the steps"
            if matrix.steps
            else "as measured; add SNV, MSC or a derivative under Data, Steps"
        )
        xaxis = build_axis(
            "Feature number" if coordinates is None else "", anchor=get_axis_id("y", len(panels) - 1)
        )
        layout = build_layout("Spectra", context.height or 430, xaxis=xaxis, **axes)
        return Chart("spectra", traces, layout, f"Each curve is a row{subset}{colour_clause}, {stages}.")
