"""The main path in Firefox, which is driven over WebDriver BiDi."""

import itertools
import json
import os
import subprocess
import time

import pytest
from websockets.sync.client import connect

from tests.browser.figures import find_overlaps, read_pdf_font_sizes, read_pdf_words
from tests.browser.helpers import IS_IDLE_SCRIPT, find_free_port
from tests.samples import analyse_content, convert_to_bytes, make_measurements

pytestmark = [pytest.mark.needs("firefox-esr"), pytest.mark.needs("pdftotext")]
TIMEOUT_SECONDS = 120


def wait_until(get_result):
    """Return the first truthy result of `get_result`, which may raise OSError until then."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        try:
            if result := get_result():
                return result
        except OSError:
            pass
        time.sleep(0.1)
    raise TimeoutError(f"no result within {TIMEOUT_SECONDS} seconds")


class Firefox:
    def __init__(self, connection):
        self.connection, self.command_ids, self.errors = connection, itertools.count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def send(self, method, **parameters):
        self.connection.send(
            json.dumps({"id": next(self.command_ids), "method": method, "params": parameters})
        )
        while (message := json.loads(self.connection.recv(TIMEOUT_SECONDS)))["type"] == "event":
            if message["params"]["type"] == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def evaluate(self, expression):
        target = {"context": self.context}
        return self.send("script.evaluate", expression=expression, target=target, awaitPromise=True)["result"]

    def find_element(self, selector, text=""):
        """Wait until the page is idle and shows an element of `selector` that contains `text`."""
        expression = f"""({IS_IDLE_SCRIPT})() && [...document.querySelectorAll({selector!r})]
            .findLast((element) => element.textContent.includes({text!r}))"""
        return {"sharedId": wait_until(lambda: self.evaluate(expression).get("sharedId"))}

    def click_element(self, selector, text=""):
        origin = {"type": "element", "element": self.find_element(selector, text)}
        buttons = [{"type": name, "button": 0} for name in ("pointerDown", "pointerUp")]
        actions = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *buttons]
        source = {"type": "pointer", "id": "mouse", "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])


@pytest.fixture
def firefox(tmp_path):
    port, profile = find_free_port(), tmp_path / "profile"
    profile.mkdir()
    preferences = {
        "browser.download.dir": str(tmp_path),
        "browser.download.folderList": 2,
        "pdfjs.disabled": True,
        "services.settings.server": "data:,#remote-settings-dummy/v1",  # so that no other host is asked
    }
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = ["firefox-esr", "--headless", "--profile", profile, "--remote-debugging-port", str(port)]
    environment = os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            with wait_until(lambda: connect(f"ws://127.0.0.1:{port}/session", proxy=None)) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()


def test_upload_to_pdf_in_firefox(firefox, url, tmp_path):
    frame, context = make_measurements(), firefox.context
    (tmp_path / "mine.csv").write_bytes(convert_to_bytes(frame))
    axis_title = analyse_content(frame).get_axis_title(0)
    firefox.send("browsingContext.setViewport", context=context, viewport={"width": 1366, "height": 768})
    firefox.send("browsingContext.navigate", context=context, url=url, wait="complete")
    uploader = firefox.find_element("[data-testid=stSidebar] input[type=file]")
    firefox.send("input.setFiles", context=context, element=uploader, files=[str(tmp_path / "mine.csv")])
    firefox.find_element(".xtitle", axis_title)
    firefox.click_element("[data-testid=stTopNavLink]", "Projection")
    firefox.click_element("label", "Biplot")
    firefox.find_element("figcaption", "Arrows are the loadings")
    firefox.click_element(".lens-edit")
    firefox.find_element(".lens-editor[aria-busy=false] .lens-label", "mass")
    firefox.click_element("[data-format=pdf]")

    pdf = tmp_path / "mine-scores-PC1-PC2.pdf"
    wait_until(lambda: pdf.read_bytes().rstrip().endswith(b"%%EOF"))
    (width, _), words = read_pdf_words(pdf)
    assert (width, read_pdf_font_sizes(pdf), find_overlaps(words)) == (pytest.approx(85, abs=0.01), {8}, [])
    assert {*axis_title.split(), "north", "mass"} <= dict(words).keys()
    assert firefox.errors == []
