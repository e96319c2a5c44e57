"""Controls that assign roles to columns."""

import fnmatch
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from pca_lens.analysis import Study
from pca_lens.notes import Problem, quote_text
from pca_lens.outputs.parameters import Choice
from pca_lens.outputs.plotting.colouring import format_column
from pca_lens.preprocessing.detection import resolve_preset
from pca_lens.reading import Table
from pca_lens.ui import controls
from pca_lens.ui.session_state import get_session

ROLE_TITLES = {"features": "Feature", "labels": "Label", "row_names": "Row name", "exclude": "Excluded"}


def show_role_controls(table: Table) -> None:
    try:
        _, roles = resolve_preset(table, get_session().options.preprocessing)
    except Problem:  # the page displays it, and offers a reset
        return
    titles = dict.fromkeys(table.names, "Excluded") | dict.fromkeys(roles.features, "Feature")
    titles |= dict.fromkeys(roles.labels, "Label")
    if roles.row_names:
        titles[roles.row_names] = "Row name and label" if roles.row_names in roles.labels else "Row name"
    # A new key clears the selection once it has been applied.
    key = controls.get_widget_key(f"columns-{hash((table.names, roles.features, roles.labels))}")
    button_row = controls.create_row()
    first_values = [", ".join(format_column(table.get_column(name)[:4])) for name in table.names]
    listing = pd.DataFrame({"Column": table.names, "Role": titles.values(), "First values": first_values})
    event = st.dataframe(listing, height=320, hide_index=True, key=f"{key}-table", on_select="rerun")
    with button_row:
        patterns = st.multiselect(
            "Select columns here or in the table",
            table.names[: controls.MAX_OPTION_COUNT],
            key=key,
            accept_new_options=True,
            placeholder="Names, a pattern such as gene*, or a range such as first:last",
        )
        patterns += [table.names[index] for index in event.selection.rows]
        for role, title in ROLE_TITLES.items():
            is_disabled = not patterns or (role == "row_names" and len(patterns) > 1)
            st.button(title, on_click=assign_role, args=(role, table.names, patterns), disabled=is_disabled)
    st.caption(
        "Features are analysed. Labels colour and group the rows, and numeric ones are drawn on the "
        "correlation circle."
    )


def show_subject_control(study: Study) -> None:
    options = {"": "(none)"} | {name: name for name in study.matrix.labels}
    parameter = Choice(
        "Subject id", options, help="Rows with one id are repeated measurements of one subject."
    )
    controls.show_control("subject", parameter, study.matrix.subject or "", width=220)


def assign_role(role: str, column_names: Sequence[str], patterns: Sequence[str]) -> None:
    """Move the columns that match `patterns` to the option `role`, and out of the other roles' options."""
    if not (names := _match_columns(column_names, patterns)):
        return
    options, moved = get_session().options.preprocessing, set(names)
    changes: dict[str, Any] = {
        option: [name for name in getattr(options, option) if name not in moved]
        + (names if option == role else [])
        for option in ("features", "labels", "exclude")
    }
    if role == "row_names" or options.row_names in moved:
        changes["row_names"] = names[0] if role == "row_names" else None
    get_session().update(changes)


def _match_columns(names: Sequence[str], patterns: Sequence[str]) -> list[str]:
    """Return the columns that match exact names, wildcards such as gene*, and ranges such as V3:V90."""
    indices, matches = {name: index for index, name in enumerate(names)}, []
    for pattern in patterns:
        first, _, last = pattern.partition(":")
        if pattern in indices:
            matches.append(pattern)
        elif first in indices and last in indices:
            matches += names[indices[first] : indices[last] + 1]
        elif wildcard_matches := list(
            filter(re.compile(fnmatch.translate(pattern), re.IGNORECASE).match, names)
        ):
            matches += wildcard_matches
        else:
            get_session().messages.append(f"No column matches {quote_text(pattern)}.")
    return list(dict.fromkeys(matches))
