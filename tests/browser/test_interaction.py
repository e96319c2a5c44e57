import io
import sys

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser import helpers
from tests.browser.helpers import (
    click_element,
    drag_mouse,
    make_file_payload,
    navigate_to,
    open_url,
    select_option,
    toggle_switch,
    upload_files,
    wait_until_idle,
)
from tests.samples import (
    MARKUP_STRINGS,
    analyse_content,
    convert_to_bytes,
    encode_image,
    make_markup_table,
    make_measurements,
)

pytestmark = pytest.mark.needs("chromium")
PAGES = [
    "Data",
    "Explore",
    "Components",
    "Projection",
    "Outliers",
    "Reconstruct",
    "Classify",
    "Learn",
    "Export",
    "Overview",
]
TABLE = make_measurements()
RIGHT_HALF_POLYGON = (0.5, 0.01), (0.99, 0.01), (0.99, 0.99), (0.5, 0.99)


def get_x_title(page):
    return page.locator(".xtitle").first


def test_deep_link_as_first_request_under_plain_streamlit(page):
    command = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true", "--server.port")
    with helpers.run_server(command=command) as (url, _):
        open_url(page, f"{url}/projection?dataset=wine&x=3")
        expect(get_x_title(page)).to_have_text("PC3 (11.1%)")
        expect(page.get_by_test_id("stSidebarNav")).to_have_count(0)


def test_command_opens_its_file(page, tmp_path):
    (tmp_path / "mine.csv").write_bytes(convert_to_bytes(TABLE))
    with helpers.run_server(tmp_path / "mine.csv") as (url, _):
        open_url(page, url)
        expect(get_x_title(page)).to_have_text(analyse_content(TABLE).get_axis_title(0))


def test_upload_persists_across_pages(page, url):
    open_url(page, url)
    upload_files(page, make_file_payload("mine.csv", convert_to_bytes(TABLE)))
    navigate_to(page, "Explore")
    navigate_to(page, "Projection")
    expect(get_x_title(page)).to_have_text(analyse_content(TABLE).get_axis_title(0))
    page.go_back()
    expect(get_x_title(page)).to_have_text("length")


def test_url_restores_the_view(page, url):
    open_url(page, f"{url}/projection")
    select_option(page, "Dataset", "Wine")
    select_option(page, "Y axis", "PC3")
    toggle_switch(page, "Biplot")
    page.reload()
    wait_until_idle(page)
    expect(page.locator(".ytitle")).to_have_text("PC3 (11.1%)")
    expect(page.get_by_text("Arrows are the loadings")).to_be_visible()


def test_markup_is_escaped_on_every_page(page, url):
    open_url(page, url)
    upload_files(page, make_file_payload("![a](b) *x*.csv", convert_to_bytes(make_markup_table())))
    assert {" ".join(text.split()) for text in MARKUP_STRINGS} <= set(
        page.locator(".legendtext").all_text_contents()
    )
    for title in PAGES:
        navigate_to(page, title)
        for tab in page.get_by_role("tab").all() or [None]:
            if tab:
                tab.click()
                wait_until_idle(page)
            main = page.get_by_test_id("stMain")
            assert (
                main.locator("img[alt=a], b:text-is('x'), i:text-is('kind'), tspan:text-is('x')").count() == 0
            )
            assert "fault in PCA Lens" not in main.inner_text()


def test_pasted_cells_and_several_images_open(page, url):
    open_url(page, url)
    click_element(page, "Paste or type a table")
    page.get_by_role("dialog").get_by_role("textbox").fill(TABLE.to_csv(sep="\t", index=False))
    click_element(page, "Analyse")
    expect(get_x_title(page)).to_have_text(analyse_content(TABLE).get_axis_title(0))
    pixels = np.random.default_rng(0).integers(0, 256, (5, 9, 9))
    upload_files(
        page,
        [make_file_payload(f"{n}.png", encode_image(each)) for n, each in enumerate(pixels)],
        "5 images",
    )
    expect(page.get_by_text("5 rows · 81 features")).to_be_visible()


