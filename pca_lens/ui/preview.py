"""The first rows of the table as they were read: columns coloured by role, and unused rows struck through."""

from typing import Any

import numpy as np

from pca_lens.analysis import Study
from pca_lens.notes import Problem, truncate_text
from pca_lens.preprocessing.detection import resolve_preset
from pca_lens.preprocessing.roles import Roles
from pca_lens.reading import Categories, Table, format_number
from pca_lens.ui.components import mount_component
from pca_lens.ui.role_controls import ROLE_TITLES, assign_role
from pca_lens.ui.session_state import get_session

MAX_ROW_COUNT, MAX_COLUMN_COUNT = 30, 60
_MAX_SKIPPED_ROW_COUNT = 6  # at one position


def show_role_preview(table: Table, study: Study | None) -> None:
    """Show the preview. A click on a header gives that column its next role."""
    try:
        roles = study.matrix.roles if study else resolve_preset(table, get_session().options.preprocessing)[1]
    except Problem:  # the page displays it, and offers a reset
        return
    preview = build_preview(table, roles, study)

    def change_role(event: dict[str, Any]) -> None:
        if column := next((each for each in preview["columns"] if each["name"] == event.get("name")), None):
            assign_role(column["nextRole"], table.names, [column["name"]])

    mount_component("preview", "preview", preview, pick=change_role)


def build_preview(table: Table, roles: Roles, study: Study | None) -> dict[str, Any]:
    """Return the `columns` and `rows` that web/preview.js draws. A wide table shows its last columns too."""
    names = table.names
    if len(names) > MAX_COLUMN_COUNT:
        names = (*names[: MAX_COLUMN_COUNT - 10], *names[-10:])
    row_count = min(table.n_rows, MAX_ROW_COUNT)
    column_roles = dict.fromkeys(roles.labels, "labels") | dict.fromkeys(roles.features, "features")
    column_roles[roles.row_names or ""] = "row_names"
    required = set(study.matrix.pipeline.required_columns if study else roles.features)
    columns = []
    for name in names:
        role = column_roles.get(name, "exclude")
        cycle = (
            ["features", "labels", "exclude"]
            if name in table.numeric_indices
            else ["row_names", "labels", "exclude"]
        )
        next_role = cycle[(cycle.index(role) + 1) % len(cycle)] if role in cycle else "labels"
        is_dropped = role == "features" and name not in required
        columns.append(
            {
                "name": name,
                "title": truncate_text(name, 24),
                "role": "exclude" if is_dropped else role,
                "roleTitle": "Feature, not used" if is_dropped else ROLE_TITLES[role],
                "nextRole": next_role,
                "nextRoleTitle": ROLE_TITLES[next_role],
            }
        )

    cells = list(zip(*(_format_cells(table, name, row_count) for name in names), strict=True))
    skipped: dict[int, list[str]] = {}
    for row in table.skipped_rows:
        skipped.setdefault(min(row.index or 0, table.n_rows), []).append(truncate_text(row.text, 150))
    rows: list[dict[str, Any]] = []
    for index in range(row_count):
        rows += [
            {"text": text, "isSkipped": True} for text in skipped.pop(index, [])[:_MAX_SKIPPED_ROW_COUNT]
        ]
        is_unused = study is not None and study.matrix.find_row(index + 1) is None
        rows.append({"number": index + 1, "cells": cells[index], "isSkipped": is_unused})
    if row_count < table.n_rows:
        rows.append({"text": f"… {table.n_rows - row_count:,} more", "isSkipped": False})
    trailing = [text for _, texts in sorted(skipped.items()) for text in texts]
    rows += [{"text": text, "isSkipped": True} for text in trailing[-_MAX_SKIPPED_ROW_COUNT:]]
    return {"columns": columns, "rows": rows}


def _format_cells(table: Table, name: str, row_count: int) -> list[str]:
    column = table.get_column(name)[:row_count]
    if isinstance(column, Categories):
        return [truncate_text(text, 32) for text in column.to_strings()]
    return [
        "" if np.isnan(value) else format_number(value) if value.is_integer() else f"{value:.7g}"
        for value in column
    ]
