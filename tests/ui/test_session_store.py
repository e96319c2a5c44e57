"""A session is handed only to its own browser, and is freed at its timeout or at the memory limit."""

import weakref
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pytest

from pca_lens.reading import Source
from pca_lens.specs import encode_json
from pca_lens.ui import browser_state, memory, session_store, streamlit_internals
from pca_lens.ui.query_params import apply_query
from pca_lens.ui.session_state import Session
from tests.samples import convert_to_bytes, make_measurements


@pytest.fixture
def server(monkeypatch):
    """An empty store, and in place of Streamlit the ids that are connected, closed and without downloads."""
    server = SimpleNamespace(store=session_store.SessionStore(), connected=set(), closed=[], cleared=[])
    monkeypatch.setattr(browser_state, "SESSIONS", server.store)
    monkeypatch.setattr(streamlit_internals, "is_connected", server.connected.__contains__)
    monkeypatch.setattr(streamlit_internals, "close_connection", server.closed.append)
    monkeypatch.setattr(streamlit_internals, "remove_downloads", server.cleared.append)
    return server


def add_session(server, connection_id, **fields):
    session = Session(page="overview", **fields)
    session.open_upload(Source.of("mine.csv", convert_to_bytes(make_measurements())))
    session.update({"leave_out": "4"})
    session.workspace.get_study(session.options)
    server.store.register(connection_id, session)
    return session


def reload_session(earlier, **overrides):
    record = browser_state.build_record(earlier, "overview")
    reply = {
        "query": record.query,
        "secret": earlier.browser_secret,
        "record": encode_json(record),
    } | overrides
    session = Session(page="overview")
    apply_query(session, dict(parse_qsl(reply["query"])), "overview")
    session.history.undo_stack.clear()
    browser_state.restore_session(session, reply)
    return session


def test_reload_continues_with_the_history_and_the_cached_fit(server):
    earlier = add_session(server, "a")
    study = earlier.workspace.get_study(earlier.options)
    server.store.remove_expired(0, 60)
    session = reload_session(earlier)
    server.store.remove_expired(1, 60)
    assert (earlier.private_sources, server.closed) == (set(), ["a"])
    assert session.workspace.get_study(session.options) is study
    session.undo()
    assert (session.dataset, session.project.to_dict()) == ("upload", {})


@pytest.mark.parametrize("secret", ["x" * 43, "", None, 7])
def test_another_secret_gets_no_data_even_with_the_tab_id(server, secret):
    assert reload_session(add_session(server, "a"), secret=secret).private_sources == set()


def test_new_tab_gets_an_independent_copy(server):
    earlier = add_session(server, "a")
    server.connected.add("a")
    session = reload_session(earlier, record=None)
    session.update({"leave_out": "5"})
    server.store.remove_expired(1000, 60)
    assert (session.workspace.source, earlier.project.to_dict()) == (
        earlier.workspace.source,
        {"leave_out": "4"},
    )


def test_link_overrides_the_record_and_keeps_the_upload(server):
    session = reload_session(add_session(server, "a"), query="dataset=wine&scale=none")
    assert (session.dataset, session.project.to_dict()) == ("wine", {"scale": "none"})
    session.update({"dataset": "upload"})
    assert session.workspace.get_study(session.options).n_rows == 39


@pytest.mark.parametrize("record", ["", "{", '{"tab_id": 1}'])
def test_damaged_record_is_ignored(server, record):
    assert reload_session(Session(), record=record).state == Session().state


def test_timeout_counts_from_the_last_disconnection(server):
    source = weakref.ref(add_session(server, "a").workspace.source)
    server.store.remove_expired(0, 60)
    server.connected.add("a")
    server.store.remove_expired(20, 60)
    server.connected.clear()
    assert [server.store.remove_expired(now, 60) for now in (100, 159)] == [False, False]
    assert (source() is None, server.closed, server.cleared) == (False, ["a"], [])
    assert server.store.remove_expired(160, 60)
    assert (source(), server.cleared) == (None, ["a"])


@pytest.mark.parametrize(
    ("address", "public_address", "expected"),
    [
        ("127.0.0.1", "localhost", 8 * 3600),
        ("0.0.0.0", "localhost", 60),
        (None, "localhost", 60),
        ("127.0.0.1", "example.org", 60),
    ],
)
def test_timeout_is_long_on_loopback_only(monkeypatch, address, public_address, expected):
    options = {"server.address": address, "browser.serverAddress": public_address}
    monkeypatch.setattr(memory.st, "get_option", options.get)
    assert session_store.get_timeout_seconds() == expected


def test_idle_results_are_those_of_disconnected_sessions(server):
    sessions = [add_session(server, name) for name in "ab"]
    server.connected.add("a")
    server.store.discard_idle_results()
    assert [session.workspace.result_byte_count > 0 for session in sessions] == [True, False]


def test_memory_limit_frees_results_before_uploads_and_old_before_new(server, monkeypatch):
    sessions = [add_session(server, name) for name in "abc"]
    full_size, file_size = sessions[0].estimate_byte_count(), len(sessions[0].workspace.source.files[0][1])
    monkeypatch.setattr(session_store, "MAX_DISCONNECTED_BYTE_COUNT", full_size + file_size)
    server.store.remove_expired(0, 60)
    assert [session.estimate_byte_count() for session in sessions] == [0, file_size, full_size]


def test_removal_covers_all_tabs_of_one_browser_only(server):
    first, other = add_session(server, "a"), add_session(server, "b")
    second = add_session(server, "c", browser_secret=first.browser_secret)
    server.store.discard_private_data(first.browser_secret)
    assert [len(session.private_sources) for session in (first, second, other)] == [0, 0, 1]
    assert server.cleared == ["a", "c"]
