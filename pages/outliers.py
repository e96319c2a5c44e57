"""Outlying rows, the features that make them so, and their influence on the fit."""

import numpy as np
import streamlit as st

from pca_lens.analysis import outliers
from pca_lens.analysis.inference_findings import report_outliers
from pca_lens.notes import Problem, join_items
from pca_lens.outputs.figures.distance_contributions import DistanceContributions
from pca_lens.outputs.figures.distance_map import DistanceMapPlot
from pca_lens.outputs.figures.outliers import OutlierPlot
from pca_lens.outputs.spec import DrawingContext
from pca_lens.outputs.tables.outliers import Outliers
from pca_lens.ui import charts, controls, images, messages, new_rows, row_controls, tables
from pca_lens.ui.results import compute_cached, get_current_study
from pca_lens.ui.session_state import get_session
from pca_lens.ui.variant_controls import offer_robust_variant

study = get_current_study()


def select_row(index: int) -> None:
    get_session().update({"distance_contributions.row": study.matrix.get_row_number(index)})


if study.variant.supports("distance_map"):
    distance_map = controls.ViewControls(DistanceMapPlot, study)
    distance_map.show("n_components", width=140)
    charts.show_scatter_figure(study, distance_map.view, zoom_key=distance_map.view, on_click=select_row)
    st.header("Outlier test")
plot = controls.ViewControls(OutlierPlot, study)
spec = plot.view
with controls.create_row():
    plot.show("n_components", "level", width=140)
    plot.show("classical", disabled=not outliers.can_test_outliers(study))
charts.show_scatter_figure(
    study,
    spec,
    DrawingContext(new_rows=new_rows.get_new_rows(study)),
    zoom_key=spec.n_components,
    on_click=select_row,
)
findings = compute_cached(report_outliers, study, spec.n_components, spec.level)
for finding in findings:
    messages.show_message(finding.text)
offer_robust_variant(study, findings)
if rows := new_rows.get_new_rows(study):
    new_rows.show_new_row_table(study, rows, {}, spec.n_components, spec.level)

contributions = controls.ViewControls(DistanceContributions, study)
row_index = study.matrix.find_row(contributions.view.row) or 0
with controls.create_row():
    contributions.show("row", width=360)
    row_controls.show_exclude_button(study, np.array([row_index]))
with st.container(key="row-image"):
    if renderer := images.get_renderer(study):
        images.show_images("row", images.render_rows(study, renderer, [row_index]))
charts.show_figure(study, contributions.view)
try:
    angles = compute_cached(
        outliers.compute_leave_one_out_angles, study, row_index, min(max(spec.n_components, 2), 3)
    )
    rotations = join_items(f"PC{number} rotates by {angle:.2f}°" for number, angle in enumerate(angles, 1))
    messages.show_message(f"Without this row, {rotations}.")
except Problem:
    st.markdown("Without this row too little would be left to fit.")
with st.expander("Outlier statistics"):
    tables.show_table(study, spec.derive(Outliers, top=200, include_labels=True), "%.4f")
    classical = outliers.compute_classical_distances(study, spec.n_components)
    t2_limit, q_limit = classical.compute_limits(spec.level)
    st.caption(
        "The p-value is one row's, by the robust fit, and the verdict allows for the number of rows. The "
        f"classical limits for one row are {t2_limit:.4f} for T²"
        + (f" and {q_limit:.4f} for Q." if np.isfinite(q_limit) else ".")
    )
with st.expander("New rows"):
    new_rows.show_new_row_controls(study)
