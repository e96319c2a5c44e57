"""The user's work outlasts a reload, a lost connection, a restart and a wrong file, and stays private."""

import re

import pytest
from playwright.sync_api import expect

from pca_lens.analysis.downsampling import MAX_POINT_COUNT
from pca_lens.export.settings import Settings
from pca_lens.project import Project
from tests.browser import helpers
from tests.browser.helpers import (
    click_element,
    drag_mouse,
    enter_text,
    make_file_payload,
    navigate_to,
    open_url,
    select_option,
    start_upload,
    upload_files,
    wait_until_idle,
)
from tests.samples import analyse_content, convert_to_bytes, make_measurements

pytestmark = pytest.mark.needs("chromium")
TABLE = make_measurements().rename(index="plot {}".format).rename_axis("name").reset_index()
PAYLOAD = make_file_payload("mine.csv", convert_to_bytes(TABLE))
TIMEOUT_MS = 60_000


def upload_work(page):
    """Reach the state of `set_up_work` in one step, by uploading the table with its settings."""
    study = analyse_content(TABLE, scale="pareto", leave_out="4, 8")
    settings = Settings.from_study(study, Project().update({"scores.y": 3})).encode()
    start_upload(page, [PAYLOAD, make_file_payload("settings.json", settings)])
    expect_work(page)


def open_work(page, url):
    open_url(page, f"{url}/projection?dataset=upload")  # which draws no chart
    upload_work(page)


def set_up_work(page, url):
    open_url(page, f"{url}/projection")
    upload_files(page, PAYLOAD)
    select_option(page, "Scaling", "Pareto")
    enter_text(page, "Lasso rows in the chart, or type their names or numbers", "plot 3, plot 7")
    click_element(page, "Exclude and refit")
    select_option(page, "Y axis", "PC3")


def expect_work(page):
    expected = analyse_content(TABLE, scale="pareto", leave_out="4, 8").get_axis_title(2)
    expect(page.locator(".ytitle").first).to_have_text(expected, timeout=TIMEOUT_MS)
    wait_until_idle(page)


def drop_connection(page):
    page.evaluate("window.closedSocket = socket; socket.close()")
    page.wait_for_function("socket !== closedSocket && socket.readyState === 1")


def download_project(page):
    navigate_to(page, "Export")
    click_element(page, "Project", "tab")
    with page.expect_download() as download_info:
        page.get_by_test_id("stDownloadButton").get_by_role("button").click()
    return download_info.value


def test_reload_and_reconnect_keep_the_work_and_a_second_visitor_sees_nothing(page, url, new_context):
    page.add_init_script(helpers.EXPOSE_SOCKET)
    set_up_work(page, url)
    page.reload()
    expect_work(page)
    drop_connection(page)
    click_element(page, "Undo: set Y axis to PC3")
    expect(page.locator(".ytitle")).to_contain_text("PC2", timeout=TIMEOUT_MS)
    page.keyboard.press("Control+Shift+Z")
    expect_work(page)
    assert page.url == f"{url}/projection?dataset=upload"

    visitor = new_context().new_page()
    open_url(visitor, page.url)
    expect(visitor.get_by_text("only its owner's browser can see")).to_be_visible(timeout=TIMEOUT_MS)
    assert not re.search("mine.csv|plot 1|Pareto", visitor.content())


def test_restart_asks_for_the_file_and_reapplies_the_work(page):
    port = helpers.find_free_port()
    with helpers.run_server(port=port) as (url, _):
        open_work(page, url)
    with helpers.run_server(port=port):
        request = page.get_by_text("“mine.csv” is no longer in the server's memory")
        expect(request).to_be_visible(timeout=TIMEOUT_MS)  # the open page reconnects by itself
        page.reload()
        expect(request).to_be_visible(timeout=TIMEOUT_MS)
        start_upload(page, PAYLOAD)
        expect_work(page)


def test_connection_lost_during_the_first_analysis(shared_page):
    navigate_to(page := shared_page, "Overview")
    start_upload(page, make_file_payload("large.csv", convert_to_bytes(make_measurements(100_000))))
    page.wait_for_selector('[data-test-script-state="running"]')
    drop_connection(page)
    expect(page.get_by_text("100,000 rows · 4 features")).to_be_visible(timeout=TIMEOUT_MS)
    click_element(page, "Remove my data")  # so that no later test draws this table


def test_project_reopens_for_a_colleague_and_removal_deletes_the_download(page, url, new_context, tmp_path):
    open_work(page, url)
    download = download_project(page)
    download.save_as(path := tmp_path / download.suggested_filename)
    assert page.request.get(download.url).ok
    click_element(page, "Remove my data")
    expect(page.get_by_text("Your data is removed")).to_be_visible(timeout=TIMEOUT_MS)
    assert page.request.get(download.url).status == 404
    assert "mine" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    open_url(page, f"{url}/?dataset=upload")
    expect(page.get_by_text("Upload it again")).to_be_visible(timeout=TIMEOUT_MS)

    colleague = new_context().new_page()
    open_url(colleague, f"{url}/?dataset=upload")
    start_upload(colleague, path)
    expect_work(colleague)
    with helpers.run_server(path) as (command_url, _):
        colleague.goto(command_url)
        expect_work(colleague)


def test_failed_upload_and_empty_paste_change_nothing(shared_page):
    navigate_to(page := shared_page, "Projection")
    upload_work(page)
    start_upload(page, make_file_payload("letter.txt", b"Dear Sir,\nthank you.\n"))
    expect(page.get_by_text("“letter.txt” was not opened")).to_be_visible(timeout=TIMEOUT_MS)
    expect_work(page)
    click_element(page, "Paste or type a table")
    click_element(page, "Analyse")
    expect(page.get_by_text("The table is empty")).to_be_visible(timeout=TIMEOUT_MS)
    page.locator("textarea").fill(text := "1,2\n2,1\n4,5\n7,3")
    click_element(page, "Analyse")
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Yours: pasted.txt")
    click_element(page, "Paste or type a table")
    expect(page.locator("textarea")).to_have_value(text)
    page.keyboard.press("Escape")
    click_element(page, "Back to mine.csv")
    expect_work(page)


def test_double_click_excludes_one_row(shared_page):
    navigate_to(page := shared_page, "Outliers")
    select_option(page, "Dataset", "Wine")
    for delay_ms in (0, 300):
        page.get_by_role("button", name="Exclude and refit").dblclick(delay=delay_ms)
        wait_until_idle(page)
        assert re.search(r"leave_out=\d+($|&)", page.url)
        page.keyboard.press("Control+Z")
        expect(page.get_by_role("button", name="Redo: exclude 1 row")).to_be_visible(timeout=TIMEOUT_MS)
        wait_until_idle(page)


def test_lasso_skips_the_rows_that_the_legend_hides(shared_page):
    navigate_to(page := shared_page, "Projection")
    for row_count in (300, MAX_POINT_COUNT + 500):  # the browser has all the rows, or a sample
        frame = make_measurements(row_count)
        upload_files(page, make_file_payload(f"sites-{row_count}.csv", convert_to_bytes(frame)))
        page.locator(".legend .traces").filter(has_text="north").locator(".legendtoggle").click()
        page.wait_for_timeout(600)  # Plotly waits for a double click
        corners = (0.002, 0.002), (0.998, 0.002), (0.998, 0.998), (0.002, 0.998)
        drag_mouse(page, page.locator(".nsewdrag"), *corners)
        expected = f"{(frame.site != 'north').sum():,} rows selected"
        expect(page.get_by_text(expected)).to_be_visible(timeout=TIMEOUT_MS)
