"""The diagnostic plot of a robust fit: each row's score distance against its orthogonal distance."""

from collections.abc import Mapping

import numpy as np

from pca_lens.analysis import Study, distance_map
from pca_lens.analysis.downsampling import MAX_POINT_COUNT, downsample_points
from pca_lens.analysis.features import find_largest
from pca_lens.notes import format_count
from pca_lens.outputs.parameters import AUTO, Count, Parameter, format_level
from pca_lens.outputs.plotting import scatter, style
from pca_lens.outputs.plotting.chart import Chart, build_axis, build_layout
from pca_lens.outputs.plotting.colouring import ColourEncoding, build_legend
from pca_lens.outputs.plotting.labels import build_labels
from pca_lens.outputs.spec import DrawingContext, FigureSpec
from pca_lens.outputs.tables.robust_distances import RobustDistances

_MAX_TEXT_COUNT = 8


class DistanceMapPlot(FigureSpec, frozen=True, tag="distance_map"):
    page = "outliers"
    requires = frozenset({"distance_map"})

    n_components: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return RobustDistances().get_parameters(study)

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        result, matrix = distance_map.compute_distance_map(study, self.n_components), study.matrix
        coordinates, row_types, height = list(result.distances), result.row_types, context.height or 440
        colouring = ColourEncoding("Type", row_types, build_legend(row_types))
        sample = downsample_points(coordinates, colouring.codes, context.axis_ranges)
        rows = sample.drawn_rows
        hover_texts = colouring.build_hover_texts(matrix.get_row_names(rows), rows)
        traces = scatter.build_point_traces(coordinates, rows, hover_texts, colouring)
        excess = (result.distances / result.cutoffs[:, None]).max(axis=0)
        labelled = [row for row in find_largest(excess, _MAX_TEXT_COUNT) if excess[row] > 1]
        labels = build_labels(result.distances.T[labelled], matrix.get_row_names(labelled))
        line = {"type": "line", "line": {"color": style.GREY, "dash": "dash", "width": 1.5}}
        x, y = result.cutoffs.tolist()
        shapes = [
            line | {"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"},
            line | {"y0": y, "y1": y, "x0": 0, "x1": 1, "xref": "paper"},
        ]
        layout = build_layout(
            f"Distance map of the robust fit with {format_count(self.n_components, 'component')}",
            height,
            xaxis=build_axis("Score distance", rangemode="tozero"),
            yaxis=build_axis("Orthogonal distance", rangemode="tozero"),
            shapes=shapes if np.isfinite(y) else shapes[:1],
            images=scatter.build_density_images(sample, colouring),
            meta={"downsampled": study.n_rows > MAX_POINT_COUNT},
            **colouring.build_layout(),
        )
        _, good_count, orthogonal_count, bad_count = row_types.counts
        caption = (
            f"Good leverage rows ({good_count:,}) are extreme along the components, orthogonal outliers "
            f"({orthogonal_count:,}) lie off them, and bad leverage rows ({bad_count:,}) do both, which "
            "tilts "
            f"ordinary PCA most. About {format_level(round(1 - distance_map.CUTOFF_LEVEL, 6))} of regular "
            "rows "
            "cross each dashed cutoff by chance."
        )
        caption += scatter.describe_downsampling(sample, study.n_rows)
        return Chart("distance-map", traces, layout, caption, labels)
