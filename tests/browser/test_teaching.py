import zipfile

import numpy as np
import pytest
import segno
from playwright.sync_api import expect

from tests.browser.helpers import (
    click_element,
    download_file,
    drag_mouse,
    enter_text,
    find_free_port,
    make_file_payload,
    navigate_to,
    open_url,
    run_server,
    select_option,
    upload_files,
    wait_until_idle,
)
from tests.browser.proxy import run_nginx
from tests.browser.test_canvases import assert_reconstruction
from tests.samples import analyse_bundled, convert_to_bytes, make_measurements

pytestmark = pytest.mark.needs("chromium")
PHONE, PROJECTOR = {"width": 390, "height": 844}, {"width": 1280, "height": 720}


def expect_step(page, number):
    expect(page.locator(".st-key-lesson")).to_contain_text(f", {number} of ", timeout=30_000)
    wait_until_idle(page)


def submit_answer(page, text, expected):
    enter_text(page, "Your answer", text)
    expect(page.locator(".st-key-verdict")).to_contain_text(expected, timeout=30_000)


def add_step(page, question, table, row, column):
    click_element(page, "Add this view to a lesson")
    enter_text(page, "Question", question)
    for label, option in {"Table with the answer": table, "Row": row, "Column": column}.items():
        page.get_by_role("dialog").get_by_role("combobox", name=label).click()
        page.get_by_role("option", name=option, exact=True).click()
        wait_until_idle(page)
    click_element(page, "Add the step")


def build_course(page, url, table, directory):
    open_url(page, url)
    upload_files(page, make_file_payload("field trip.csv", convert_to_bytes(table)))
    page.get_by_text("Teach", exact=True).click()
    add_step(page, "How much does PC1 explain?", "Eigenvalues", "PC1", "variance_ratio")
    navigate_to(page, "Projection")
    select_option(page, "Y axis", "PC3")
    add_step(page, "Where is row 2 on PC3?", "Scores", "2", "PC3")
    select_option(page, "Scaling", "Centre only")
    navigate_to(page, "Components")
    add_step(page, "What is the first eigenvalue?", "Eigenvalues", "PC1", "eigenvalue")
    open_url(page, f"{url}/learn?dataset=upload&learn_tab=Lessons")  # the draft outlasts a reload
    zipfile.ZipFile(download_file(page, "Download the course (3 steps)").path()).extractall(directory)


@pytest.mark.needs("nginx")
def test_lesson_on_an_upload_is_completed_on_a_phone_behind_a_proxy(page, url, new_context, tmp_path):
    table = make_measurements()
    values = table.select_dtypes("number").to_numpy()
    scaled = (values - values.mean(axis=0)) / values.std(axis=0, ddof=1)
    left, singular_values, _ = np.linalg.svd(scaled, full_matrices=False)
    variances = np.linalg.eigvalsh(np.cov(values.T))
    build_course(page, url, table, tmp_path / "course")

    port, proxy_port = find_free_port(), find_free_port()
    public_url = f"http://course.localhost:{proxy_port}/pca/"  # Chromium resolves it to loopback
    arguments = ("--course", tmp_path / "course", "--public-url", public_url)
    with run_server(*arguments, port=port, path="/pca"), run_nginx(tmp_path, proxy_port, port):
        phone, failures = new_context(is_mobile=True).new_page(), []
        phone.set_viewport_size(PHONE)
        phone.on("pageerror", lambda error: failures.append(str(error)))
        open_url(phone, f"{public_url}?lesson=my-lesson.toml")
        ratio = singular_values[0] ** 2 / np.sum(singular_values**2)
        expect(phone.locator(".xtitle").first).to_have_text(f"PC1 ({ratio:.1%})")
        submit_answer(phone, f"{variances[-1] / variances.sum():.2%}", "not standardised")
        submit_answer(phone, f"{ratio:.1%}", "Correct")
        click_element(phone, "Next")
        expect_step(phone, 2)
        expect(phone.locator(".ytitle")).to_contain_text("PC3")
        submit_answer(phone, f"{left[1, 2] * singular_values[2]:.4g}", "Correct")
        phone.reload()
        expect(phone.locator(".st-key-verdict")).to_contain_text("Correct", timeout=30_000)
        wait_until_idle(phone)
        click_element(phone, "Next")
        expect_step(phone, 3)
        submit_answer(phone, f"{variances[-1] * 39 / 40:.4g}", "divided by n")
        submit_answer(phone, f"{variances[-1]:.4g}", "Correct")
        expect(phone.get_by_text("3 of 3 answered correctly")).to_be_visible()
        assert phone.url.startswith(f"{public_url}components?dataset=field+trip.csv")
        assert phone.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth") == PHONE["width"]

        open_url(phone, f"{public_url}learn?learn_tab=Lessons")
        phone.get_by_test_id("stPopoverButton").filter(has_text="Link").first.click()
        expect(phone.get_by_text(f"{public_url}?lesson=my-lesson.toml")).to_be_visible()
        assert failures == []


