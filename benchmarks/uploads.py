"""From choosing a CSV to drawn scores, against a plain Streamlit page."""

from functools import partial
from statistics import median

import psutil

from benchmarks.harness import (
    Result,
    format_megabytes,
    format_times,
    monitor_memory,
    open_timed_page,
    run_peer_server,
    wait_until_painted,
    write_csv_file,
)
from tests.browser.helpers import launch_chromium, open_url, run_server, start_upload, upload_files


def measure_first_upload(browser, start_server, file):
    """Return the seconds and the peak memory of an upload to a fresh server."""
    with start_server() as (url, process), open_timed_page(browser) as page:
        open_url(page, url)
        page.wait_for_timeout(3000)  # as long as it takes to find a file
        with monitor_memory(process) as sizes:
            start_upload(page, file)
            return wait_until_painted(page), max(sizes)


def measure_memory_retention(browser):
    with run_server("--public-url", "http://lens.localhost/") as (url, process):
        monitored_process, sizes = psutil.Process(process.pid), []
        with browser.new_page() as page:
            open_url(page, url)
            page.wait_for_timeout(3000)
            idle = monitored_process.memory_info().rss
            for iteration in range(20):
                upload_files(page, write_csv_file(100_000, 50, iteration % 2))
                sizes.append(monitored_process.memory_info().rss)
        with browser.new_page() as page:
            page.wait_for_timeout(65_000)  # on a network, an upload outlives its connection by a minute
        left = monitored_process.memory_info().rss
    yield Result(
        "Memory after 20 uploads in a row, over that after 2",
        format_megabytes(sizes[-1], sizes[1]),
        sizes[-1] / sizes[1],
    )
    yield Result(
        "Memory once the visitor has left, over that before", format_megabytes(left, idle), left / idle
    )


def run_benchmark():
    server_factories = run_server, partial(run_peer_server, "upload_page.py")
    with launch_chromium() as browser:
        for n, p, target in ((100_000, 50, 6), (10**6, 20, 10)):
            rounds = [
                [
                    measure_first_upload(browser, start_server, write_csv_file(n, p))
                    for start_server in server_factories
                ]
                for _ in range(3)
            ]
            (ours, our_peak), (peer, peer_peak) = (
                map(median, zip(*each, strict=True)) for each in zip(*rounds, strict=True)
            )
            yield Result(f"{n:,} × {p}", format_times(ours, peer), peer / ours, "× faster", at_least=target)
        yield Result(
            f"{n:,} × {p}, peak memory",
            format_megabytes(our_peak, peer_peak),
            our_peak / peer_peak,
            at_most=0.75,
        )
        yield from measure_memory_retention(browser)
