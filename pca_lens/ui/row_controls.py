"""Controls that filter and exclude rows."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from pca_core.arrays import Array
from pca_lens.analysis import Study
from pca_lens.notes import Problem
from pca_lens.outputs.parameters import MultiChoice
from pca_lens.preprocessing.filters import UNBOUNDED
from pca_lens.preprocessing.roles import assign_roles
from pca_lens.preprocessing.row_names import RowNames, quote_row_name
from pca_lens.reading import Table
from pca_lens.ui import controls
from pca_lens.ui.session_state import get_session

_MAX_EDITABLE_LENGTH = 2000  # characters of row numbers; a lasso can exclude far more
_MAX_LISTED_NAME_COUNT = 5000  # further names are typed


def show_row_filters(table: Table) -> None:
    options = get_session().options.preprocessing
    with controls.create_row():
        controls.show_text_input("Keep rows by number", "rows", options.rows, placeholder="1-50, 61")
        if len(options.leave_out) < _MAX_EDITABLE_LENGTH:
            controls.show_text_input(
                "Exclude rows by number", "leave_out", options.leave_out, placeholder="4, 17"
            )
    with suppress(Problem):  # the page displays it
        if column := assign_roles(table, options).row_names:
            _show_name_exclusion(RowNames(table, column), options.leave_out)
    with controls.create_row():
        if name := _select_column(
            "Keep rows by label", [*table.text_columns, *table.numeric_indices], options.keep
        ):
            show_group_filter(table, name, "Groups to keep")
    with controls.create_row():
        if name := _select_column("Keep rows by range", list(table.numeric_indices), options.ranges):
            _show_range_filter(table, name)


def show_group_filter(table: Table, name: str, label: str, **widget: Any) -> None:
    """Keep only some levels of the column `name`. With none selected, all are kept."""
    filters, levels = (
        dict(get_session().options.preprocessing.keep),
        table.get_categories(name).present_levels,
    )

    def convert_input(selected: tuple[str, ...]) -> Mapping[str, Any]:
        return {"keep": [(column, kept) for column, kept in (filters | {name: selected}).items() if kept]}

    value = [level for level in filters.get(name, ()) if level in levels]
    controls.show_multiselect(
        f"keep-{name}", MultiChoice(label, levels), value, convert_input, placeholder="All", **widget
    )


def show_exclude_button(study: Study, rows: Array) -> None:
    """Offer to exclude the study's `rows` from the fit."""
    previous = study.options.preprocessing.leave_out

    def exclude_rows() -> None:
        is_excluded = study.matrix.row_names.find_rows(previous)
        is_excluded[study.matrix.row_indices[rows]] = True
        get_session().update({"leave_out": study.matrix.row_names.format_rows(is_excluded, previous)})

    st.button(
        "Exclude and refit",
        # A click that was sent before the refit must not reach the button of the rows after it.
        f"exclude-{study.serial_number}-{hash(rows.tobytes())}",
        on_click=exclude_rows,
        icon=":material/block:",
        disabled=study.n_rows - len(rows) < 3,
    )


def _show_name_exclusion(row_names: RowNames, leave_out: str) -> None:
    """List the excluded rows by name. The option keeps their numbers, which also tell namesakes apart."""
    is_excluded, row_count = row_names.find_rows(leave_out), row_names.table.n_rows
    if np.count_nonzero(is_excluded) > controls.MAX_OPTION_COUNT:
        return
    indices = np.flatnonzero(is_excluded)
    names = row_names.get_names(indices)
    listed_names = row_names.get_names(np.arange(min(row_count, _MAX_LISTED_NAME_COUNT)))

    def convert_input(selected: list[str]) -> Mapping[str, Any]:
        is_excluded[indices] = np.isin(names, selected)
        terms = [leave_out]
        for term in map(quote_row_name, set(selected) - set(names)):
            try:
                is_excluded[row_names.find_rows(term)] = True
                terms.append(term)
            except Problem as problem:
                get_session().messages.append(str(problem))
        return {"leave_out": row_names.format_rows(is_excluded, ", ".join(terms))}

    value = list(dict.fromkeys(names))
    st.multiselect(
        "Exclude rows by name",
        list(dict.fromkeys([*listed_names, *value])),
        value,
        accept_new_options=True,
        placeholder="A name, or a pattern such as blank*",
        **controls.bind_widget("excluded-names", value, convert_input),
    )


def _select_column(label: str, names: list[str], filters: Sequence[tuple[Any, ...]]) -> str | None:
    """Select one of `names`, starting from the first that one of `filters` applies to."""
    current = next((name for name, *_ in filters if name in names), None)
    entries = list(dict.fromkeys([*names[: controls.MAX_OPTION_COUNT], *filter(None, [current])]))
    name = st.selectbox(
        label,
        entries,
        entries.index(current) if current else None,
        key=controls.get_widget_key(label),
        placeholder="Choose a column",
        accept_new_options=len(entries) < len(names),
        width=260,
    )
    return name if name in names else None


def _show_range_filter(table: Table, name: str) -> None:
    values = table.numbers[:, table.numeric_indices[name]]
    full_range = [float(np.nan_to_num(ufunc.reduce(values))) for ufunc in (np.fmin, np.fmax)]
    ranges = {column: bounds for column, *bounds in get_session().options.preprocessing.ranges}
    # An end that the user has not set is open, so that the filter means the same in a later file.
    open_range = [-UNBOUNDED, UNBOUNDED]
    bounds = ranges.get(name, open_range)

    def convert_input(side: int, value: float | None) -> Mapping[str, Any]:
        changed = list(bounds)
        changed[side] = open_range[side] if value is None else value
        filters = (ranges | {name: changed}).items()
        return {"ranges": [(column, *pair) for column, pair in filters if pair != open_range]}

    for side, label in enumerate(("From", "To")):
        value = None if bounds[side] == open_range[side] else bounds[side]
        binding = controls.bind_widget(f"{label}-{name}", value, partial(convert_input, side))
        # The default None keeps the widget clearable, and its state supplies the value.
        st.session_state.setdefault(binding["key"], value)
        placeholder = f"{full_range[side]:g}"
        st.number_input(label, value=None, format="%g", placeholder=placeholder, width=170, **binding)
