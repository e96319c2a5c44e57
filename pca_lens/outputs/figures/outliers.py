"""Each row's T² against its Q, with the limits of both."""

from collections.abc import Mapping

import numpy as np

from pca_lens.analysis import Study, outliers
from pca_lens.analysis.downsampling import MAX_POINT_COUNT, downsample_points
from pca_lens.analysis.features import find_largest
from pca_lens.analysis.outlier_model import OutlierModel
from pca_lens.notes import format_count
from pca_lens.outputs.parameters import AUTO, Count, Flag, Level, Parameter, define_level, format_level
from pca_lens.outputs.plotting import scatter, style
from pca_lens.outputs.plotting.chart import Chart, Layout, build_axis, build_layout
from pca_lens.outputs.plotting.colouring import ColourEncoding, define_colour
from pca_lens.outputs.plotting.labels import build_labels
from pca_lens.outputs.spec import DrawingContext, FigureSpec
from pca_lens.outputs.tables.outliers import define_outlier_component_count

_MAX_LIMIT_RATIO = 3  # to the furthest row; a line further out would crowd the points into a corner
_CLASSICAL_HELP = (
    "As in textbooks: the fit to all rows, with limits for one row. Outliers can mask themselves."
)


class OutlierPlot(FigureSpec, frozen=True, tag="outliers"):
    page = "outliers"
    requires = frozenset({"outlier_test"})

    n_components: Count = AUTO
    level: Level = 0.95
    classical: bool = False
    colour: str | None = None

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {
            "n_components": define_outlier_component_count(study),
            "level": define_level("Confidence level", (0.95, 0.99, 0.999), self.level),
            "classical": Flag("Classical T² and Q", help=_CLASSICAL_HELP),
            "colour": define_colour(study),
        }

    def is_classical(self, study: Study) -> bool:
        return self.classical or not outliers.can_test_outliers(study)

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        matrix, height, is_classical = study.matrix, context.height or 450, self.is_classical(study)
        if is_classical:
            distances = outliers.compute_classical_distances(study, self.n_components)
            coordinates = [distances.t2, distances.q]
            limits, ratios = distances.compute_limits(self.level), distances.compute_excess(self.level)
            caption = self._describe_classical(distances)
        else:
            model, verdicts = outliers.run_outlier_test(study, self.n_components)
            coordinates, ratios = list(verdicts.distances), verdicts.compute_excess(1 - self.level)
            limits = model.fit.compute_limits(verdicts.get_p_limit(1 - self.level))
            if coordinates[1].max() < model.fit.subspace.min_q:
                coordinates[1], limits = np.zeros(study.n_rows), (limits[0], np.inf)
            caption = self._describe_robust(study, model)
        colouring = ColourEncoding.from_column(study, self.colour)
        sample = downsample_points(coordinates, colouring.codes, context.axis_ranges)
        rows = sample.drawn_rows
        traces = scatter.build_point_traces(
            coordinates, rows, colouring.build_hover_texts(matrix.get_row_names(rows), rows), colouring
        )
        shapes = []
        for axis, name, values, limit in zip("xy", ("T²", "Q"), coordinates, limits, strict=True):
            if limit <= _MAX_LIMIT_RATIO * values.max() or (context.new_rows and np.isfinite(limit)):
                shapes.append(_build_limit_line(axis, limit))
            elif np.isfinite(limit):
                caption += f" The limit of {name}, {limit:,.4g}, lies far beyond the chart."
        labelled = [row for row in find_largest(ratios, 6) if ratios[row] > 1]
        points = np.column_stack([values[labelled] for values in coordinates])
        labels = build_labels(points, matrix.get_row_names(labelled))
        if not coordinates[1].any():
            caption += " These components leave no residual, so Q is zero."
        if new_rows := context.new_rows:
            statistics = outliers.compute_new_row_statistics(
                study, new_rows.raw, new_rows.values, self.n_components
            )
            names = ("t2", "q") if is_classical else ("robust_t2", "robust_q")
            points = np.column_stack([statistics[name][:MAX_POINT_COUNT] for name in names])
            traces.append(scatter.build_marker_trace(points, new_rows.names[:MAX_POINT_COUNT], "new rows"))
            caption += " Stars are new rows, which have their own verdicts."
        layout = build_layout(
            "Outlier map: T² and Q",
            height,
            xaxis=build_axis("Hotelling's T²" if is_classical else "Robust T²"),
            yaxis=build_axis(f"{'Q' if is_classical else 'Robust Q'}, the squared residual"),
            shapes=shapes,
            images=scatter.build_density_images(sample, colouring),
            meta={"downsampled": study.n_rows > MAX_POINT_COUNT},
            **colouring.build_layout() | {"showlegend": scatter.has_legend_entries(traces)},
        )
        caption += scatter.describe_downsampling(sample, study.n_rows)
        return Chart("outliers", traces, layout, caption, labels)

    def _describe_classical(self, distances: outliers.ClassicalDistances) -> str:
        row_count, crossing_count = (
            len(distances.t2),
            np.count_nonzero(distances.compute_excess(self.level) > 1),
        )
        return (
            f"{_describe_axes(self.n_components)}: {crossing_count:,} of {row_count:,} rows cross a "
            f"{format_level(self.level)} limit, where chance would give about "
            f"{distances.compute_expected_count(self.level):,.{int(row_count < 100)}f}."
        )

    def _describe_robust(self, study: Study, model: OutlierModel) -> str:
        caption = (
            f"{_describe_axes(len(model.fit.subspace.components))}. The fit ignores outliers, and the limits "
            f"hold for all {study.n_rows:,} rows at once with {format_level(self.level)} confidence."
        )
        if model.fit.symmetriser:
            count = int(np.count_nonzero(model.fit.symmetriser.curvature))
            caption += f" Skew was first removed from {format_count(count, 'feature')}."
        return caption


def _describe_axes(n_components: int) -> str:
    return (
        f"Right of the dashed line a row is extreme within {format_count(n_components, 'component')}, and "
        "above it they describe it badly"
    )


def _build_limit_line(axis: str, value: float) -> Layout:
    other = "y" if axis == "x" else "x"
    ends = {f"{axis}0": value, f"{axis}1": value, f"{other}0": 0, f"{other}1": 1, f"{other}ref": "paper"}
    return {"type": "line", **ends, "line": {"color": style.GREY, "dash": "dash", "width": 1.5}}
