"""Controls that override how the file is read. They work without a table, so that a failure can be fixed."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from pca_lens.notes import Problem
from pca_lens.outputs.parameters import Flag, Number
from pca_lens.reading import SheetProblem
from pca_lens.reading.options import Decimal, Separator
from pca_lens.reading.table import Dialect
from pca_lens.specs import get_literal_values
from pca_lens.ui import controls
from pca_lens.ui.session_state import get_session

_ENCODINGS = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "gbk", "big5", "shift_jis"]


def show_reading_controls(dialect: Dialect | None, problem: Problem | None = None) -> None:
    """Show each detected value in its control. If reading raised `problem`, `dialect` is None."""
    options = get_session().options.reading
    listing = problem if isinstance(problem, SheetProblem) else dialect

    def get_value(name: str, fallback: object = None) -> Any:
        candidates = (getattr(options, name), getattr(dialect, name, None), fallback)
        return next((value for value in candidates if value is not None), None)

    def show_selectbox(
        label: str, name: str, suggestions: Sequence[str], fallback: str | None = None, **widget: Any
    ) -> None:
        value = get_value(name, fallback)
        widget.setdefault("width", 150)
        entries = list(dict.fromkeys([*suggestions, *filter(None, [value])]))
        index = entries.index(value) if value else None
        st.selectbox(
            label,
            entries,
            index,
            placeholder="Automatic",
            **controls.bind_widget(name, value),
            **widget,
        )

    with controls.create_row():
        if listing and (len(listing.sheets) > 1 or (problem and options.sheet)):
            show_selectbox("Sheet or object", "sheet", listing.sheets, listing.sheet, width=220)
        if not dialect or dialect.encoding is not None:
            show_selectbox("Encoding", "encoding", _ENCODINGS, accept_new_options=True)
            show_selectbox("Separator", "separator", get_literal_values(Separator))
        if not dialect or dialect.header_rows is not None:
            show_selectbox("Decimal mark", "decimal", get_literal_values(Decimal))
            for label, name, fallback in (("Skip rows", "skip_rows", 0), ("Header rows", "header_rows", 1)):
                value = get_value(name, fallback)
                controls.show_control(name, Number(label, 0, max(399, value)), value, width=140)
        transpose = Flag("Transpose", help="Turn this on when the samples are in the columns.")
        controls.show_control(
            "transpose", transpose, dialect.transposed if dialect else bool(options.transpose)
        )
        # A note's button turns these off, and the note goes with them.
        if options.pivot is not None:
            st.button("Detect long format again", on_click=get_session().update, args=({"pivot": None},))
        if not options.answer_scales:
            controls.show_control("answer_scales", Flag("Read answers as a scale"), False)
