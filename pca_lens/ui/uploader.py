"""A file uploader that hands its files over and then empties itself."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pca_lens.notes import Problem, quote_text
from pca_lens.ui.session_state import get_session
from pca_lens.ui.streamlit_internals import take_uploaded_files


def show_uploader(
    label: str, name: str, on_upload: Callable[[list[tuple[str, bytes]]], None], **widget: Any
) -> None:
    """`name` identifies the widget. `on_upload` receives one or more (file name, content) pairs.

    If it raises a Problem, the page displays that.
    """
    counter_key = f"{name}-upload-count"
    count = st.session_state.get(counter_key, 0)
    key = f"{name}-{count}"  # a new key empties the widget

    def handle_change() -> None:
        value = st.session_state.get(key)
        if files := take_uploaded_files(value if isinstance(value, list) else [value]):
            try:
                on_upload(files)
            except Problem as problem:
                get_session().messages.append(f"{quote_text(files[0][0])} was not opened. {problem}")
        if value:
            st.session_state[counter_key] = count + 1

    st.file_uploader(label, key=key, on_change=handle_change, **widget)
