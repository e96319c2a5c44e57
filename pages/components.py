"""How many components matter, what each consists of, and how uncertain it is."""

import streamlit as st

from pca_lens.analysis import bootstrap, group_tests, retention
from pca_lens.analysis.inference_findings import report_confounding
from pca_lens.notes import SuggestedAction, quote_text
from pca_lens.outputs.figures.category_map import CategoryMap
from pca_lens.outputs.figures.correlation_circle import CorrelationCircle
from pca_lens.outputs.figures.label_associations import LabelAssociationHeatmap
from pca_lens.outputs.figures.loading_intervals import LoadingIntervals
from pca_lens.outputs.figures.loadings import LoadingsPlot
from pca_lens.outputs.figures.scree import ScreePlot
from pca_lens.outputs.tables.categories import CategoryCoordinates, VariableAssociations
from pca_lens.outputs.tables.eigenvalue_intervals import EigenvalueIntervals
from pca_lens.outputs.tables.eigenvalues import Eigenvalues
from pca_lens.outputs.tables.group_tests import DispersionTests, GroupTests, PairwiseGroupTests
from pca_lens.outputs.tables.supplementary import get_supplementary_specs
from pca_lens.ui import charts, controls, images, messages, role_controls, rotation, tables
from pca_lens.ui.results import compute_cached, compute_on_request, get_current_study, show_progress
from pca_lens.ui.sensitivity import show_sensitivity

study = get_current_study()
model = study.model


def show_variance() -> None:
    scree = controls.ViewControls(ScreePlot, study)
    # The chart is drawn before parallel analysis has run, and again after it.
    is_pending = bool(scree.view.parallel_analysis) and not retention.is_parallel_analysis_done(study)
    null = retention.run_parallel_analysis(study) if scree.view.parallel_analysis and not is_pending else None
    chart_column, text_column = st.columns([5, 2], gap="medium")
    with chart_column:
        charts.show_figure(study, scree.view.replace(parallel_analysis=null is not None))
    with text_column:
        st.header("How many to keep")
        recommendation = retention.recommend_component_count(model, null)
        messages.show_message("Running parallel analysis…" if is_pending else recommendation.reason)
        warn_of_close_components(min(max(recommendation.n_components, 2), 10))
        scree.show("target", width=160)
        scree.show("cumulative")
        if not study.variant.supports("sampling_inference"):
            messages.show_caption(study.variant.describe_limitation("sampling_inference"))
        elif not scree.view.parallel_analysis:
            action = SuggestedAction("Run parallel analysis", {"scree.parallel_analysis": True})
            messages.show_action(action, help="This is slow on so large a table.")
    tables.show_table(study, Eigenvalues(), height=min(390, 38 + 35 * model.n_components))
    messages.show_caption(
        f"Total variance {tables.format_number(model.total_variance)}. Total variation, the sum of the "
        "squared singular "
        "values, "
        f"{tables.format_number(model.total_variance * model.divisor)}."
    )
    if is_pending:
        with show_progress():
            retention.run_parallel_analysis(study)
        st.rerun()


def warn_of_close_components(n_components: int) -> None:
    if not study.variant.supports("sampling_inference"):
        return
    if warning := retention.describe_close_components(model, n_components):
        st.warning(warning)


def show_loadings() -> None:
    loadings, renderer = controls.ViewControls(LoadingsPlot, study), images.get_renderer(study)
    spec = loadings.view
    with controls.create_row():
        loadings.show("quantity", "n_components", width=160)
        rotation.show_flip_control(study, spec.n_components)
        with st.popover("Options"):
            loadings.show("as_heatmap", "max_features")
            rotation.show_name_controls(study, spec.n_components)
    is_rotated = bool(spec.get_table_spec().get_components(study).rotated_count)
    if renderer and spec.quantity in ("eigenvectors", "loadings") and not is_rotated:
        eigenimages = compute_cached(images.render_eigenimages, study, renderer, range(spec.n_components))
        caption = "Each image is one eigenvector: red pixels rise with its score, and blue ones fall."
        images.show_images("eigenimages", eigenimages, size=110, caption=caption)
    else:
        charts.show_figure(study, spec)
    tables.show_table(study, spec.get_table_spec())


