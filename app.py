"""PCA Lens: the navigation and the shared sidebar. Start it with `streamlit run app.py` or `pca-lens`."""

from pathlib import Path

import streamlit as st

from pca_lens.ui import page_frame, server
from pca_lens.ui.sidebar import show_sidebar
from pca_lens.ui.teaching_tools import show_teaching_tools
from pca_lens.views import PAGES


def main() -> None:
    st.set_page_config(page_title="PCA Lens", page_icon=page_frame.ICON, layout="wide")
    directory = Path(__file__).parent / "pages"
    pages = [
        st.Page(directory / f"{name}.py", url_path=name, title=name.capitalize(), default=name == PAGES[0])
        for name in PAGES
    ]
    page = st.navigation(pages, position="top")
    with page_frame.render_page_frame(page.title.lower()):
        show_sidebar()
        show_teaching_tools()
        page.run()


# Given a callable, Streamlit does not mistake pages/ for its older kind of multipage app.
app = st.App(
    main,
    routes=server.ROUTES,
    lifespan=server.manage_lifespan,
    on_script_error=page_frame.show_internal_error,
)
