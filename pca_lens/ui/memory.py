"""The bound on the memory of all visitors together. A reservation ends when its owner is freed."""

import gc
import os
import threading
import weakref
from collections.abc import Callable

import pyarrow as pa
import streamlit as st

from pca_lens.notes import Problem
from pca_lens.paths import DEFAULT_MEMORY_LIMIT_GB, LOOPBACK_ADDRESSES, MEMORY_VARIABLE
from pca_lens.reading import Source

RESULT_SIZE_FACTOR = 4  # the table, its features before and after the steps, and what is derived from them


class MemoryLimitError(Problem):
    """A reservation would exceed the limit. The same request may succeed later."""


class MemoryBudget:
    def __init__(self) -> None:
        self.discard_idle_results: Callable[[], None] = lambda: None  # the session store sets it
        self.is_release_due = False  # results were dropped, whose reference cycles only a collection frees
        self._byte_counts = weakref.WeakKeyDictionary[object, int]()
        self._lock = threading.Lock()

    def reserve_bytes(self, owner: object, byte_count: int) -> None:
        """Set the reservation of `owner` to `byte_count`, or raise a MemoryLimitError."""
        limit = get_memory_limit()
        if byte_count > limit:
            raise MemoryLimitError(
                f"This table needs about {_format_size(byte_count)} of memory, and the server's limit for "
                f"all visitors together is {_format_size(limit)}. Use fewer rows or columns, or run PCA Lens "
                "on your own computer."
            )
        if self._try_reserve(owner, byte_count, limit):
            return
        self.discard_idle_results()
        release_memory()
        if not self._try_reserve(owner, byte_count, limit):
            raise MemoryLimitError(
                f"This table needs about {_format_size(byte_count)} of memory, and too little is left of the "
                f"{_format_size(limit)} that the server has for all visitors together. Try again when others "
                "have left, or use a smaller file. “Remove my data” frees your own earlier uploads."
            )

    def reserve_files(self, source: Source, size_factor: int = 1) -> Source:
        """Reserve `size_factor` times the size of the files of `source` and its metadata, and return it."""
        self.reserve_bytes(source, size_factor * source.byte_count)
        return source

    def _try_reserve(self, owner: object, byte_count: int, limit: float) -> bool:
        with self._lock:
            increase = byte_count - self._byte_counts.get(owner, 0)
            if is_granted := increase <= 0 or sum(self._byte_counts.values()) + increase <= limit:
                self._byte_counts[owner] = byte_count
            return is_granted


MEMORY = MemoryBudget()


def get_memory_limit() -> float:
    """Return the limit in bytes. By default there is none on loopback, where there is one user."""
    if MEMORY_VARIABLE in os.environ:
        return float(os.environ[MEMORY_VARIABLE]) * 2**30
    return float("inf") if is_loopback_only() else DEFAULT_MEMORY_LIMIT_GB * 2**30


def is_loopback_only() -> bool:
    # Behind a reverse proxy the server listens on loopback, and only the browser's address differs.
    return all(
        st.get_option(name) in LOOPBACK_ADDRESSES for name in ("server.address", "browser.serverAddress")
    )


def release_memory() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()


def _format_size(byte_count: float) -> str:
    return f"{byte_count / 2**30:.3g} GB" if byte_count >= 2**30 else f"{byte_count / 2**20:,.1f} MB"
