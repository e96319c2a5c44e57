"""What the browser stores so that a new session can continue an earlier one. See web/browser_state.js.

The browser has one secret, which gives access to its sessions on the server. Each tab also has a record
of its settings, which outlasts the server. Neither holds the table, and neither is in the URL.
"""

import os
from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import parse_qsl

import msgspec
import streamlit as st

from pca_lens.notes import Problem
from pca_lens.paths import FILE_VARIABLE
from pca_lens.project import Project
from pca_lens.specs import encode_json
from pca_lens.ui import datasets, query_params
from pca_lens.ui.components import mount_component
from pca_lens.ui.history import History
from pca_lens.ui.session_state import (
    COMMAND_FILE,
    UPLOAD,
    FileIdentity,
    Session,
    State,
    Upload,
    get_default_dataset,
)
from pca_lens.ui.session_store import SESSIONS
from pca_lens.ui.streamlit_internals import get_connection_id
from pca_lens.ui.workspace import open_command_file


class TabRecord(msgspec.Struct, frozen=True):
    tab_id: str
    query: str  # of the URL
    dataset: str
    settings: dict[str, dict[str, Any]]  # by data set
    upload: FileIdentity | None


class BrowserReply(msgspec.Struct, frozen=True):
    query: str
    secret: Annotated[str, msgspec.Meta(pattern=r"^[\w-]{43}$")] | None = None
    record: str | None = None  # a TabRecord as JSON
    storage: dict[str, str] = {}  # see `Session.browser_storage`


class Navigation(msgspec.Struct, frozen=True):
    """The history entry that the browser's Back or Forward has reached."""

    id: int
    path: str
    query: str


def start_session(session: Session, page: str) -> None:
    """Apply the URL. If it is that of an upload, the page waits for the browser to identify itself."""
    if parameters := st.query_params.to_dict():
        query_params.apply_query(session, parameters, page)
        session.history = History(session.state)
    session.is_awaiting_browser = session.is_upload_missing
    if session.dataset == COMMAND_FILE and not parameters and page == "overview":
        with suppress(Problem):  # the page displays it
            session.requested_page = open_command_file(os.environ[FILE_VARIABLE]).page


def synchronise_browser(session: Session, page: str) -> None:
    """Update the URL and the browser's storage, and receive its reply and its keyboard shortcuts."""
    SESSIONS.register(get_connection_id(), session)
    record = build_record(session, page)
    data = {
        "page": page,
        "query": record.query,
        "secret": session.browser_secret,
        "record": encode_json(record),
        "isAwaited": session.is_awaiting_browser,
        "storageChanges": session.browser_storage.maps[0],
        "navigationId": session.navigation_id,
    }
    mount_component(
        "browser_state",
        "browser-state",
        data,
        reply=lambda reply: restore_session(session, reply),
        reconnect=lambda _: None,  # the event only requests a run
        navigate=lambda navigation: apply_navigation(session, msgspec.convert(navigation, Navigation)),
        undo=lambda _: session.undo(),
        redo=lambda _: session.redo(),
    )


def apply_navigation(session: Session, navigation: Navigation) -> None:
    session.navigation_id = navigation.id
    parameters = dict(parse_qsl(navigation.query, keep_blank_values=True))
    query_params.apply_query(session, parameters, navigation.path.rpartition("/")[2] or "overview")


def build_record(session: Session, page: str) -> TabRecord:
    state = session.state
    settings = {dataset: project.to_dict() for dataset, project in state.projects.items()}
    upload = state.upload.identity if state.upload else None
    return TabRecord(
        session.tab_id, query_params.encode_query(session, page), state.dataset, settings, upload
    )


def restore_session(session: Session, message: object) -> None:
    """Continue the work that `message`, a BrowserReply, identifies. A URL that has changed overrides it."""
    session.is_awaiting_browser = False
    try:
        reply = msgspec.convert(message, BrowserReply)
    except msgspec.ValidationError:
        return
    if reply.secret in (None, session.browser_secret):
        return
    session.browser_storage.maps[1] = reply.storage
    record = _decode_record(reply.record)
    earlier = SESSIONS.claim(reply.secret, record.tab_id if record else None)
    session.browser_secret = reply.secret
    if session.history.undo_stack or session.pending_upload:  # the user has begun other work
        return
    if earlier:
        session.continue_from(earlier)
    elif record:
        session.history = History(_build_state(record))
    if not record or record.query != reply.query:
        session.messages.clear()
        query_params.apply_query(session, dict(parse_qsl(reply.query, keep_blank_values=True)), session.page)
        if not earlier:
            session.history = History(session.state)


def _decode_record(text: str | None) -> TabRecord | None:
    try:
        return msgspec.json.decode(text or "", type=TabRecord)
    except msgspec.DecodeError:
        return None


def _build_state(record: TabRecord) -> State:
    """Return the state in `record`, without what this server does not have."""
    names, projects = {*datasets.get_titles(), UPLOAD, get_default_dataset()}, {}
    for dataset in names & record.settings.keys():
        try:
            projects[dataset] = Project().update(record.settings[dataset])
        except Problem:  # another version of PCA Lens wrote it
            continue
    dataset = record.dataset if record.dataset in names else get_default_dataset()
    return State(dataset, frozendict(projects), Upload(record.upload, None) if record.upload else None)
