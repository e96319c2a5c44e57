"""Controls for typing or uploading rows that have no part in the fit."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from pca_lens.analysis import Study, outliers
from pca_lens.analysis.new_rows import NewRows, build_typed_row, read_new_rows
from pca_lens.notes import Problem, quote_items
from pca_lens.outputs.tables.outliers import Outliers
from pca_lens.reading import Source
from pca_lens.ui import controls, messages
from pca_lens.ui.memory import MEMORY, RESULT_SIZE_FACTOR
from pca_lens.ui.results import compute_cached
from pca_lens.ui.session_state import get_session
from pca_lens.ui.tables import show_frame
from pca_lens.ui.uploader import show_uploader
from pca_lens.ui.workspace import call_cached

_MAX_TYPED_COLUMN_COUNT = 30


def get_new_rows(study: Study) -> NewRows | None:
    """Return the typed or uploaded rows, or None if there are none or they are invalid for `study`."""
    try:
        return _load_new_rows(study)
    except Problem:  # show_new_row_controls displays it
        return None


def show_new_row_controls(study: Study) -> None:
    session = get_session()
    if not study.matrix.raw.labels and len(study.matrix.pipeline.required_columns) <= _MAX_TYPED_COLUMN_COUNT:
        _show_typing_form(study)

    def store_upload(files: list[tuple[str, bytes]]) -> None:
        source = MEMORY.reserve_files(Source(tuple(files)), RESULT_SIZE_FACTOR)
        # An invalid file raises a Problem here, and so leaves the earlier rows in place.
        call_cached(session.private_cache, nullcontext, read_new_rows, study, source)
        session.new_rows_source = source

    show_uploader("A file of new rows, with the same column names", "new-rows", store_upload)
    try:
        rows = _load_new_rows(study)
        for rejection in rows.rejections if rows else ():
            st.warning(messages.escape_markdown(rejection))
    except Problem as problem:
        st.error(messages.escape_markdown(str(problem)))
    if session.new_rows_source or controls.get_display().typed:
        st.button("Remove the new rows", on_click=_set_typed_row, args=((),))


def show_new_row_table(
    study: Study,
    rows: NewRows,
    columns: Mapping[str, Any],
    n_components: int | None = None,
    level: float = 0.95,
) -> bool:
    """Show `columns` and the outlier statistics of `rows`, warn of outliers, and return whether any is."""
    table = pd.DataFrame({"New row": rows.names, **columns})
    if not study.variant.supports("outlier_test"):
        show_frame(table, "%.4f")
        messages.show_caption(study.variant.describe_limitation("outlier_test"))
        return False
    statistics = outliers.compute_new_row_statistics(study, rows.raw, rows.values, n_components, level)
    names = [rows.names[index] for index in np.flatnonzero(statistics["is_outlier"])]
    if names:
        text = (
            f"Unlike the fitted rows: {quote_items(names)}. Check the values and their units; a score or a "
            "prediction means little this far out."
        )
        st.warning(messages.escape_markdown(text))
    show_frame(table.assign(**statistics).rename(columns=Outliers.column_titles), "%.4f")
    return bool(names)


def _load_new_rows(study: Study) -> NewRows | None:
    if source := get_session().new_rows_source:
        return compute_cached(read_new_rows, study, source, is_private=True)
    values = _get_typed_values(study)
    return compute_cached(build_typed_row, study, values) if values else None


def _get_typed_values(study: Study) -> tuple[float, ...]:
    values = controls.get_display().typed
    return values if len(values) == len(study.matrix.pipeline.required_columns) else ()


def _set_typed_row(values: tuple[float, ...]) -> None:
    get_session().new_rows_source = None
    get_session().update({"typed": values})


def _show_typing_form(study: Study) -> None:
    raw, names = study.matrix.raw, study.matrix.pipeline.required_columns
    medians = pd.DataFrame(raw.values[:: study.n_rows // 1000 + 1], columns=raw.columns)[list(names)].median()
    values = _get_typed_values(study) or [float(f"{median:.4g}") for median in np.nan_to_num(medians)]
    keys = [controls.get_widget_key(f"typed-{name}") for name in names]
    with st.form("typed-row", border=False), controls.create_row():
        for name, key, value in zip(names, keys, values, strict=True):
            st.number_input(messages.escape_markdown(name), value=value, format="%g", key=key, width=170)
        st.form_submit_button(
            "Project this row",
            on_click=lambda: _set_typed_row(tuple(st.session_state[key] for key in keys)),
            type="primary",
        )
