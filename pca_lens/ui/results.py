"""How a page obtains results: cached, with visible progress, and cancelled when the user moves on."""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pca_lens import progress
from pca_lens.analysis import Study
from pca_lens.notes import explain_memory_errors
from pca_lens.reading import Table
from pca_lens.ui.session_state import get_session
from pca_lens.ui.workspace import call_cached

progress_placeholder: ContextVar[DeltaGenerator] = ContextVar("progress_placeholder")
_FIRST_UPDATE_SECONDS, _UPDATE_INTERVAL_SECONDS = 0.45, 0.15


def get_current_table() -> Table:
    session = get_session()
    return session.workspace.get_table(session.options, show_progress)


def get_current_study() -> Study:
    """Return the session's one fit, or raise a Problem if its table or options do not allow one."""
    session = get_session()
    return session.workspace.get_study(session.options, show_progress)


def compute_cached[T](
    function: Callable[..., T], study: Study, *arguments: Hashable, is_private: bool = False
) -> T:
    """Return `function(study, *arguments)`, computed once. A private result stays out of shared caches."""
    return call_cached(
        get_session().private_cache if is_private else study.cache, show_progress, function, study, *arguments
    )


def compute_on_request[T](
    label: str, function: Callable[..., T], study: Study, *arguments: Hashable
) -> T | None:
    """Like `compute_cached`, but return None until the button `label` has started the work.

    Any later click ends the page's run, and with it the work.
    """
    placeholder = st.empty()
    if (function, study, *arguments) not in study.cache:
        if not placeholder.button(label, type="primary"):
            return None
        placeholder.button("Cancel")
    try:
        return compute_cached(function, study, *arguments)
    finally:
        placeholder.empty()


@contextmanager
def show_progress() -> Iterator[None]:
    """Show a spinner after half a second, or a bar for work that reports its progress."""
    placeholder, has_bar = progress_placeholder.get(), False
    next_update = time.monotonic() + _FIRST_UPDATE_SECONDS

    def update_bar(task: str, fraction: float) -> None:
        nonlocal has_bar, next_update
        if time.monotonic() > next_update:
            has_bar, next_update = True, time.monotonic() + _UPDATE_INTERVAL_SECONDS
            # Streamlit cancels an outdated run here, at its next message to the browser.
            placeholder.progress(min(max(fraction, 0.0), 1.0), f"{task}…")

    token = progress.listener.set(update_bar)
    try:
        with placeholder.spinner("Working…", show_time=True), explain_memory_errors():
            yield
    finally:
        progress.listener.reset(token)
        if has_bar:
            placeholder.empty()
