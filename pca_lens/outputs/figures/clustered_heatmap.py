"""A heatmap of rows by features, both in the order of their dendrograms, with label strips."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
lazy from scipy.cluster import hierarchy
lazy from scipy.spatial.distance import pdist

from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_lens.analysis import Study, clusters
from pca_lens.analysis.features import find_largest, find_leading_features
from pca_lens.analysis.partitions import sample_rows
from pca_lens.outputs.parameters import (
    AUTO,
    Choice,
    Count,
    Flag,
    MultiChoice,
    Parameter,
    define_feature_limit,
)
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.chart import Chart, Layout, Trace, build_layout, escape_text
from pca_lens.outputs.plotting.colouring import MAX_LEGEND_SIZE, ColourEncoding
from pca_lens.outputs.plotting.trees import build_strip, build_tree_trace, compute_branches
from pca_lens.outputs.spec import DrawingContext, FigureSpec

type Linkage = Literal["ward", "complete", "correlation"]

MAX_ROW_COUNT = 500  # about two pixels each
_MAX_NAMED_ROW_COUNT, _MAX_STRIP_COUNT = 60, 5
_TREE_HEIGHT, _STRIP_HEIGHT = 70, 18  # in pixels
_LINKAGE_TITLES: dict[Linkage, str] = {
    "ward": "Ward linkage, Euclidean distance",
    "complete": "Complete linkage, Euclidean distance",
    "correlation": "Average linkage, correlation distance",
}


class ClusteredHeatmap(FigureSpec, frozen=True, tag="clustered_heatmap"):
    page = "explore"

    strips: tuple[str, ...] | None = None  # labels
    max_features: Count = AUTO
    linkage: Linkage = "ward"
    standardise: bool = True

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        matrix = study.matrix
        readable = [
            name
            for name in (*matrix.derived_labels, *matrix.grouping_labels)
            if len(matrix.get_categories(name).present_levels) <= MAX_LEGEND_SIZE
        ]
        return {
            "strips": MultiChoice(
                "Label strips", list(matrix.labels), _MAX_STRIP_COUNT, default=tuple(readable[:2])
            ),
            "max_features": define_feature_limit(40),
            "linkage": Choice("Clustering", _LINKAGE_TITLES),
            "standardise": Flag("Standardise each feature"),
        }

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        rows, features = sample_rows(study.n_rows, MAX_ROW_COUNT), self._select_features(study)
        values = study.matrix.values[np.ix_(rows, features)]
        values = values - values.mean(axis=0)
        if self.standardise:
            values = divide_or_zero(values, values.std(axis=0, ddof=1))
        row_order, row_x, row_y = self._build_tree(values)
        feature_order, feature_y, feature_x = self._build_tree(values.T)
        rows, names = rows[row_order], study.matrix.get_row_names(rows[row_order])
        # A few extreme cells would otherwise leave all others pale.
        limit = float(np.quantile(np.abs(values), 0.99)) or 1.0
        traces = [
            {
                "type": "heatmap",
                "z": np.ascontiguousarray(values[np.ix_(row_order, feature_order)].T),
                "zmin": -limit,
                "zmax": limit,
                "colorscale": style.build_colour_scale(style.DIVERGING),
                "colorbar": {"thickness": 12, "outlinewidth": 0, "len": 0.6, "y": 0, "yanchor": "bottom"},
                "hovertemplate": "%{x}<br>%{y}: %{z:.3g}<extra></extra>",
            },
            build_tree_trace(row_x, row_y, yaxis="y2"),
            build_tree_trace(feature_x, feature_y, xaxis="x2"),
            *self._build_strips(study, rows, names),
        ]
        layout = self._build_layout(names, [study.features[index] for index in features[feature_order]])
        return Chart(
            "clustered-heatmap", traces, layout, self._build_caption(study, len(rows), len(features))
        )

    def _select_features(self, study: Study) -> Array:
        if not study.variant.supports("loadings"):
            return np.sort(find_largest(study.matrix.values.var(axis=0), self.max_features))
        return find_leading_features(study, self.max_features, clusters.get_default_component_count(study))

    def _build_tree(self, points: FloatArray) -> tuple[Array, FloatArray, FloatArray]:
        if self.linkage == "correlation":
            # A constant vector has no correlation with any other.
            linkage = hierarchy.average(np.nan_to_num(pdist(points, "correlation"), nan=1).clip(0))
        else:
            linkage = hierarchy.linkage(pdist(points), self.linkage)
        return compute_branches(linkage, linkage[:, 2])

    def _build_strips(self, study: Study, rows: Array, names: list[str]) -> list[Trace]:
        """Return each strip, followed by its legend entries."""
        traces = []
        for index, name in enumerate(self.strips or ()):
            colouring = ColourEncoding.from_column(study, name)
            traces.append(
                build_strip(colouring, rows, names)
                | {"yaxis": "y3", "y": [index - 0.44, index + 0.44], "legendgroup": str(index)}
            )
            entry: Trace = {"type": "scatter", "mode": "markers", "x": [None], "y": [None]}
            entry |= {"legendgroup": str(index), "legendgrouptitle": {"text": escape_text(name, 24)}}
            traces += [
                entry
                | {
                    "name": escape_text(level, 20),
                    "marker": {"symbol": "square", "color": style.get_colour(style_index)},
                }
                for level, style_index in zip(
                    colouring.legend.names if colouring.legend else [], colouring.style_indices, strict=False
                )
            ]
        return traces

    def _build_layout(self, row_names: list[str], feature_names: list[str]) -> Layout:
        def build_named_axis(
            names: list[str] | tuple[str, ...], domain: list[float], **axis: object
        ) -> Layout:
            """Every index has a tick, from which the hover text takes its name."""
            ticks = {
                "tickvals": list(range(len(names))),
                "ticktext": [escape_text(name, 26) for name in names],
            }
            return {"showgrid": False, "zeroline": False, "ticks": "", "domain": domain, **ticks, **axis}

        strips, is_named = self.strips or (), len(row_names) <= _MAX_NAMED_ROW_COUNT
        cell_height, strip_height = max(240, 12 * len(feature_names)), _STRIP_HEIGHT * len(strips)
        height = cell_height + strip_height + _TREE_HEIGHT
        cell_top, strip_top = cell_height / height, (cell_height + strip_height) / height
        font = {"size": 14 if len(feature_names) <= 16 else 11}
        hidden = {"visible": False, "fixedrange": True}
        xaxis = build_named_axis(
            row_names, [0.08, 1], showticklabels=is_named, tickangle=90, tickfont={"size": 11}
        )
        yaxis = build_named_axis(feature_names, [0, cell_top], tickfont=font, anchor="free", position=0)
        return build_layout(
            "Clustered heatmap",
            height + (140 if is_named else 50),
            xaxis=xaxis | {"range": [-0.5, len(row_names) - 0.5]},
            yaxis=yaxis | {"range": [len(feature_names) - 0.5, -0.5]},
            xaxis2=hidden | {"domain": [0, 0.078], "autorange": "reversed"},
            yaxis2=hidden | {"domain": [strip_top, 1]},
            yaxis3=build_named_axis(
                strips, [cell_top, max(strip_top, cell_top + 1e-3)], tickfont={"size": 12}
            )
            | {"range": [-0.6, len(strips) - 0.4], "fixedrange": True},
            legend={"x": 1.09, "itemclick": False, "itemdoubleclick": False, "font": {"size": 12}},
        )

    def _build_caption(self, study: Study, row_count: int, feature_count: int) -> str:
        unit = ", in standard deviations" if self.standardise else ""
        caption = (
            f"Each column is a row of the table: red is above a feature's mean and blue below it{unit}. "
            f"Similar rows and similar features are adjacent ({_LINKAGE_TITLES[self.linkage]})."
        )
        if feature_count < len(study.features):
            caption += f" Shown are the {feature_count} of {len(study.features):,} features that " + (
                "lead the retained components; this choice alone makes a pattern, even in noise."
                if study.variant.supports("loadings")
                else "vary most."
            )
        if row_count < study.n_rows:
            caption += f" The rows are a random sample of {row_count} of {study.n_rows:,}."
        return caption
