"""Each page of a wide and of a square table, once the fit is there, against the same page on iris."""

from benchmarks.harness import Result, format_times, open_timed_page, wait_until_painted, write_csv_file
from tests.browser.helpers import launch_chromium, navigate_to, open_url, run_server, upload_files

CHART_PAGES = ("Explore", "Components", "Projection", "Outliers", "Reconstruct")


def measure_first_visits(page, message_sizes):
    """Yield (title, seconds to the first chart, bytes until the page is idle). Tables have no time."""
    for title in CHART_PAGES:
        message_sizes.clear()
        page.get_by_test_id("stTopNavLink").filter(has_text=title).last.click()
        yield title, wait_until_painted(page), sum(message_sizes)
    navigate_to(page, "Data")
    message_sizes.clear()
    page.get_by_role("tab", name="Summary").click()
    navigate_to(page, "Data")
    yield "Summary", None, sum(message_sizes)
    navigate_to(page, "Overview")


def run_benchmark():
    with launch_chromium() as browser, run_server() as (url, _), open_timed_page(browser) as page:
        sizes = []
        page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda frame: sizes.append(len(frame)))
        )
        open_url(page, f"{url}/?dataset=wine")
        list(measure_first_visits(page, sizes))  # triggers the lazy imports
        open_url(page, f"{url}/?dataset=iris")
        iris = {title: seconds for title, seconds, _ in measure_first_visits(page, sizes)}
        for n, p in ((200, 20_000), (2000, 2000)):
            upload_files(page, write_csv_file(n, p))
            for title, seconds, byte_count in measure_first_visits(page, sizes):
                name = f"{title}, {n:,} × {p:,}"
                if seconds:
                    yield Result(
                        f"{name}, over iris",
                        format_times(seconds, iris[title]),
                        seconds / iris[title],
                        at_most=2,
                    )
                yield Result(f"{name}, sent", "", byte_count / 1e6, " MB", at_most=2)
