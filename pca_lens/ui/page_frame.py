"""What surrounds every page: style, progress, messages, the lesson bar, the URL, and errors."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from pca_lens.analysis.variant import UnsupportedViewError
from pca_lens.notes import Problem, explain_memory_errors
from pca_lens.paths import PACKAGE_DIRECTORY
from pca_lens.project import Project
from pca_lens.ui import browser_state, lessons, messages, opening, presentation
from pca_lens.ui.results import progress_placeholder
from pca_lens.ui.session_state import Session, get_session
from pca_lens.views import PAGES

_WEB_DIRECTORY = PACKAGE_DIRECTORY / "ui" / "web"
ICON, _LOGO = ((_WEB_DIRECTORY / f"{name}.svg").read_text(encoding="utf-8") for name in ("icon", "logo"))
_STYLE_SHEETS = [
    (_WEB_DIRECTORY / f"{name}.css").read_text(encoding="utf-8") for name in ("style", "teaching")
]
_STYLE = f"<style>{''.join(_STYLE_SHEETS)}</style>"


@contextmanager
def render_page_frame(page: str) -> Iterator[None]:
    session = get_session()
    if not session.page:
        browser_state.start_session(session, page)
    if page != session.page:
        session.previous_page, session.page, session.page_state = session.page, page, {}
    st.html(_STYLE)
    st.logo(_LOGO, icon_image=ICON, size="large")
    # These come first in every run, so that later elements keep their positions and are not remounted.
    progress_placeholder.set(st.container(key="progress").empty())
    browser_container, header = st.container(key="address"), st.container(key="top")
    opening.open_pending_upload(session)
    opening.apply_pending_settings(session)
    if not session.is_awaiting_browser:  # before the URL is updated, which belongs to the page that is left
        _switch_to_requested_page(session)
    with browser_container:
        browser_state.synchronise_browser(session, page)
        presentation.mount_keys()
    if session.is_awaiting_browser:
        header.caption("Reopening your table…")
        st.stop()
    with header:
        opening.show_failed_upload(session)
        with messages.explain_unavailable():
            lessons.show_lesson_bar()
    try:
        with explain_memory_errors():
            yield
    except UnsupportedViewError as error:
        messages.show_problem(error, is_error=False)
    except Problem as problem:
        show_fatal_problem(problem)
    while session.confirmations:
        header.success(messages.escape_markdown(session.confirmations.pop(0)))
    while session.messages:
        header.warning(messages.escape_markdown(session.messages.pop(0)))


def _switch_to_requested_page(session: Session) -> None:
    page, session.requested_page = session.requested_page, ""
    if page in PAGES and page != session.page:
        st.switch_page(f"pages/{page}.py")


def show_fatal_problem(problem: Problem) -> None:
    """Explain why there is no fit, with the ways to recover."""
    session = get_session()
    messages.show_problem(problem)
    if session.is_upload_missing:
        return
    with st.container(horizontal=True):
        if session.page != "data":
            st.page_link("pages/data.py", label="Check how the file is read", icon=":material/table:")
        if session.project != Project():
            st.button("Reset my settings", on_click=session.reset)


def show_internal_error(_: Exception) -> bool:
    """Replace the traceback, which goes to the server's log."""
    st.error("This view could not be made, through a fault in PCA Lens. Your table is still here.")
    st.button("Reset my settings", "reset-after-error", on_click=get_session().reset)
    return True
