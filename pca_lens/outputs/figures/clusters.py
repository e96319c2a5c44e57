"""The clusters on the score plot, their dendrogram, and their profiles."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from pca_lens.analysis import Study, clusters, partitions
from pca_lens.analysis.downsampling import MAX_POINT_COUNT, downsample_points
from pca_lens.notes import format_count, quote_text
from pca_lens.outputs.parameters import AUTO, Count, Parameter
from pca_lens.outputs.plotting import basic, scatter, style
from pca_lens.outputs.plotting.chart import Chart, build_axis, build_category_axis, build_layout, build_line
from pca_lens.outputs.plotting.colouring import ColourEncoding, build_legend
from pca_lens.outputs.plotting.trees import build_strip, build_tree_trace, compute_branches
from pca_lens.outputs.spec import DrawingContext, FigureSpec, View
from pca_lens.outputs.tables.clusters import ClusterProfiles, define_clustering
from pca_lens.reading import Categories

_MAX_NAMED_LEAF_COUNT, _MAX_PROFILE_FEATURE_COUNT = 44, 20


class ClusterFigure(FigureSpec, frozen=True):
    page: ClassVar[str] = "explore"

    n_components: Count = AUTO
    n_clusters: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return define_clustering(study, self.n_components, self.n_clusters)

    def find_clusters(self, study: Study) -> Categories:
        return clusters.find_clusters(study, self.n_components, self.n_clusters)


class ClusterPlot(ClusterFigure, frozen=True, tag="clusters"):
    def draw(self, study: Study, context: DrawingContext) -> Chart:
        label = self.find_clusters(study)
        colouring = ColourEncoding("Cluster", label, build_legend(label))
        coordinates = [study.get_component_scores(index) for index in (0, 1)]
        sample = downsample_points(coordinates, colouring.codes, context.axis_ranges)
        rows = sample.drawn_rows
        hover_texts = colouring.build_hover_texts(study.matrix.get_row_names(rows), rows)
        traces = scatter.build_point_traces(coordinates, rows, hover_texts, colouring)
        for trace, size in zip(traces, label.counts, strict=True):
            trace["name"] += f" ({format_count(size, 'row')})"
        layout = colouring.build_layout() | {
            "xaxis": build_axis(study.get_axis_title(0)),
            "yaxis": build_axis(study.get_axis_title(1), scaleanchor="x"),
            "images": scatter.build_density_images(sample, colouring),
            "meta": {"downsampled": study.n_rows > MAX_POINT_COUNT},
        }
        caption = clusters.recommend_cluster_count(study, self.n_components).reason
        if len(label.levels) > 1:
            caption += f" Colours are the clusters of {clusters.describe_method(study, self.n_components)}."
        caption += scatter.describe_downsampling(sample, study.n_rows)
        title = format_count(len(label.levels), "cluster")
        return Chart("clusters", traces, build_layout(title, context.height or 430, **layout), caption)


class Dendrogram(ClusterFigure, frozen=True, tag="dendrogram"):
    parent: ClassVar[type[View]] = ClusterPlot

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        tree, label = clusters.build_ward_tree(study, self.n_components), self.find_clusters(study)
        gains = partitions.compute_inertia_gains(tree.linkage)
        order, x, y = compute_branches(tree.linkage, gains)
        rows, top = tree.rows[order], gains[-1]
        traces = [build_tree_trace(x, y)]
        caption = "Each branch joins two sets of rows, at the height of the variance between them."
        if 1 < self.n_clusters <= len(gains):
            height = gains[-self.n_clusters :][:2].mean()
            traces.append(build_line([-0.5, len(rows) - 0.5], [height, height], style.TEXT, "dash"))
            caption += " The dashed line is the cut; the strip has the clusters after k-means."
        colouring = ColourEncoding("Cluster", label, build_legend(label))
        strip = build_strip(colouring, rows, study.matrix.get_row_names(rows))
        traces.append(strip | {"y": [-0.07 * top, -0.01 * top]})
        if len(rows) < study.n_rows:
            caption += f" The tree is that of a random sample of {len(rows):,} of the {study.n_rows:,} rows."
        is_named = len(rows) <= _MAX_NAMED_LEAF_COUNT
        layout = build_layout(
            "Ward dendrogram",
            context.height or 430,
            xaxis=build_category_axis(study.matrix.get_row_names(rows) if is_named else []),
            yaxis=build_axis("Inertia gain", zeroline=False, range=[-0.07 * top, 1.04 * top]),
        )
        return Chart("dendrogram", traces, layout, caption)


class ClusterProfileHeatmap(ClusterFigure, frozen=True, tag="cluster_profiles"):
    parent: ClassVar[type[View]] = ClusterPlot

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        profiles = self.derive(ClusterProfiles).build(study).reset_index()
        # Each cluster in turn contributes its next most distinctive feature.
        by_rank = profiles.iloc[np.argsort(profiles.groupby("cluster").cumcount(), kind="stable")]
        features = by_rank["feature"].unique()[:_MAX_PROFILE_FEATURE_COUNT]
        shown = profiles[profiles["feature"].isin(features)]
        table = shown.pivot(index="feature", columns="cluster", values="standardised_difference")
        caption = "Each cell is how far a cluster's mean lies from the overall mean, in standard deviations"
        if table.shape[1] > 1:
            largest = shown.loc[shown["standardised_difference"].abs().idxmax()]
            caption += f": most of all {quote_text(largest['feature'])} in cluster {largest['cluster']}"
        if len(features) < len(study.features):
            caption += f". Shown are the {len(features)} most distinctive of {len(study.features):,} features"
        heatmap = basic.build_heatmap(
            table.loc[features], "Cluster profiles", is_signed=True, number_format="z.1f", x_title="Cluster"
        )
        return Chart("cluster-profiles", *heatmap, f"{caption}.")