def show_circle() -> None:
    circle = controls.ViewControls(CorrelationCircle, study)
    with controls.create_row():
        circle.show("x", "y", width=112)
        circle.show("max_features", width=150)
    charts.show_figure(study, circle.view)


def show_categories() -> None:
    category_map = controls.ViewControls(CategoryMap, study)
    with controls.create_row():
        category_map.show("x", "y", width=112)
    count = min(max(3, category_map.view.x, category_map.view.y), model.n_components)
    with messages.explain_unavailable():
        charts.show_figure(study, category_map.view)
        for spec in (VariableAssociations(count), CategoryCoordinates(count)):
            st.subheader(spec.title)
            tables.show_table(study, spec, "%.4f")


def show_rotation() -> None:
    study.variant.check_capabilities({"rotation"})
    with messages.explain_unavailable():
        view = rotation.show_rotation_controls(study)
        charts.show_figure(study, view)
        rotation.show_rotation_tables(study, view)
    st.subheader("Sampling adequacy")
    rotation.show_adequacy(study)


def show_labels() -> None:
    with messages.explain_unavailable():
        charts.show_figure(study, controls.get_view(LabelAssociationHeatmap, study))
    if group_tests.get_testable_labels(study):
        show_group_tests()
    for name, reason in group_tests.get_untestable_labels(study).items():
        messages.show_caption(f"{quote_text(name)} is not tested, because it {reason}.")
    for spec in get_supplementary_specs(study):
        st.subheader(spec.title)
        tables.show_table(study, spec, "%.3f", 1000)
    if study.matrix.grouping_labels:
        st.caption(
            "A v-test is a centroid's distance from the mean in standard errors. Beyond ±1.96 it is "
            "significant at 5%, for independent rows and with no correction for the number of cells."
        )
    st.page_link("pages/data.py", label="Make a column a label", icon=":material/table:")


def show_group_tests() -> None:
    st.subheader("Group tests (PERMANOVA)")
    tables.show_table(study, GroupTests(), "%.4f")
    st.caption(
        "R² is the fraction of the variance of all features that a label explains, tested by permuting "
        f"{'whole subjects' if study.matrix.subject else 'the rows'}. Holm's p-value allows for the number "
        "of "
        "labels. An empty p-value means too few rows for any result to be significant."
    )
    for finding in compute_cached(report_confounding, study):
        st.warning(messages.escape_markdown(finding.text))
    details = st.expander("Pairwise comparisons and dispersion", key="group_test_details", on_change="rerun")
    if not details.open:
        return
    with details:
        with messages.explain_unavailable():
            pairwise = controls.ViewControls(PairwiseGroupTests, study)
            pairwise.show("tested_label", width=220)
            tables.show_table(study, pairwise.view, "%.4f")
        st.markdown("**Dispersion**")
        tables.show_table(study, DispersionTests(), "%.4f")
        st.caption(
            "A small p-value means that the groups differ in spread, which PERMANOVA also responds to."
        )
        role_controls.show_subject_control(study)


def show_uncertainty() -> None:
    intervals = controls.ViewControls(LoadingIntervals, study)
    intervals.show("n_components", width=140)
    with messages.explain_unavailable():
        label = f"Run the bootstrap: {bootstrap.MIN_DRAW_COUNT} fits of this table"
        if bootstrap.is_bootstrap_slow(study) and not compute_on_request(
            label, bootstrap.compute_bootstrap_intervals, study, intervals.view.n_components
        ):
            return
        charts.show_figure(study, intervals.view)
        tables.show_table(study, intervals.view.derive(EigenvalueIntervals))
    if not study.components.rotated_count:
        warn_of_close_components(intervals.view.n_components)


controls.show_tabs(
    "components_tab",
    {
        "Variance": show_variance,
        "Loadings": show_loadings,
        **({"Categories": show_categories} if study.variant.supports("categories") else {}),
        "Correlation circle": show_circle,
        "Rotation": show_rotation,
        "Labels": show_labels,
        "Uncertainty": show_uncertainty,
        "Sensitivity": lambda: show_sensitivity(study),
    },
)
