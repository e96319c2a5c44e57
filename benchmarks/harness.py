"""Shared by the benchmarks: generated tables, timers and the result format."""

import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.csv
import scipy.ndimage

from tests.browser.helpers import run_server, wait_until_idle

PEER_DIRECTORY = Path(__file__).parent / "peers"
_TEMPORARY_DIRECTORY = tempfile.TemporaryDirectory()

# Records the time of the last input event, and of the first frame after the page's first chart last changed.
_TIMING_SCRIPT = """
for (const event of ["pointerup", "keydown", "change"]) {
  addEventListener(event, () => (window.inputTime = performance.now()), true);
}
new MutationObserver((changes) => {
  const chart = document.querySelector(".js-plotly-plot .cartesianlayer");
  if (changes.some(({ target }) => chart?.contains(target))) {
    requestAnimationFrame(() => setTimeout(() => (window.paintTime = performance.now())));
  }
}).observe(document, { subtree: true, childList: true, attributes: true });
"""


@dataclass(frozen=True)
class Result:
    name: str
    times: str
    value: float
    unit: str = "×"
    at_least: float | None = None
    at_most: float | None = None

    def __str__(self):
        target = verdict = ""
        if self.at_least is not None:
            target, verdict = f"≥ {self.at_least:g}", "met" if self.value >= self.at_least else "**missed**"
        if self.at_most is not None:
            target, verdict = f"≤ {self.at_most:g}", "met" if self.value <= self.at_most else "**missed**"
        return f"| {self.name} | {self.times} | {self.value:.3g}{self.unit} | {target} | {verdict} |"


def format_times(ours, peer):
    return " against ".join(
        f"{time:.3g} s" if time >= 1 else f"{1000 * time:.3g} ms" for time in (ours, peer)
    )


def format_megabytes(ours, peer):
    return f"{ours / 1e6:,.0f} MB against {peer / 1e6:,.0f} MB"


def measure_seconds(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def measure_medians(*timers, rounds):
    """Return the median of each timer. They are interleaved, so that background load affects all equally."""
    return [
        statistics.median(each)
        for each in zip(*([timer() for timer in timers] for _ in range(rounds)), strict=True)
    ]


def make_matrix(n, p, seed=0):
    """Five latent factors plus noise, (n, p), with different column means and scales."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(n, 5)) @ rng.normal(size=(5, p)) + rng.normal(size=(n, p))
    return values * rng.uniform(0.5, 5, p) + rng.uniform(-20, 100, p)


def make_table(n, p, seed=0):
    values = make_matrix(n, p, seed)
    kinds = np.array(["low", "middle", "high"])[
        np.digitize(values[:, 0], np.quantile(values[:, 0], [0.4, 0.9]))
    ]
    return pd.concat(
        [
            pd.DataFrame(values.round(3)).add_prefix("m"),
            pd.DataFrame({"kind": kinds, "batch": np.resize(["a", "b"], n)}),
        ],
        axis=1,
    )


def make_smooth_images(*shape, blur):
    noise = scipy.ndimage.gaussian_filter(np.random.default_rng(0).normal(size=shape), blur)
    return np.clip(128 + 60 * noise / noise.std(), 0, 255).astype(np.uint8)


def make_pixel_table(n):
    """Images of 28 × 28 pixels, with two labels."""
    pixels = pd.DataFrame(make_smooth_images(n, 28, 28, blur=(0, 1.5, 1.5)).reshape(n, -1))
    return pixels.add_prefix("pixel").join(make_table(n, 1)[["kind", "batch"]])


def get_temporary_path(name):
    return Path(_TEMPORARY_DIRECTORY.name) / name


def write_table(name, table):
    path = get_temporary_path(name)
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_style="none"))
    return path


@cache
def write_csv_file(n, p, seed=0):
    return write_table(f"{n}x{p}-{seed}.csv", pa.Table.from_pandas(make_table(n, p, seed)))


def open_timed_page(browser):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.add_init_script(_TIMING_SCRIPT)
    return page


def wait_until_painted(page):
    """Seconds from the user's last action until the first chart was last painted."""
    page.wait_for_function("window.paintTime > window.inputTime", timeout=300_000, polling=100)
    wait_until_idle(page, 300_000)
    return page.evaluate("window.paintTime - window.inputTime") / 1000


@contextmanager
def monitor_memory(process):
    """Yield a list that fills with the process's resident bytes."""
    sizes, done, monitored_process = [], threading.Event(), psutil.Process(process.pid)

    def sample_memory():
        while not done.wait(0.01):
            sizes.append(monitored_process.memory_info().rss)

    thread = threading.Thread(target=sample_memory)
    thread.start()
    try:
        yield sizes
    finally:
        done.set()
        thread.join()


def measure_peak_growth(function):
    """Return by how many resident bytes this process grows while `function` runs."""
    process = psutil.Process()
    before = process.memory_info().rss
    with monitor_memory(process) as sizes:
        function()
    return max(sizes) - before


@dataclass(frozen=True)
class ProcessRun:
    seconds: float
    peak_bytes: int  # of the process and its children
    stderr: str


def run_process(command, memory_cap=float("inf")):
    """Run `command`, and kill it if it takes over `memory_cap` bytes."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
        if peak > memory_cap:
            process.kill()
        time.sleep(0.02)
    seconds = time.perf_counter() - start
    return ProcessRun(seconds, peak, process.stderr.read() or ("killed" if process.returncode else ""))


def run_peer_server(name):
    """Serve a peer's page with Streamlit's own defaults, but on loopback and without usage statistics."""
    options = (
        "--server.headless=true",
        "--logger.level=error",
        "--server.address=127.0.0.1",
        "--browser.gatherUsageStats=false",
    )
    return run_server(
        command=(sys.executable, "-m", "streamlit", "run", name, *options, "--server.port"),
        directory=PEER_DIRECTORY,
    )
