"""Run nginx on loopback with the configuration in the manual."""

import re
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

from tests.paths import PROJECT_DIRECTORY

_CONFIGURATION = """
daemon off; master_process off; pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    server {{
        listen 127.0.0.1:{port};
        location / {{ return 404; }}
        {location}
    }}
}}
"""


@contextmanager
def run_nginx(directory, port, upstream_port):
    """Serve /pca/ on `port` from the dashboard on `upstream_port`. All its files are in `directory`."""
    manual = (PROJECT_DIRECTORY / "docs" / "serving.md").read_text(encoding="utf-8")
    location = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1].replace("8501", str(upstream_port))
    (directory / "nginx.conf").write_text(_CONFIGURATION.format(port=port, location=location))
    process = subprocess.Popen(["nginx", "-p", directory, "-c", "nginx.conf", "-e", "stderr"])
    try:
        _wait_until_listening(port, process)
        yield
    finally:
        process.kill()
        process.wait()


def _wait_until_listening(port, process):
    while process.poll() is None:
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    raise RuntimeError(f"nginx exited with status {process.returncode}")
