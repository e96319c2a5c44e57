"""The sessions that a browser can continue after a reload or a lost connection. All are in memory only."""

import asyncio
import secrets
import threading
import time
from dataclasses import dataclass

from pca_lens.ui import streamlit_internals
from pca_lens.ui.memory import MEMORY, is_loopback_only, release_memory
from pca_lens.ui.session_state import Session

# How long a session is kept after its connection ends.
LOOPBACK_TIMEOUT_SECONDS, NETWORK_TIMEOUT_SECONDS = 8 * 3600, 60
MAX_DISCONNECTED_BYTE_COUNT, MAX_DISCONNECTED_SESSION_COUNT = 2**31, 500
# Streamlit's own session refers to results through its widgets' callbacks. It can be closed only
# within server.disconnectedSessionTTL, after which it stays in memory until another session ends.
_RECONNECT_TIMEOUT_SECONDS = 30
_POLL_INTERVAL_SECONDS = 1


@dataclass
class _Entry:
    session: Session
    disconnected_at: float | None = None  # on the monotonic clock
    is_superseded: bool = False  # another session has continued it in the same tab
    is_closed: bool = False  # Streamlit has released its side


class SessionStore:
    def __init__(self) -> None:
        self._entries: dict[str, _Entry] = {}  # by Streamlit's session id, least recently used first
        self._lock = threading.Lock()

    def register(self, connection_id: str, session: Session) -> None:
        """Record that `session` is in use."""
        with self._lock:
            self._entries.pop(connection_id, None)
            self._entries[connection_id] = _Entry(session)

    def claim(self, browser_secret: str, tab_id: str | None) -> Session | None:
        """Return the session of the tab `tab_id`, or for a new tab the browser's last with an upload."""
        for connection_id, entry in reversed(self._find_entries(browser_secret)):
            if entry.session.tab_id == tab_id:
                # A duplicated tab presents the id of one that is still open.
                entry.is_superseded = not streamlit_internals.is_connected(connection_id)
                return entry.session
            if tab_id is None and entry.session.private_sources:
                return entry.session
        return None

    def discard_private_data(self, browser_secret: str) -> None:
        """Free the uploads, results and downloads of every session of one browser."""
        for connection_id, entry in self._find_entries(browser_secret):
            entry.session.discard_private_data()
            entry.is_superseded = not streamlit_internals.is_connected(connection_id)
            streamlit_internals.remove_downloads(connection_id)
        release_memory()

    def discard_idle_results(self) -> None:
        """Free the cached results of the disconnected sessions, which keep their uploads and settings."""
        for _, entry, _ in self._find_disconnected(time.monotonic()):
            entry.session.discard_results()

    def remove_expired(self, now: float, timeout_seconds: float) -> bool:
        """Free the sessions that have been disconnected for `timeout_seconds` at `now`, or exceed a limit.

        Return whether memory was given up. Streamlit requires that this runs on its event loop.
        """
        has_freed, byte_count = False, 0
        for index, (connection_id, entry, disconnected_at) in enumerate(self._find_disconnected(now)):
            session, elapsed = entry.session, now - disconnected_at
            is_over_limit = byte_count + session.estimate_byte_count() > MAX_DISCONNECTED_BYTE_COUNT
            if is_over_limit:  # results can be computed again, so they go first
                session.discard_results()
            is_expired = (
                entry.is_superseded
                or elapsed >= timeout_seconds
                or index >= MAX_DISCONNECTED_SESSION_COUNT
                or byte_count + session.estimate_byte_count() > MAX_DISCONNECTED_BYTE_COUNT
            )
            if not entry.is_closed and (is_expired or is_over_limit or elapsed >= _RECONNECT_TIMEOUT_SECONDS):
                streamlit_internals.close_connection(connection_id)
                entry.is_closed = True
            has_freed |= is_over_limit or (is_expired and bool(session.private_sources))
            if is_expired:
                self._remove(connection_id, session)
            else:
                byte_count += session.estimate_byte_count()
        return has_freed

    def _remove(self, connection_id: str, session: Session) -> None:
        session.discard_private_data()
        streamlit_internals.remove_downloads(connection_id)
        with self._lock:
            self._entries.pop(connection_id, None)

    def _find_entries(self, browser_secret: str) -> list[tuple[str, _Entry]]:
        with self._lock:
            return [
                (connection_id, entry)
                for connection_id, entry in self._entries.items()
                if secrets.compare_digest(entry.session.browser_secret.encode(), browser_secret.encode())
            ]

    def _find_disconnected(self, now: float) -> list[tuple[str, _Entry, float]]:
        """Return each disconnected entry with its id and its time of disconnection, most recent first."""
        with self._lock:
            entries = list(self._entries.items())
        disconnected = []
        for connection_id, entry in reversed(entries):
            if streamlit_internals.is_connected(connection_id):
                entry.disconnected_at = None
            else:
                entry.disconnected_at = now if entry.disconnected_at is None else entry.disconnected_at
                disconnected.append((connection_id, entry, entry.disconnected_at))
        return disconnected


SESSIONS = SessionStore()
MEMORY.discard_idle_results = SESSIONS.discard_idle_results


def get_timeout_seconds() -> int:
    return LOOPBACK_TIMEOUT_SECONDS if is_loopback_only() else NETWORK_TIMEOUT_SECONDS


async def expire_sessions() -> None:
    """Free expired sessions until cancelled."""
    while True:
        await asyncio.sleep(_POLL_INTERVAL_SECONDS)
        # A disconnection is noticed up to one interval late, and so is the expiry.
        has_freed = SESSIONS.remove_expired(
            time.monotonic(), get_timeout_seconds() - 2 * _POLL_INTERVAL_SECONDS
        )
        if has_freed or MEMORY.is_release_due:
            MEMORY.is_release_due = False
            await asyncio.to_thread(release_memory)
