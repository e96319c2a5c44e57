"""The features before PCA, and the scores after it, each against each."""

from functools import partial

import streamlit as st

from pca_lens.outputs.figures.correlation_heatmap import CorrelationHeatmap, CovarianceHeatmap
from pca_lens.outputs.figures.pairplot import FeaturePairplot, ScorePairplot
from pca_lens.ui import charts, clusters, controls, messages, tables
from pca_lens.ui.results import get_current_study

study = get_current_study()


def show_feature_pairs() -> None:
    pairplot = controls.ViewControls(FeaturePairplot, study)
    with controls.create_row():
        pairplot.show("features", label_visibility="collapsed")
        pairplot.show("common_axes")
    spec = pairplot.view
    with messages.explain_unavailable():
        charts.show_scatter_figure(
            study, spec, zoom_key=(spec.features, spec.common_axes), panel_count=len(spec.features)
        )


def show_score_pairs() -> None:
    pairplot = controls.ViewControls(ScorePairplot, study)
    with controls.create_row():
        pairplot.show("n_components", width=140)
        pairplot.show("common_axes")
    spec = pairplot.view
    charts.show_scatter_figure(
        study, spec, zoom_key=(spec.n_components, spec.common_axes), panel_count=spec.n_components
    )


def show_heatmap(figure_type: type[CovarianceHeatmap]) -> None:
    heatmap = controls.ViewControls(figure_type, study)
    heatmap.show("clustered")
    charts.show_figure(study, heatmap.view)
    with st.expander("Values"):
        tables.show_table(study, heatmap.view.get_table_spec())


controls.show_tabs(
    "explore_tab",
    {
        "Pairs of features": show_feature_pairs,
        "Pairs of components": show_score_pairs,
        "Correlation": partial(show_heatmap, CorrelationHeatmap),
        "Covariance": partial(show_heatmap, CovarianceHeatmap),
        "Heatmap": partial(clusters.show_clustered_heatmap, study),
        "Clusters": partial(clusters.show_clusters, study),
    },
)
