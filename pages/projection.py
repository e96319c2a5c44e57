"""The rows on any two or three components, with selection and new rows."""

import numpy as np
import streamlit as st

from pca_core.arrays import Array
from pca_lens.notes import Problem, SuggestedAction, format_count
from pca_lens.outputs.figures.scores import ScorePlot
from pca_lens.outputs.spec import DrawingContext
from pca_lens.outputs.tables.discriminating_features import DiscriminatingFeatures
from pca_lens.outputs.tables.scores import RowQuality, Scores
from pca_lens.preprocessing.filters import NAMED_GROUP_LABEL
from pca_lens.preprocessing.row_ranges import format_row_ranges
from pca_lens.ui import charts, controls, images, messages, new_rows, row_controls, tables
from pca_lens.ui.results import get_current_study
from pca_lens.ui.session_state import get_session

MAX_SELECTED_ROW_COUNT, MAX_LISTED_ROW_COUNT = 1000, 10_000  # in a table on the page

study, session = get_current_study(), get_session()
plot, renderer = controls.ViewControls(ScorePlot, study), images.get_renderer(study)
spec, component_count = plot.view, study.model.n_components


def show_axis_control(axis: str) -> None:
    number, flipped = getattr(spec, axis), {*study.options.fitting.flip}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        plot.show(axis)
        st.button(
            "Flip",
            f"flip-{axis}",
            help=f"Reverse the sign of {study.components.get_default_name(number - 1)}. Signs are arbitrary, "
            "and differ between programs.",
            on_click=session.update,
            args=({"flip": sorted(flipped ^ {number})},),
            type="primary" if number in flipped else "secondary",
        )


def show_plot_controls() -> None:
    free_axis = min({1, 2, 3} - {spec.x, spec.y}, key=lambda number: number != 3)
    is_3d, is_biplot = bool(spec.z), bool(spec.arrows)
    for axis in "xyz"[: len(spec.component_indices)]:
        show_axis_control(axis)
    plot.show("outline")
    with controls.create_row():
        binding = controls.bind_widget("biplot", is_biplot, lambda is_on: {"scores.arrows": 8 * is_on})
        st.toggle("Biplot", is_biplot, **binding)
        binding = controls.bind_widget("3d", is_3d, lambda is_on: {"scores.z": free_axis if is_on else None})
        st.toggle("3D", is_3d, disabled=component_count < 3, **binding)
    with st.popover("Options"):
        plot.show("marker", "text", "arrows", "level", "free_axes")


def get_selection() -> Array:
    """Return the selected rows of the study. They are stored by identity, so they outlast a refit."""
    reading, table_indices = session.page_state.get("selection", (None, ()))
    if reading != study.options.reading:
        return np.array([], dtype=int)
    return np.flatnonzero(np.isin(study.matrix.row_indices, table_indices))


def store_selection(rows: Array) -> None:
    session.page_state["selection"] = study.options.reading, study.matrix.row_indices[rows]
    st.session_state.typed_selection = ""


def store_typed_selection() -> None:
    try:
        mask = study.matrix.row_names.find_rows(st.session_state.typed_selection, allows_partial=True)
        session.page_state["selection"] = study.options.reading, np.flatnonzero(mask)
    except Problem as problem:
        session.messages.append(str(problem))


def format_rows(rows: Array | slice) -> str:
    return format_row_ranges(study.matrix.row_indices[rows])


def name_group(rows: Array) -> None:
    group = (st.session_state.group_name.strip() or "selected", format_rows(rows))
    session.update({"groups": (*study.options.preprocessing.groups, group), "colour": NAMED_GROUP_LABEL})


def show_selection() -> None:
    rows, has_names = get_selection(), bool(study.matrix.roles.row_names)
    with controls.create_row():
        label = f"Lasso rows in the chart, or type their {'names or numbers' if has_names else 'numbers'}"
        placeholder = (
            f"1-50, {study.matrix.get_row_names([0])[0]}, or part of a name" if has_names else "1-50, 61"
        )
        st.text_input(
            label, key="typed_selection", placeholder=placeholder, on_change=store_typed_selection, width=380
        )
        if study.options.preprocessing.groups:
            messages.show_action(SuggestedAction("Remove the named groups", {"groups": None}))
        if not len(rows):
            return
        st.text_input("Name", key="group_name", placeholder="selected", width=150)
        st.button("Name as a group", on_click=name_group, args=(rows,))
        row_controls.show_exclude_button(study, rows)
        st.button("Clear the selection", on_click=store_selection, args=(rows[:0],), type="tertiary")
    st.subheader(f"{format_count(len(rows), 'row')} selected")
    if renderer:
        images.show_images("selected", images.render_rows(study, renderer, rows[:24].tolist()), size=64)
    scores_column, features_column = st.columns(2)
    with scores_column:
        scores = Scores(
            rows=format_rows(rows[:MAX_SELECTED_ROW_COUNT]),
            include_labels=True,
            n_components=min(component_count, 3),
        )
        tables.show_table(study, scores, "%.4f", height=300)
        is_truncated = len(rows) > MAX_SELECTED_ROW_COUNT
        st.caption(
            f"The first {MAX_SELECTED_ROW_COUNT:,} selected rows." if is_truncated else "The selected rows."
        )
    with features_column:
        tables.show_table(study, DiscriminatingFeatures(format_rows(rows)), "%.3f", 100, height=300)
        st.caption("Each feature's mean in these rows and in the others, largest difference first.")


def show_new_rows() -> None:
    new_rows.show_new_row_controls(study)
    if rows := new_rows.get_new_rows(study):
        count = min(component_count, max(4, spec.x, spec.y, spec.z))
        scores = study.components.transform(rows.values, count)
        new_rows.show_new_row_table(
            study, rows, dict(zip(study.components.get_names(count), scores.T, strict=True))
        )


def show_scores() -> None:
    scores = Scores(
        rows=format_rows(slice(MAX_LISTED_ROW_COUNT)),
        include_labels=True,
        n_components=max(spec.x, spec.y, spec.z),
    )
    tables.show_table(study, scores)
    if study.n_rows <= MAX_LISTED_ROW_COUNT:
        st.subheader("cos² and contributions of the rows")
        tables.show_table(study, scores.derive(RowQuality), "%.4f")
    else:
        st.caption(
            f"The first {MAX_LISTED_ROW_COUNT:,} rows. The Export page has all, with their cos² and "
            "contributions."
        )


chart_column, controls_column = st.columns([3, 1], gap="medium")
with controls_column:
    show_plot_controls()
with chart_column:
    charts.show_scatter_figure(
        study,
        spec,
        DrawingContext(
            height=440 if spec.z else 560,
            new_rows=new_rows.get_new_rows(study),
            thumbnails=renderer,
            selection=format_rows(get_selection()),
        ),
        zoom_key=(spec.x, spec.y, spec.z, spec.free_axes),
        coordinates=[study.get_component_scores(index) for index in spec.component_indices],
        on_select=store_selection,
        on_click=lambda row: store_selection(np.array([row])),
    )
controls.show_tabs(
    "projection_tab", {"Selection": show_selection, "New rows": show_new_rows, "Scores": show_scores}
)
