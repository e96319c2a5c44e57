"""Every use of a name that Streamlit does not document. Each has a test, which an upgrade may break."""

from collections.abc import Sequence

from streamlit import net_util, runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile
lazy from streamlit.web import cli


def run_streamlit(arguments: Sequence[str]) -> None:
    """Run Streamlit's command. Unlike `App.run`, it reads the configuration beside the app."""
    cli.main(arguments, prog_name="streamlit")


def disable_external_ip_lookup() -> None:
    """Streamlit would ask a web service for this computer's IP address, and has no setting against that."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def take_uploaded_files(values: Sequence[object]) -> list[tuple[str, bytes]]:
    """Return each file's name and content, and release Streamlit's copy, which would last for the session.

    After a lost connection an uploader may hold placeholders for released files, which are skipped.
    """
    files = [value for value in values if isinstance(value, UploadedFile)]
    if context := get_script_run_ctx():
        for file in files:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    return [(file.name, file.getvalue()) for file in files]


def get_connection_id() -> str:
    """Return the id of the Streamlit session whose script is running."""
    context = get_script_run_ctx()
    return context.session_id if context else ""


def is_connected(connection_id: str) -> bool:
    return runtime.get_instance().is_active_session(connection_id)


def close_connection(connection_id: str) -> None:
    """Release Streamlit's session with its widget state. Call it on the event loop."""
    runtime.get_instance().close_session(connection_id)


def remove_downloads(connection_id: str) -> None:
    """Delete a session's files under /media/, which Streamlit keeps until later runs of any session."""
    manager = runtime.get_instance().media_file_mgr
    manager.clear_session_refs(connection_id)
    manager.remove_orphaned_files()  # marks a download
    manager.remove_orphaned_files()  # deletes it
