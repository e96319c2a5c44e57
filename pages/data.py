"""The table as it was read, and every option that applies to it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pca_lens.analysis import Study
from pca_lens.export.summary import describe_reading
from pca_lens.notes import Problem, format_count
from pca_lens.outputs.frames import convert_table
from pca_lens.reading import Table
from pca_lens.reading.bundled import DATASETS
from pca_lens.ui import controls, messages, page_frame, tables
from pca_lens.ui.metadata_controls import show_metadata_controls
from pca_lens.ui.missing_value_controls import show_missing_value_controls
from pca_lens.ui.preview import show_role_preview
from pca_lens.ui.reading_controls import show_reading_controls
from pca_lens.ui.results import compute_cached, get_current_study, get_current_table
from pca_lens.ui.role_controls import show_role_controls
from pca_lens.ui.row_controls import show_row_filters
from pca_lens.ui.session_state import get_session
from pca_lens.ui.step_controls import show_step_controls

MAX_PREVIEW_CELL_COUNT, MAX_PREVIEW_ROW_COUNT, MAX_PREVIEW_COLUMN_COUNT = 100_000, 2000, 100


def show_preview(table: Table | None, study: Study | None, problem: Problem | None) -> None:
    show_reading_controls(table.dialect if table else None, problem)
    if table is None:
        return
    if study:
        messages.show_message(describe_reading(study))
    show_role_preview(table, study)
    size = f"{format_count(table.n_rows, 'row')} and {format_count(len(table.names), 'column')}"
    messages.show_caption(
        f"Read as {table.dialect.kind}: {size}. Click a header to change its role. Struck rows are "
        "not analysed."
    )
    column_count = min(len(table.names), MAX_PREVIEW_COLUMN_COUNT)
    frame = convert_table(
        table, slice(min(MAX_PREVIEW_ROW_COUNT, MAX_PREVIEW_CELL_COUNT // column_count)), column_count
    )
    is_complete = frame.shape == (table.n_rows, len(table.names))
    extent = "the table" if is_complete else f"the first {len(frame):,} rows and {column_count} columns"
    with st.expander(f"Sort and search {extent}"):
        tables.show_frame(frame if "Row" in frame else frame.reset_index(names="Row"), "%.10g", height=340)


def show_summary(study: Study) -> None:
    histogram_column = st.column_config.BarChartColumn(color="blue", y_min=0)
    tables.show_frame(
        compute_cached(tables.build_summary_table, study), column_config={"Histogram": histogram_column}
    )
    limit = tables.MAX_SUMMARY_ROW_COUNT
    messages.show_caption(
        f"The {f'first {limit:,} features' if len(study.features) > limit else 'features'} of the "
        f"{study.n_rows:,} rows in use, before centring and scaling. Variances divide by n − 1."
    )


table = study = reading_problem = None
with st.container(key="data-problems"):
    try:
        study = get_current_study()
        messages.show_questions(study.notes)
    except Problem as problem:
        page_frame.show_fatal_problem(problem)
try:
    table = study.matrix.table if study else get_current_table()
except Problem as problem:  # it is displayed above
    reading_problem = problem

tabs: dict[str, Callable[[], None]] = {"Table": partial(show_preview, table, study, reading_problem)}
if table:
    tabs["Columns"] = partial(show_role_controls, table)
    tabs["Rows"] = partial(show_row_filters, table)
    if get_session().dataset not in DATASETS or not study or study.matrix.roles.row_names:
        tabs["Metadata"] = show_metadata_controls  # an example without row names has nothing to join on
    tabs["Missing values"] = partial(show_missing_value_controls, study)
    tabs["Steps"] = partial(show_step_controls, study, table)
if study:
    tabs["Summary"] = partial(show_summary, study)
controls.show_tabs("data_tab", tabs)
messages.show_notes(study.notes if study else table.notes if table else ())
