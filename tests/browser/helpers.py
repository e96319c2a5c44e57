"""Start the dashboard and drive it in Chromium. The tests, the benchmarks and the screenshots share this."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.paths import PROJECT_DIRECTORY

VIEWPORT = {"width": 1366, "height": 768}
DASHBOARD_COMMAND = (sys.executable, "-m", "pca_lens", "--no-browser", "--port")
EXPOSE_SOCKET = (
    "window.WebSocket = class extends WebSocket { constructor(...a) { super(...a); window.socket = this } }"
)

IS_IDLE_SCRIPT = """() => document.querySelector('[data-test-script-state="notRunning"]')
    && document.querySelector('[data-testid="stSidebar"]')
    && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')
    && !document.querySelector('.lens-plot:not([data-render-count])')"""


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return os.environ.get("PCA_LENS_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def get_launch_arguments():
    """Playwright's launch arguments for the system Chromium with software WebGL."""
    return {"executable_path": find_chromium(), "args": ["--enable-unsafe-swiftshader"]}


@contextmanager
def launch_chromium():
    """Yield a browser for the scripts that run outside pytest."""
    with sync_playwright() as playwright, playwright.chromium.launch(**get_launch_arguments()) as browser:
        yield browser


def find_free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def run_server(*arguments, command=DASHBOARD_COMMAND, directory=PROJECT_DIRECTORY, port=None, path=""):
    """Run `command` with `port` or a free one and `arguments` appended, and yield its URL and its process."""
    port = port or find_free_port()
    process = subprocess.Popen(
        [*command, str(port), *map(str, arguments)], cwd=directory, stdout=subprocess.DEVNULL
    )
    url = f"http://127.0.0.1:{port}{path}"
    try:
        _wait_until_healthy(url, process)
        yield url, process
    finally:
        process.kill()
        process.wait()


def _wait_until_healthy(url, process):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        if process.poll() is not None:
            break
        try:
            opener.open(f"{url}/_stcore/health").close()
            return
        except OSError:
            time.sleep(0.1)
    raise RuntimeError(f"the server at {url} did not pass its health check")


def wait_until_idle(page, timeout=120_000):
    """Wait until the script has been idle for 250 ms and every chart is rendered. `timeout` is in ms."""
    while True:
        page.wait_for_function(IS_IDLE_SCRIPT, timeout=timeout)
        page.wait_for_timeout(250)
        if page.evaluate(IS_IDLE_SCRIPT):
            return


def open_url(page, url):
    page.goto(url)
    wait_until_idle(page)


def make_file_payload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def start_upload(page, files):
    page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(files)


def upload_files(page, files, title=None):
    """Upload a path, a file payload or a list of them, and wait until the dataset `title` is open."""
    title = title or (files["name"] if isinstance(files, dict) else Path(files).name)
    start_upload(page, files)
    opened = "title => document.querySelector('input[aria-label=Dataset]').value.includes(title)"
    page.wait_for_function(opened, arg=title, timeout=120_000)
    wait_until_idle(page)


def drag_mouse(page, area, *corners, is_served=True):
    """Drag through `corners`, given as fractions of the width and height of the locator `area`."""
    box = area.bounding_box()
    points = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in corners]
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*point, steps=6)
    page.mouse.up()
    page.wait_for_timeout(400)
    if is_served:
        wait_until_idle(page)


def download_file(page, name):
    with page.expect_download() as download_info:
        page.get_by_role("button", name=name).first.click()
    return download_info.value


def navigate_to(page, title):
    page.get_by_test_id("stTopNavLink").filter(has_text=title).last.click()
    wait_until_idle(page)


def click_element(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    wait_until_idle(page)


def toggle_switch(page, label):
    page.get_by_text(label, exact=True).first.click()
    wait_until_idle(page)


def select_option(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).click()
    page.keyboard.press("Escape")
    wait_until_idle(page)


def enter_text(page, label, value):
    field = page.get_by_label(label, exact=True).first
    field.fill(str(value))
    field.press("Enter")
    wait_until_idle(page)
