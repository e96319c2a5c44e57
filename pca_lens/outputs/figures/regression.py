"""Cross-validated predictions against the measured response, and their error against k."""

import numpy as np

from pca_lens.analysis import Study
from pca_lens.analysis.downsampling import downsample_points
from pca_lens.notes import format_count, quote_text
from pca_lens.outputs.plotting import scatter, style
from pca_lens.outputs.plotting.chart import Chart, Trace, build_axis, build_layout, build_line
from pca_lens.outputs.plotting.colouring import ColourEncoding
from pca_lens.outputs.regression import RegressionView
from pca_lens.outputs.spec import DrawingContext, FigureSpec


class PredictionPlot(RegressionView, FigureSpec, frozen=True, tag="predicted_vs_measured"):
    def draw(self, study: Study, context: DrawingContext) -> Chart:
        validation, count, colouring = self.cross_validate(study), self.n_components, ColourEncoding()
        coordinates = [validation.measured, validation.predictions[:, count]]
        sample = downsample_points(coordinates, None, context.axis_ranges)
        rows = sample.drawn_rows
        names = validation.study.matrix.get_row_names(validation.rows[rows])
        limits = [float(validation.measured.min()), float(validation.measured.max())]
        traces = [
            build_line(limits, limits, style.GREY, "dash"),
            *scatter.build_point_traces(
                coordinates, rows, colouring.build_hover_texts(names, rows), colouring
            ),
        ]
        layout = build_layout(
            "Predicted against measured",
            context.height or 460,
            showlegend=False,
            images=scatter.build_density_images(sample, colouring),
            meta={"downsampled": len(rows) < len(validation.rows) or any(context.axis_ranges)},
            xaxis=build_axis(f"Measured {self.response}", zeroline=False),
            yaxis=build_axis(f"Predicted {self.response}", zeroline=False),
        )
        caption = (
            f"Each row's {quote_text(self.response)} is predicted by regression on "
            f"{format_count(count, 'component')}, in {validation.description}. On the dashed line a "
            f"prediction is exact; the root mean squared error is {validation.rmse[count]:.4g}."
        )
        caption += scatter.describe_downsampling(sample, len(validation.rows), has_density=True)
        return Chart("predicted-vs-measured", traces, layout, caption)


class ErrorCurve(RegressionView, FigureSpec, frozen=True, tag="error_by_k"):
    parent = PredictionPlot

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        validation = self.cross_validate(study)
        counts, errors = np.arange(validation.max_count + 1), validation.rmse
        shared: Trace = {"showlegend": True, "hoverinfo": "x+y", "mode": "lines+markers"}
        selected = np.array([[self.n_components, errors[self.n_components]]])
        traces = [
            build_line(counts, errors, style.BLUE, name="cross-validated", **shared),
            build_line(counts, validation.training_rmse, style.GREY, "dash", name="training", **shared),
            scatter.build_marker_trace(selected, [f"k = {self.n_components}"], "selected"),
        ]
        layout = build_layout(
            "Error against k",
            context.height or 360,
            legend=style.LEGEND_BELOW,
            xaxis=build_axis(
                "Components", tickformat="d", dtick=1 + validation.max_count // 15, zeroline=False
            ),
            yaxis=build_axis(f"RMSE of {self.response}", rangemode="tozero"),
        )
        caption = (
            f"The cross-validated error is lowest at k = {errors.argmin()} ({errors.min():.4g}), and k = "
            f"{validation.recommended_count} is the smallest within one standard error of that. Choosing k "
            "by this curve makes its error slightly optimistic. With k = 0 the prediction is the mean."
        )
        return Chart("error-by-k", traces, layout, caption)
