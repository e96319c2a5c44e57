"""The regions of the score plane that a classifier assigns to each class."""

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_lens.analysis import Study
from pca_lens.analysis.classification import Evaluation
from pca_lens.analysis.downsampling import MAX_POINT_COUNT, downsample_points
from pca_lens.analysis.study import format_axis_title
from pca_lens.outputs.classification import ClassificationView
from pca_lens.outputs.plotting import scatter, style
from pca_lens.outputs.plotting.chart import Chart, Layout, build_axis, build_layout
from pca_lens.outputs.plotting.colouring import ColourEncoding, Legend, build_legend
from pca_lens.outputs.plotting.images import build_background_image
from pca_lens.outputs.spec import DrawingContext, FigureSpec

_GRID_SIDE = 440  # cells; half as many for nearest neighbours, which predicts slowly


class DecisionRegions(ClassificationView, FigureSpec, frozen=True, tag="decision_regions"):
    def draw(self, study: Study, context: DrawingContext) -> Chart:
        evaluation = self.evaluate(study)
        test, model = evaluation.fold.test, evaluation.fold.fit.model
        indices = [0, self.n_components - 1 if self.method == "threshold" and self.n_components > 2 else 1]
        scores = extent = evaluation.scores[:, indices]
        categories = study.matrix.get_categories(self.label)[evaluation.rows]
        colouring = ColourEncoding(self.label, categories, legend := build_legend(categories))
        sample = downsample_points(list(scores.T), legend.codes, context.axis_ranges)
        rows = sample.drawn_rows
        hover_texts = colouring.build_hover_texts(study.matrix.get_row_names(evaluation.rows[rows]), rows)
        traces = scatter.build_point_traces(list(scores.T), rows, hover_texts, colouring)

        errors = test[evaluation.predictions != evaluation.true_classes[test]]
        highlights = [] if self.testing == "all" else [("test rows", test, "circle-open", 8)]
        for name, members, symbol, size in [*highlights, ("misclassified", errors, "x-thin-open", 7)]:
            shown = np.intersect1d(members, rows, assume_unique=True)
            traces.append(
                scatter.build_marker_trace(
                    scores[shown], [""] * len(shown), name, symbol, 12 if len(rows) < 600 else size
                )
            )
        if new_rows := context.new_rows:
            new_scores = evaluation.project_new_rows(new_rows)[:MAX_POINT_COUNT, indices]
            traces.append(
                scatter.build_marker_trace(new_scores, new_rows.names[:MAX_POINT_COUNT], "new rows")
            )
            extent = np.vstack([scores, new_scores])

        minima, maxima = extent.min(axis=0), extent.max(axis=0)
        span = (maxima - minima).max()
        x_range, y_range = np.column_stack([minima - 0.05 * span, maxima + 0.05 * span]).tolist()
        # With equal units the chart shows more than the rows' range, so the regions extend past it.
        regions = _render_regions(evaluation, legend, indices, (minima + maxima) / 2, 1.1 * span)
        layout = colouring.build_layout() | {
            "xaxis": build_axis(format_axis_title(model, indices[0]), range=x_range),
            "yaxis": build_axis(format_axis_title(model, indices[1]), range=y_range, scaleanchor="x"),
            "images": [regions, *scatter.build_density_images(sample, colouring)],
            "meta": {"downsampled": len(scores) > MAX_POINT_COUNT},
        }
        caption = self._describe_errors(len(errors), len(test)) + scatter.describe_downsampling(
            sample, len(scores)
        )
        return Chart(
            "decision-regions",
            traces,
            build_layout("Decision regions", context.height or 470, **layout),
            caption,
        )

    def _describe_errors(self, error_count: int, test_count: int) -> str:
        tested = {"all": "rows", "split": "test rows"}.get(str(self.testing), "test rows of the first split")
        caption = (
            f"A row is classified by the region that it falls in; {error_count:,} of the {test_count:,} "
            f"{tested} "
            "are misclassified (×)."
        )
        if self.n_components > 2 and self.method != "threshold":
            caption += (
                f" The regions are a slice with the other {self.n_components - 2} scores at zero, so a "
                "correctly "
                "classified row can lie outside its own."
            )
        return caption


def _render_regions(
    evaluation: Evaluation, legend: Legend, indices: list[int], centre: FloatArray, radius: float
) -> Layout:
    """Render the predictions on a square around `centre`, in the plane of components `indices`."""
    side = _GRID_SIDE // 2 if evaluation.task.method == "neighbours" else _GRID_SIDE
    offsets = radius * (2 * (np.arange(side) + 0.5) / side - 1)
    grid = np.zeros((side**2, evaluation.scores.shape[1]))
    grid[:, indices] = np.stack(np.meshgrid(offsets, offsets), axis=-1).reshape(-1, 2) + centre
    predictions: Array = evaluation.predict(grid).reshape(side, side)
    entries = np.zeros(len(evaluation.task.classes), dtype=int)
    entries[evaluation.true_classes] = legend.codes
    colours = style.convert_to_rgb(style.get_colour(legend.style_indices[entry]) for entry in entries)[
        predictions
    ]
    is_boundary = np.diff(predictions, axis=0, prepend=predictions[:1]) != 0
    is_boundary |= np.diff(predictions, axis=1, prepend=predictions[:, :1]) != 0
    x_range, y_range = ((float(value - radius), float(value + radius)) for value in centre)
    return build_background_image(np.dstack([colours, np.where(is_boundary, 130, 38)]), x_range, y_range)
