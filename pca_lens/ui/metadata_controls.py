"""The upload of a second table that describes the rows."""

import streamlit as st

from pca_lens.reading import Source
from pca_lens.ui import messages
from pca_lens.ui.session_state import get_session
from pca_lens.ui.uploader import show_uploader


def show_metadata_controls() -> None:
    session = get_session()

    def join_upload(files: list[tuple[str, bytes]]) -> None:
        session.replace_metadata(Source(tuple(files)))
        table = session.workspace.get_table(session.options)
        groupings = (
            name
            for name in table.joined_columns
            if 1 < len(table.get_categories(name).present_levels) < table.n_rows
        )
        session.amend_last_change({"colour": next(groupings, None)})

    show_uploader(
        "A table with one line for each row: its name, and labels such as treatment or batch",
        "metadata",
        join_upload,
    )
    if session.workspace.source.metadata:
        st.button("Remove the metadata", on_click=session.replace_metadata, args=(None,))
    messages.show_caption(
        "Names are matched in any order and letter case. The notes below list those that do not match."
    )
