"""Each undocumented Streamlit name that is in use still does what the project relies on."""

import re
from types import SimpleNamespace

import pytest
from streamlit import net_util
from streamlit.proto.Common_pb2 import FileURLs
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext
from streamlit.runtime.uploaded_file_manager import UploadedFile, UploadedFileRec
from streamlit.web.server.server_util import is_url_from_allowed_origins

import pca_lens.ui.server  # noqa: F401 - configures Streamlit on import
from pca_lens.ui import streamlit_internals
from tests.paths import PROJECT_DIRECTORY


def test_foreign_origin_is_rejected_without_an_external_request(monkeypatch):
    requests = []
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda url, **_: requests.append(url))
    assert not is_url_from_allowed_origins("https://elsewhere.example")
    assert requests == []


def test_taking_uploaded_files_removes_streamlits_copy(monkeypatch):
    assert {"uploaded_file_mgr", "session_id"} <= ScriptRunContext.__dataclass_fields__.keys()
    manager, record = MemoryUploadedFileManager("/upload"), UploadedFileRec("id", "a.csv", "text/csv", b"1,2")
    manager.add_file("session", record)
    context = SimpleNamespace(uploaded_file_mgr=manager, session_id="session")
    monkeypatch.setattr(streamlit_internals, "get_script_run_ctx", lambda: context)
    assert manager.get_files("session", ["id"]) == [record]
    assert streamlit_internals.take_uploaded_files([UploadedFile(record, FileURLs())]) == [("a.csv", b"1,2")]
    assert manager.get_files("session", ["id"]) == []


def test_run_streamlit_runs_its_command(capsys):
    with pytest.raises(SystemExit, match="0"):
        streamlit_internals.run_streamlit(["--version"])
    assert "Streamlit, version" in capsys.readouterr().out


def test_no_other_module_imports_streamlits_internals():
    pattern = re.compile(r"\b(?:from|import) streamlit\.(?!typing|delta_generator)|from streamlit import")
    files = [
        PROJECT_DIRECTORY / "app.py",
        *PROJECT_DIRECTORY.glob("pages/*.py"),
        *PROJECT_DIRECTORY.glob("pca_lens/**/*.py"),
    ]
    assert [file.name for file in files if pattern.search(file.read_text(encoding="utf-8"))] == [
        "streamlit_internals.py"
    ]
