"""The score plot in two or three dimensions, with its overlays."""

import zlib
from collections.abc import Mapping

import numpy as np

from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_lens.analysis import Study
from pca_lens.analysis.downsampling import MAX_POINT_COUNT, downsample_points
from pca_lens.analysis.features import find_largest, find_largest_by_column
from pca_lens.analysis.new_rows import NewRows
from pca_lens.notes import format_percent, join_items
from pca_lens.outputs.frames import select_rows
from pca_lens.outputs.parameters import (
    AUTO,
    Choice,
    Count,
    Flag,
    Level,
    Number,
    Parameter,
    define_axes,
    define_axis,
    define_column,
    define_level,
)
from pca_lens.outputs.plotting import scatter, style
from pca_lens.outputs.plotting.arrows import build_arrows
from pca_lens.outputs.plotting.chart import (
    Chart,
    Label,
    Layout,
    Trace,
    build_axis,
    build_layout,
    escape_text,
)
from pca_lens.outputs.plotting.colouring import (
    ColourEncoding,
    build_legend,
    define_colour,
    format_column,
)
from pca_lens.outputs.plotting.labels import build_labels
from pca_lens.outputs.plotting.outlines import OUTLINE_TITLES, Outline, build_outlines
from pca_lens.outputs.spec import DrawingContext, FigureSpec

type Overlay = tuple[list[Trace], str]  # traces, and their sentences for the caption

ROW_NAMES = "(row names)"
_MAX_TEXT_COUNT, _MAX_TEXT_COUNT_3D = 200, 12


