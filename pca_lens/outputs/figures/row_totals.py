"""One bar for each row: its library size, or its number of missing values."""

from collections.abc import Mapping

import numpy as np

from pca_core.arrays import Array
from pca_lens.analysis import Study
from pca_lens.analysis.features import find_largest
from pca_lens.outputs.parameters import Parameter
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.chart import (
    Chart,
    Layout,
    Trace,
    build_axis,
    build_category_axis,
    build_layout,
    escape_text,
)
from pca_lens.outputs.plotting.colouring import ColourEncoding, define_colour
from pca_lens.outputs.spec import DrawingContext, FigureSpec

_MAX_BAR_COUNT = 300


class RowBars(FigureSpec, frozen=True):
    colour: str | None = None

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {"colour": define_colour(study)}

    def build_bars(
        self, study: Study, values: Array, title: str, y_title: str, height: int | None
    ) -> tuple[list[Trace], Layout]:
        """Draw `values` (n,) in row order. Of many rows, those furthest from the median are drawn."""
        rows = np.sort(find_largest(np.abs(values - np.median(values)), _MAX_BAR_COUNT))
        names, colouring = study.matrix.get_row_names(rows), ColourEncoding.from_column(study, self.colour)
        codes = colouring.legend.codes[rows] if colouring.legend else np.zeros(len(rows), dtype=int)
        hover_texts = colouring.build_hover_texts(names, rows)
        traces = [
            {
                "type": "bar",
                "x": np.flatnonzero(codes == code),
                "y": values[rows[codes == code]].astype(float),
                "name": escape_text(colouring.legend.names[code], 28) if colouring.legend else "",
                "marker": {"color": style.get_colour(style_index)},
                "hovertext": hover_texts[codes == code].tolist(),
                "hovertemplate": "%{hovertext}<br>%{y:,}<extra></extra>",
            }
            for code, style_index in enumerate(colouring.style_indices)
        ]
        if len(rows) < study.n_rows:
            title += f": the {len(rows)} most extreme of {study.n_rows:,} rows"
        axes = {"xaxis": build_category_axis(names), "yaxis": build_axis(y_title, rangemode="nonnegative")}
        return traces, build_layout(
            title, height or 320, barmode="overlay", showlegend=colouring.legend is not None, **axes
        )


class LibrarySizes(RowBars, frozen=True, tag="library_sizes"):
    def draw(self, study: Study, context: DrawingContext) -> Chart:
        totals = np.nansum(study.matrix.raw.values, axis=1)
        smallest, largest = (
            study.matrix.format_row_name(int(row)) for row in (totals.argmin(), totals.argmax())
        )
        caption = (
            f"Totals before normalisation run from {totals.min():,.0f} in {smallest} to {totals.max():,.0f} "
            f"in {largest}."
        )
        return Chart(
            "library-sizes",
            *self.build_bars(study, totals, "Library sizes", "Total count", context.height),
            caption,
        )


class MissingBySample(RowBars, frozen=True, tag="missing_by_sample"):
    """The values that are missing in each row before the pipeline imputes or drops a feature."""

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        matrix = study.matrix.raw
        for fitted_step in study.matrix.pipeline.fitted_steps:
            transformed = matrix if fitted_step.step.imputes else fitted_step.transform(matrix)
            if fitted_step.step.imputes or transformed.columns != matrix.columns:
                break
            matrix = transformed
        counts = np.isnan(matrix.values).sum(axis=1)
        caption = (
            f"Of {len(matrix.columns):,} features, from {counts.min():,} to {counts.max():,} are missing in "
            "a sample"
            + (f", most in {study.matrix.format_row_name(int(counts.argmax()))}." if counts.any() else ".")
        )
        bars = self.build_bars(study, counts, "Missing values by sample", "Missing values", context.height)
        return Chart("missing-by-sample", *bars, caption)