def test_table_is_typed_into_the_grid(page, url):
    open_url(page, url)
    click_element(page, "Paste or type a table")
    click_element(page, "Type into a grid", "tab")
    grid = page.get_by_role("dialog").get_by_test_id("stDataFrame")
    box = grid.bounding_box()
    for column, cells in enumerate(["124", "254"]):
        page.mouse.click(box["x"] + (column + 0.5) * box["width"] / 6 + 20, box["y"] + 52)
        for cell in cells:
            for key in (cell, "Enter"):
                page.wait_for_timeout(300)
                page.keyboard.press(key)
    page.wait_for_timeout(500)
    click_element(page, "Analyse the grid")
    expect(get_x_title(page)).to_have_text(analyse_content("1,2\n2,5\n4,4").get_axis_title(0))


@pytest.mark.parametrize("n", [300, 40_000])
def test_lasso_selects_among_all_rows(page, url, n):
    frame = make_measurements(n)
    open_url(page, f"{url}/projection")
    upload_files(page, make_file_payload("rows.csv", convert_to_bytes(frame)))
    low, high = page.locator(".lens-plot").evaluate("plot => plot.layout.xaxis.range")
    drag_mouse(page, page.locator(".nsewdrag"), *RIGHT_HALF_POLYGON)
    selected = int(page.get_by_role("heading", name="rows selected").inner_text().split()[0].replace(",", ""))
    pixel_width = (high - low) / 500
    counts = [
        (analyse_content(frame).get_component_scores(0) > (low + high) / 2 + tolerance).sum()
        for tolerance in (pixel_width, -pixel_width)
    ]
    assert counts[0] <= selected <= counts[1]


def test_lasso_selects_in_three_dimensions(page, url):
    open_url(page, f"{url}/projection?dataset=iris&z=3&rows=1-50,101-150")
    page.locator(".lens-plot").hover()
    page.get_by_role("button", name="Lasso Select").click()
    # The lasso ends between the blue points of setosa and the green ones of virginica, as drawn.
    canvas = page.locator(".gl-container canvas")
    red, green, blue = np.asarray(Image.open(io.BytesIO(canvas.screenshot())), dtype=int).T[:3]
    first_green = np.flatnonzero(((green - red > 80) & (green > blue)).any(axis=1))[0]
    last_blue = np.flatnonzero(((blue - red > 80) & (blue - green > 30))[: len(red) // 2].any(axis=1))[-1]
    edge = (last_blue + first_green) / 2 / len(red)
    drag_mouse(page, canvas, (0.01, 0.1), (edge, 0.1), (edge, 0.9), (0.01, 0.9))
    expect(page.get_by_role("heading", name="50 rows selected")).to_be_visible()


def test_zooming_into_a_large_table_reveals_its_points(page, url):
    open_url(page, url)
    upload_files(page, make_file_payload("rows.csv", convert_to_bytes(make_measurements(40_000))))
    expect(page.get_by_text("The shading shows all 40,000 rows")).to_be_visible()
    drag_mouse(page, page.locator(".nsewdrag").first, (0.6, 0.35), (0.7, 0.45))
    expect(page.get_by_text("rows in the zoomed range are drawn")).to_be_visible()


def test_selection_is_linked_across_the_pairplot(page, url):
    open_url(page, f"{url}/explore")
    drag_mouse(page, page.locator('.nsewdrag[data-subplot="xy3"]'), (0.02, 0.7), (0.7, 0.99))
    selected_counts = page.locator(".lens-plot").evaluate(
        "plot => plot.data.filter(t => t.customdata).map(t => t.selectedpoints.length)"
    )
    assert selected_counts == [50, 0, 0] * 6


def test_click_shows_contributions_and_hover_shows_a_thumbnail(page, url):
    open_url(page, f"{url}/outliers")
    page.locator(".scatterlayer .point").nth(41).click(force=True)
    expect(page.get_by_text("Why row 42 lies where it does")).to_be_visible()
    open_url(page, f"{url}/projection?dataset=digits")
    page.locator(".scatterlayer .point").first.hover(force=True)
    expect(page.locator(".lens-thumbnail")).to_be_visible()
