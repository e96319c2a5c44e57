"""The uploads of all visitors together stay within the limit, and only the one who exceeds it is refused."""

import gc
import weakref

import pytest

from pca_lens.paths import MEMORY_VARIABLE
from pca_lens.reading import Source
from pca_lens.ui import memory
from pca_lens.ui.memory import MEMORY, MemoryLimitError
from pca_lens.ui.opening import queue_files
from pca_lens.ui.session_state import Session
from tests.samples import convert_to_bytes, make_measurements, write_to_bytes

CONTENT = convert_to_bytes(make_measurements(2000))
VISITOR_BYTE_COUNT = len(CONTENT) + memory.RESULT_SIZE_FACTOR * 2000 * 4 * 8


@pytest.fixture(autouse=True)
def limit_memory(monkeypatch):
    """Leave room for two visitors with CONTENT, and not for three."""
    monkeypatch.setenv(MEMORY_VARIABLE, str(2.5 * VISITOR_BYTE_COUNT / 2**30))
    monkeypatch.setattr(MEMORY, "_byte_counts", weakref.WeakKeyDictionary())
    monkeypatch.setattr(MEMORY, "discard_idle_results", lambda: None)


def add_visitor(content=CONTENT):
    session = Session()
    queue_files(session, [("table", content)])
    session.pending_upload.workspace.get_study(session.options)
    session.open_upload(session.pending_upload.workspace)
    return session


def test_third_visitor_is_refused_until_another_removes_their_data():
    first, second = add_visitor(), add_visitor()
    with pytest.raises(MemoryLimitError, match=r"too little is left of the 0\.8 MB"):
        add_visitor()
    second.update({"header_rows": 1, "scale": "pareto"})  # parses the file again
    assert second.workspace.get_study(second.options).n_rows == 2000
    first.discard_private_data()
    assert add_visitor().dataset == "upload"


def test_idle_results_are_freed_before_a_visitor_is_refused(monkeypatch):
    idle, _ = add_visitor(), add_visitor()
    monkeypatch.setattr(MEMORY, "discard_idle_results", idle.discard_results)
    assert add_visitor().dataset == "upload"
    assert idle.private_sources


def test_compressed_file_counts_by_the_size_of_its_table():
    table = make_measurements(10).iloc[list(range(10)) * 3000]
    content = write_to_bytes(table.to_csv, compression="gzip", index=False)
    assert len(content) < len(CONTENT)
    with pytest.raises(MemoryLimitError, match="Use fewer rows or columns"):
        add_visitor(content)
    gc.collect()
    assert len([add_visitor(), add_visitor()]) == 2


def test_file_above_the_limit_is_not_kept():
    with pytest.raises(MemoryLimitError):
        MEMORY.reserve_files(Source.of("table", bytes(3 * VISITOR_BYTE_COUNT)))
    assert not MEMORY._byte_counts


@pytest.mark.parametrize(("is_loopback", "expected"), [(True, float("inf")), (False, 4 * 2**30)])
def test_default_limit_holds_on_a_network_only(monkeypatch, is_loopback, expected):
    monkeypatch.delenv(MEMORY_VARIABLE)
    monkeypatch.setattr(memory, "is_loopback_only", lambda: is_loopback)
    assert memory.get_memory_limit() == expected
