"""The server's side of presentation mode, which is the QR code. web/presentation.js has the keys."""

from urllib.parse import urlsplit

import streamlit as st
lazy import segno

from pca_lens.paths import LOOPBACK_ADDRESSES
from pca_lens.ui import datasets, query_params
from pca_lens.ui.components import mount_component
from pca_lens.ui.session_state import COMMAND_FILE, get_session


def mount_keys() -> None:
    page_state = get_session().page_state
    mount_component("presentation", "presentation", None, qr=lambda _: page_state.update(shows_qr_code=True))
    if page_state.pop("shows_qr_code", False):
        show_qr_code()


@st.dialog("Open this view", width="medium")
def show_qr_code() -> None:
    session = get_session()
    if not datasets.is_shared(session.dataset):
        noun = (
            "A link holds no settings for this file"
            if session.dataset == COMMAND_FILE
            else "An upload has no link"
        )
        st.info(f"{noun}. Put the file in a directory, and start `pca-lens --course DIR`.")
        return
    url = query_params.build_url(session.page, query_params.encode_query(session, session.page))
    try:
        code = segno.make_qr(url)
        with st.container(key="qr-code", horizontal_alignment="center"):
            st.image(code.png_data_uri(scale=8), width="stretch")
    except segno.DataOverflowError:
        st.info("This link is too long for a QR code.")
    st.code(url, language=None)
    if urlsplit(url).hostname in LOOPBACK_ADDRESSES:
        st.caption("This address works only on this computer. To serve others, start with `--host 0.0.0.0`.")