def test_double_click_and_browser_history_keep_the_step_with_its_view(page, url):
    open_url(page, f"{url}/learn?lesson=by-hand&step=2")
    page.get_by_role("button", name="Next").dblclick(delay=150)
    expect_step(page, 3)
    expect(page.get_by_role("tab", name="Playground")).to_have_attribute("aria-selected", "true")
    for number in (2, 1):
        click_element(page, "Back")
        expect_step(page, number)
    for number, tab in [(2, "Step by step"), (3, "Playground")]:
        page.go_back()
        expect_step(page, number)
        expect(page.get_by_role("tab", name=tab)).to_have_attribute("aria-selected", "true")


def measure_overflow(page):
    page.wait_for_timeout(300)
    return page.get_by_test_id("stMain").evaluate("main => main.scrollHeight - main.clientHeight")


def test_presentation_mode_steps_by_key_and_fits_each_demonstration(page, url):
    page.set_viewport_size(PROJECTOR)
    open_url(page, f"{url}/reconstruct?lesson=digits")
    page.keyboard.press("p")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    overflows = {"Eigenimages": measure_overflow(page)}
    page.keyboard.press("ArrowRight")
    expect_step(page, 2)
    for tab in ("Slider", "Reconstructions by k", "Linear combination", "Score plane"):
        click_element(page, tab, "tab")
        overflows[tab] = measure_overflow(page)

    page.keyboard.press("q")
    expect(page.get_by_role("dialog").locator("code").first).to_have_text(page.url, timeout=30_000)
    code = segno.make_qr(page.url).png_data_uri(scale=8)
    expect(page.get_by_role("dialog").locator("img")).to_have_attribute("src", code)

    open_url(page, f"{url}/learn?lesson=by-hand&step=3")  # the mode outlasts a reload
    for tab in ("Playground", "Animation"):
        click_element(page, tab, "tab")
        overflows[tab] = measure_overflow(page)
    assert {tab: pixels for tab, pixels in overflows.items() if pixels} == {}

    open_url(page, f"{url}/projection?lesson=svd&dataset=iris-uci")
    caption, point = (
        page.locator(".lens-chart figcaption").bounding_box(),
        page.locator(".scatterlayer .point").first,
    )
    assert caption["y"] + caption["height"] <= PROJECTOR["height"]
    enlarged_width = point.bounding_box()["width"]
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()
    page.wait_for_function("document.querySelector('.lens-plot').renderKey.at(-1) === 1")
    wait_until_idle(page)
    assert point.bounding_box()["width"] < enlarged_width / 1.2


def test_handout_works_from_disk_with_the_network_off(page, url, tmp_path):
    digits = analyse_bundled("digits", rows="1-300").matrix.values
    open_url(page, f"{url}/reconstruct?dataset=digits&rows=1-300&row=7")
    page.get_by_text("Teach", exact=True).click()
    download_file(page, "Offline handout").save_as(tmp_path / "handout.html")
    page.goto("about:blank")
    page.context.set_offline(True)
    requests = []
    page.on("request", lambda request: requests.append(request.url.partition(":")[0]))
    page.goto((tmp_path / "handout.html").as_uri(), timeout=120_000)

    slider = page.get_by_role("slider", name="Components")
    expect(slider).to_have_value("10", timeout=120_000)
    slider.fill("25")
    assert assert_reconstruction(page, digits, [6], 16) == 25
    page.get_by_role("combobox", name="Row").select_option(label="row 300")
    assert assert_reconstruction(page, digits, [299], 16) == 25
    page.get_by_role("button", name="Parabola").click()
    expect(page.locator("[data-part=xy]")).to_have_text("0.000000")

    scores, pairs = page.locator(".lens-plot").nth(0), page.locator(".lens-plot").nth(1)
    scores.scroll_into_view_if_needed()
    drag_mouse(
        page, scores.locator(".nsewdrag"), (0.5, 0.1), (0.9, 0.1), (0.9, 0.9), (0.5, 0.9), is_served=False
    )
    script = (
        "plot => plot._fullData.flatMap(trace => (trace.selectedpoints ?? []).map(i => trace.customdata[i]))"
    )
    assert 0 < len(set(scores.evaluate(script))) < 300
    assert set(pairs.evaluate(script)) == set(scores.evaluate(script))
    assert set(requests) <= {"file", "data", "blob"}
