"""The first view: scores, findings, and what was done to the data."""

import streamlit as st

from pca_lens.analysis.findings import get_findings
from pca_lens.export.summary import describe_reading, describe_size
from pca_lens.outputs.figures.category_map import CategoryMap
from pca_lens.outputs.figures.loadings import LoadingsPlot
from pca_lens.outputs.figures.scores import ScorePlot
from pca_lens.outputs.figures.scree import ScreePlot
from pca_lens.outputs.lead import get_lead_outputs
from pca_lens.outputs.spec import DrawingContext, FigureSpec, TableSpec
from pca_lens.reading.bundled import DATASETS
from pca_lens.ui import charts, controls, images, messages, sidebar, tables
from pca_lens.ui.results import compute_cached, get_current_study
from pca_lens.ui.session_state import get_session
from pca_lens.ui.variant_controls import offer_robust_variant
from pca_lens.views import Display

study, dataset = get_current_study(), DATASETS.get(get_session().dataset)


def show_output(spec: FigureSpec | TableSpec) -> None:
    spec = controls.get_view(Display, study).derive(type(spec), **spec.to_dict())
    with messages.explain_unavailable():
        if isinstance(spec, ScorePlot):
            charts.show_scatter_figure(study, spec, DrawingContext(height=430), zoom_key=None)
        elif isinstance(spec, FigureSpec):
            charts.show_figure(study, spec)
        else:
            st.subheader(spec.title)
            tables.show_table(study, spec, "%.3f", height="content" if len(study.features) <= 60 else "auto")


with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title(messages.escape_markdown(dataset.title if dataset else study.source.name), width="content")
    st.markdown(describe_size(study), width="content")
if dataset:
    st.markdown(
        "Principal component analysis (PCA) condenses many columns into the few axes along which the rows "
        "differ most: upload a table to start, or explore this example."
    )
    with st.container(key="main-upload"):
        sidebar.show_table_uploader("main-files")
else:
    with st.container(key="reading", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(messages.escape_markdown(describe_reading(study)), width="content")
        st.page_link("pages/data.py", label="Show the reading", icon=":material/table:")
with st.container(key="questions"):
    messages.show_questions(study.notes)

main_output, *other_outputs = get_lead_outputs(study)
main_column, findings_column = st.columns([5, 3], gap="medium")
with main_column:
    show_output(main_output)
    for spec in other_outputs:
        if isinstance(spec, FigureSpec):
            show_output(spec)
    messages.show_notes(study.notes)
    if dataset:
        messages.show_caption(dataset.about)

scree_column, loadings_column = st.columns([3, 4], gap="medium")
with scree_column:
    charts.show_figure(study, ScreePlot(max_components=10, show_rules=False), height=300)
with loadings_column:
    if study.matrix.pipeline.category_levels:
        charts.show_figure(study, CategoryMap(), height=300)
    elif study.variant.supports("loadings") and (renderer := images.get_renderer(study)):
        st.subheader("Leading eigenimages")
        eigenimages = compute_cached(
            images.render_eigenimages, study, renderer, range(min(4, study.model.n_components))
        )
        caption = "A high score adds to an image's red pixels and subtracts from its blue ones."
        images.show_images("eigenimages", eigenimages, size=112, caption=caption)
    else:
        charts.show_figure(study, LoadingsPlot(n_components=2, max_features=8), height=300)

# The findings come last, since their tests may take a moment and must not delay the charts.
with findings_column, st.container(key="findings", gap="xsmall"):
    st.header("Findings")
    findings = compute_cached(get_findings, study)
    for finding in findings:
        st.page_link(
            f"pages/{finding.page}.py",
            label=messages.escape_markdown(finding.text),
            icon=":material/arrow_forward:",
        )
    offer_robust_variant(study, findings)
    for spec in other_outputs:
        if isinstance(spec, TableSpec):
            show_output(spec)