class ScorePlot(FigureSpec, frozen=True, tag="scores"):
    page = "projection"

    x: Count = AUTO
    y: Count = AUTO
    z: Count = AUTO  # if set, the plot is three-dimensional
    colour: str | None = None
    marker: str = ""
    text: str | None = None  # a column, or ROW_NAMES
    arrows: int = 0
    outline: Outline = "none"
    level: Level = 0.95
    free_axes: bool = False

    @property
    def component_indices(self) -> list[int]:
        return [number - 1 for number in (self.x, self.y, self.z) if number]

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        axes = define_axes(study, self.x)
        if self.z:
            axes["z"] = define_axis(
                "Z axis", study, 3, [axes["x"].resolve(self.x), axes["y"].resolve(self.y)]
            )
        default_text = ROW_NAMES if study.matrix.roles.row_names and study.n_rows <= 50 else ""
        return axes | {
            "colour": define_colour(study),
            "marker": define_column("Marker by", study),
            "text": define_column("Label by", study, default_text, [ROW_NAMES]),
            "arrows": Number("Arrows", 0, 50),
            "outline": Choice("Group outlines", OUTLINE_TITLES),
            "level": define_level("Ellipse level", (0.68, 0.9, 0.95, 0.99), self.level),
            "free_axes": Flag("Scale the axes independently"),
        }

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        indices, height = self.component_indices, context.height or 490
        coordinates = [study.get_component_scores(index) for index in indices]
        colouring = ColourEncoding.from_column(study, self.colour)
        sample = downsample_points(
            coordinates, colouring.codes, context.axis_ranges, sample_size=5000 if self.z else 700
        )
        rows = sample.drawn_rows
        symbols, marker_legend = self._build_markers(study, rows)
        hover_texts = colouring.build_hover_texts(study.matrix.get_row_names(rows), rows)
        traces = scatter.build_point_traces(coordinates, rows, hover_texts, colouring, symbols=symbols)

        if context.selection:
            traces = scatter.highlight_rows(traces, coordinates, select_rows(study, context.selection))

        names = [study.components.get_name(index) for index in indices]
        caption = f"Each point is one of {study.n_rows:,} rows, at its scores on {join_items(names)}."
        arrows, arrow_labels = self._build_arrows(study, coordinates)
        labels = arrow_labels + self._build_labels(study, coordinates, rows)
        for overlay_traces, sentences in (
            (marker_legend, ""),
            build_outlines(coordinates, colouring.legend, self.outline, self.level),
            arrows,
            self._build_new_rows(study, context.new_rows),
        ):
            traces += overlay_traces
            caption += sentences

        layout = colouring.build_layout() | self._build_axes(study)
        layout["showlegend"] = scatter.has_legend_entries(traces)
        layout["selectionrevision"] = zlib.crc32(context.selection.encode()) + 1  # removes an outdated lasso
        layout["images"] = [] if self.z else scatter.build_density_images(sample, colouring)
        layout["meta"] = {"downsampled": study.n_rows > MAX_POINT_COUNT and not self.z}
        if context.thumbnails and len(rows):
            layout["meta"]["sprite"] = context.thumbnails.render_sprite(study.matrix.values, rows)
        percent = format_percent(study.components.get_explained_ratio(indices), 1)
        title = f"{join_items(names)} explain {percent} of the variance"
        caption += scatter.describe_downsampling(sample, study.n_rows, has_density=not self.z)
        file_stem = "-".join(["scores", *map(study.components.get_default_name, indices)])
        return Chart(file_stem, traces, build_layout(title, height, **layout), caption, labels)

    def _build_axes(self, study: Study) -> Layout:
        axes = {
            f"{axis}axis": build_axis(study.get_axis_title(index))
            for axis, index in zip("xyz", self.component_indices, strict=False)
        }
        if self.z:
            camera = {"eye": {"x": 1.35, "y": -2.15, "z": 1.0}, "center": {"z": -0.2}}
            return {"scene": {**axes, "aspectmode": "cube" if self.free_axes else "data", "camera": camera}}
        if not self.free_axes:
            axes["yaxis"]["scaleanchor"] = "x"
        return axes

    def _build_markers(self, study: Study, rows: Array) -> tuple[Array | None, list[Trace]]:
        """Return a symbol for each of `rows`, and the legend entries that explain the symbols."""
        if self.marker in ("", self.colour):
            return None, []
        legend = build_legend(study.matrix.get_categories(self.marker))
        symbols = [style.get_symbol(style_index, bool(self.z)) for style_index in legend.style_indices]
        shared: Trace = {
            "type": "scatter3d" if self.z else "scatter",
            "mode": "markers",
            "legendgroup": "marker",
        }
        shared |= {axis: [None] for axis in "xyz"[: len(self.component_indices)]}
        entries = [
            shared | {"name": escape_text(name, 28), "marker": {"symbol": symbol, "color": style.GREY}}
            for name, symbol in zip(legend.names, symbols, strict=True)
        ]
        entries[0]["legendgrouptitle"] = {"text": escape_text(self.marker, 24)}
        return np.array(symbols)[legend.codes[rows]], entries

    def _build_labels(self, study: Study, coordinates: list[FloatArray], rows: Array) -> tuple[Label, ...]:
        """Label the drawn `rows`, outermost first."""
        if not self.text:
            return ()
        points = np.column_stack([values[rows] for values in coordinates])
        order = find_largest((points**2).sum(axis=1), _MAX_TEXT_COUNT_3D if self.z else _MAX_TEXT_COUNT)
        if self.text == ROW_NAMES:
            texts = study.matrix.get_row_names(rows[order])
        else:
            texts = format_column(study.matrix.get_column(self.text)[rows[order]])
        return build_labels(points[order], texts)

    def _build_arrows(self, study: Study, coordinates: list[FloatArray]) -> tuple[Overlay, tuple[Label, ...]]:
        if not self.arrows:
            return ([], ""), ()
        indices = self.component_indices
        has_loadings, components = study.variant.supports("loadings"), study.components
        compute = components.compute_loadings if has_loadings else components.compute_structure
        loadings = compute(max(indices) + 1)[:, indices]
        shown = find_largest_by_column(loadings, self.arrows)
        extents = np.array([np.abs(values).max() for values in coordinates])
        relative_length = divide_or_zero(np.abs(loadings[shown]).max(axis=0), extents).max()
        factor = float(f"{0.9 / relative_length:.2g}") if relative_length else 1.0
        names = [study.feature_titles[index] for index in shown]
        trace, labels = build_arrows(factor * loadings[shown], names, style.TEXT)
        subset = (
            "" if len(shown) == len(loadings) else f" of the {len(shown)} features that lead these components"
        )
        quantity = "loadings" if has_loadings else "covariances with the scores"
        return ([trace], f" Arrows are the {quantity}{subset}, × {factor:g}."), labels

    def _build_new_rows(self, study: Study, new_rows: NewRows | None) -> Overlay:
        if new_rows is None:
            return [], ""
        indices, names = self.component_indices, new_rows.names[:MAX_POINT_COUNT]
        scores = study.components.transform(new_rows.values[: len(names)], max(indices) + 1)
        subset = "the new rows" if len(names) == len(new_rows.names) else f"the first {len(names):,} new rows"
        sentence = f" {'Diamonds' if self.z else 'Stars'} mark {subset}, which had no part in the fit."
        return [scatter.build_marker_trace(scores[:, indices], names, "new rows")], sentence
