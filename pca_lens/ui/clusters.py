"""The Explore page's tabs of clusters and of the clustered heatmap."""

import streamlit as st

from pca_lens.analysis import Study, cluster_label, clusters
from pca_lens.notes import SuggestedAction
from pca_lens.outputs.figures.clustered_heatmap import ClusteredHeatmap
from pca_lens.outputs.figures.clusters import ClusterPlot, ClusterProfileHeatmap, Dendrogram
from pca_lens.outputs.parameters import MultiChoice
from pca_lens.outputs.tables.clusters import ClusterAgreement, ClusterProfiles
from pca_lens.ui import charts, controls, messages, tables

_MAX_PROFILE_ROW_COUNT = 10_000


def show_clusters(study: Study) -> None:
    plot = controls.ViewControls(ClusterPlot, study)
    spec = plot.view
    with controls.create_row():
        plot.show("n_clusters", width=140)
        with st.popover("Options"):
            plot.show("n_components")
        _show_label_controls(study, spec)
    scores_column, tree_column = st.columns(2, gap="medium")
    with scores_column:
        charts.show_scatter_figure(study, spec, zoom_key=None)
    with tree_column:
        charts.show_figure(study, spec.derive(Dendrogram))
    if spec.n_clusters == 1:
        return
    profiles_column, agreement_column = st.columns(2, gap="medium")
    with profiles_column:
        charts.show_figure(study, spec.derive(ClusterProfileHeatmap))
    with agreement_column:
        if study.matrix.grouping_labels:
            st.subheader(ClusterAgreement.title)
            tables.show_table(study, spec.derive(ClusterAgreement), "%.2f")
            st.caption(
                "The adjusted Rand index is 1 where the clusters are a label's groups, and 0 by chance. "
                "Purity is the fraction of rows in their cluster's largest group."
            )
        with st.expander("Means and v-tests"):
            tables.show_table(study, spec.derive(ClusterProfiles), "%.3f", _MAX_PROFILE_ROW_COUNT)


def show_clustered_heatmap(study: Study) -> None:
    heatmap = controls.ViewControls(ClusteredHeatmap, study)
    with st.popover("Options"):
        heatmap.show("strips", "max_features", "linkage", "standardise")
    charts.show_figure(study, heatmap.view)


def _show_label_controls(study: Study, spec: ClusterPlot) -> None:
    """Offer the clusters of `spec` as a label or, once they are one, a filter on that label."""
    options = study.options.fitting
    labelled = options.clusters, options.cluster_components or clusters.get_default_component_count(study)
    if options.keep_clusters or labelled == (spec.n_clusters, spec.n_components):
        levels = list(study.matrix.get_categories(study.matrix.derived_labels[0]).levels)
        controls.show_multiselect(
            "keep_clusters",
            MultiChoice("Keep clusters of the label", levels),
            [str(number) for number in options.keep_clusters],
            lambda selected: {"keep_clusters": tuple(map(int, selected)), "clusters.n_clusters": None},
            placeholder="All",
            width=240,
        )
        messages.show_action(cluster_label.REMOVE_CLUSTERS)
    elif spec.n_clusters > 1:
        changes = {
            "clusters": spec.n_clusters,
            "cluster_components": spec.n_components,
            "colour": cluster_label.get_label_name(study),
        }
        messages.show_action(
            SuggestedAction("Use as a label", changes), help="To colour, filter and export by, on every page."
        )
