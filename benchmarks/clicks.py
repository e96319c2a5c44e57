"""From a click to the redrawn chart, once the results are computed."""

from functools import partial
from itertools import cycle
from statistics import median

from benchmarks.harness import (
    Result,
    format_times,
    open_timed_page,
    run_peer_server,
    wait_until_painted,
    write_csv_file,
)
from tests.browser.helpers import launch_chromium, navigate_to, open_url, run_server, upload_files


def select_without_waiting(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("option", name=option, exact=True).click()


def measure_alternating(page, perform_action, *values):
    times = []
    for value, _ in zip(cycle(values), range(5 * len(values)), strict=False):
        perform_action(value)
        times.append(wait_until_painted(page))
    return median(times[len(values) :])


def measure_actions(page, label):
    navigate_to(page, "Projection")
    links = page.get_by_test_id("stTopNavLink")
    return {
        "colour": measure_alternating(
            page, partial(select_without_waiting, page, "Colour by"), "(none)", label
        ),
        "components": measure_alternating(
            page, partial(select_without_waiting, page, "Y axis"), "PC3", "PC2"
        ),
        "page": measure_alternating(
            page, lambda title: links.filter(has_text=title).last.click(), "Outliers", "Projection"
        ),
    }


def run_benchmark():
    with launch_chromium() as browser:
        with run_peer_server("slider_page.py") as (url, _), open_timed_page(browser) as page:
            open_url(page, url)
            bare = measure_alternating(page, page.get_by_role("slider").press, "ArrowRight", "ArrowLeft")
        with run_server() as (url, _), open_timed_page(browser) as page:
            open_url(page, url)
            iris = measure_actions(page, "species")
            slower = max(iris["colour"], iris["components"])
            yield Result(
                "A control on iris, over one slider and one chart",
                format_times(slower, bare),
                slower / bare,
                at_most=0.5,
            )
            for n, p in ((2500, 20), (10_000, 20), (10**6, 20), (200, 20_000)):
                upload_files(page, write_csv_file(n, p))
                for action, time in measure_actions(page, "kind").items():
                    yield Result(
                        f"Change of {action}, {n:,} × {p:,} over iris",
                        format_times(time, iris[action]),
                        time / iris[action],
                        at_most=2,
                    )
