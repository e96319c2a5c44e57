"""The figure editor in Chromium, with its files opened in poppler and librsvg."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.figures import (
    find_overlaps,
    open_editor,
    read_pdf_font_sizes,
    read_pdf_words,
    run_program,
    save_figure,
    wait_for_preview,
)
from tests.browser.helpers import (
    click_element,
    download_file,
    drag_mouse,
    enter_text,
    make_file_payload,
    navigate_to,
    open_url,
    select_option,
    toggle_switch,
    upload_files,
    wait_until_idle,
)
from tests.samples import convert_to_bytes, make_measurements

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.needs("pdftotext")]
OKABE_ITO = [(0, 114, 178), (230, 159, 0), (0, 158, 115)]


def read_pixels(path, size=None):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB").resize(size or image.size, Image.Resampling.BOX), dtype=float)


def get_centre(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


@pytest.mark.needs("rsvg-convert")
def test_wine_biplot_becomes_an_85_mm_pdf_in_under_ten_clicks(page, url, tmp_path):
    open_url(page, f"{url}/?dataset=wine")
    page.evaluate("window.clickCount = 0; addEventListener('pointerdown', () => clickCount++, true)")
    navigate_to(page, "Projection")
    toggle_switch(page, "Biplot")
    select_option(page, "Group outlines", "Prediction ellipses")
    open_editor(page)
    page.get_by_label("Title", exact=True).click()
    page.get_by_label("Title", exact=True).fill("Wine cultivars, η² ≥ 0.5")
    page.get_by_role("button", name="Okabe–Ito").click()
    pdf = save_figure(page, "pdf", tmp_path)
    assert page.evaluate("clickCount") == 8

    (width, height), words = read_pdf_words(pdf)
    assert (pdf.name, width) == ("wine-scores-PC1-PC2.pdf", pytest.approx(85, abs=0.01))
    assert read_pdf_font_sizes(pdf) == {8}
    assert {"cultivars,", "η²", "≥", "(36.2%)", "class_2", "flavanoids", "color_intensity"} <= dict(
        words
    ).keys()
    assert find_overlaps(words) == []
    assert all(box[0] >= 0 and box[2] <= width and box[1] >= 0 and box[3] <= height for _, box in words)
    assert [line.split()[-5] for line in run_program("pdffonts", pdf).splitlines()[2:]] == ["yes", "yes"]
    assert len(run_program("pdfimages", "-list", pdf).splitlines()) == 2  # the header alone
    assert "95% prediction ellipses" in page.get_by_label("Draft caption").input_value()

    preview = page.locator("[data-part=preview] > svg")
    assert preview.bounding_box()["width"] == pytest.approx(85 / 25.4 * 96, abs=0.1)
    preview.screenshot(path=tmp_path / "preview.png")
    png, svg = save_figure(page, "png", tmp_path), save_figure(page, "svg", tmp_path)
    with Image.open(png) as image:
        assert (image.width, round(image.info["dpi"][0])) == (int(85 / 25.4 * 600), 600)
    run_program("rsvg-convert", "--dpi-x=600", "--dpi-y=600", "-o", tmp_path / "librsvg.png", svg)
    run_program("pdftoppm", "-r", "600", "-png", "-singlefile", pdf, tmp_path / "poppler")
    expected = read_pixels(png, (40, 40))
    for name in ("preview", "librsvg", "poppler"):
        assert np.abs(read_pixels(tmp_path / f"{name}.png", (40, 40)) - expected).mean() < 2.5, name
    assert np.abs(expected[:, ::-1] - expected).mean() > 10  # what another picture would differ by
    for colour in OKABE_ITO:
        assert (np.abs(read_pixels(tmp_path / "poppler.png") - colour).max(axis=-1) < 2).sum() > 1000


def test_edits_reach_the_chart_the_link_undo_and_the_report(page, url, tmp_path):
    open_url(page, f"{url}/projection?dataset=iris&arrows=4")
    open_editor(page)
    page.get_by_text("Axes", exact=True).click()
    enter_text(page, "Name of setosa", "I. setosa")
    enter_text(page, "PC1 (92.5%) maximum", 9)
    page.get_by_label("Move virginica up").click()
    wait_for_preview(page)
    preview = page.locator("[data-part=preview]")
    expect(preview.locator(".legendtext")).to_have_text(["I. setosa", "virginica", "versicolor"])

    label = preview.locator(".lens-label").filter(has_text="sepal width")
    start = get_centre(label)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + 50, start[1] + 20, steps=3)
    page.mouse.up()
    wait_for_preview(page)
    np.testing.assert_allclose(get_centre(label) - start, (50, 20), atol=4)
    preview.locator(".lens-point").nth(41).dispatch_event("click")
    expect(preview.get_by_text("row 42")).to_be_visible(timeout=30_000)

    click_element(page, "Close")
    page.reload()
    wait_until_idle(page)
    assert page.locator(".lens-plot").evaluate("plot => plot.layout.xaxis.range[1]") == pytest.approx(9)
    expect(page.get_by_text("row 42")).to_be_visible()
    click_element(page, "Undo: edit the figure")
    expect(page.get_by_text("row 42")).to_have_count(0)
    navigate_to(page, "Outliers")
    expect(page.locator(".legendtext").first).to_have_text("I. setosa")
    navigate_to(page, "Export")
    download_file(page, "Report").save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator('svg[width="85mm"] .legendtext').first).to_have_text("I. setosa")
    with Image.open(download_file(page, "as PNG").path()) as image:
        assert image.width == round(85 / 25.4 * 600)


def test_zoomed_webgl_chart_saves_its_view_as_vectors_on_white(page, url, tmp_path):
    page.emulate_media(color_scheme="dark")
    open_url(page, url)
    upload_files(page, make_file_payload("many rows.csv", convert_to_bytes(make_measurements(2100))))
    drag_mouse(page, page.locator(".nsewdrag").first, (0.4, 0.4), (0.6, 0.6))
    zoomed_range = page.locator(".lens-plot").first.evaluate("plot => plot.layout.xaxis.range")
    open_editor(page)
    limits = [float(page.get_by_label(name).first.input_value()) for name in ("minimum", "maximum")]
    np.testing.assert_allclose(limits, zoomed_range, rtol=1e-4)
    enter_text(page, "Width (mm)", 10)
    click_element(page, "Reset style")
    svg = save_figure(page, "svg", tmp_path).read_text(encoding="utf-8")
    assert (svg.count('class="point plotly-customdata"'), "<image" in svg, 'width="85mm"' in svg) == (
        2100,
        False,
        True,
    )
    assert read_pixels(save_figure(page, "png", tmp_path))[2, -2].tolist() == [255, 255, 255]


def test_image_row_is_saved_with_its_captions(page, url, tmp_path):
    open_url(page, f"{url}/components?dataset=digits&components_tab=Loadings")
    open_editor(page)
    _, words = read_pdf_words(pdf := save_figure(page, "pdf", tmp_path))
    assert ({"PC1", "PC8", "(14.9%)"} <= dict(words).keys(), find_overlaps(words)) == (True, [])
    assert run_program("pdfimages", "-list", pdf).count(" rgb ") == 8


def test_reconstruction_curve_is_saved_at_slide_size(page, url, tmp_path):
    open_url(page, f"{url}/reconstruct?dataset=wine&row=7")
    click_element(page, "Edit and save the error curve")
    page.get_by_role("button", name="Slide", exact=True).click()
    size, words = read_pdf_words(pdf := save_figure(page, "pdf", tmp_path))
    assert (size, read_pdf_font_sizes(pdf)) == (pytest.approx([254, 143], abs=0.01), {16})
    assert "row 7" in " ".join(word for word, _ in words)


def test_charts_combine_into_a_lettered_figure(page, url, tmp_path):
    open_url(page, f'{url}/projection?dataset=wine&y=3&panels=["scores","scree"]')
    open_editor(page)
    click_element(page, "Add to the combined figure")
    expect(page.get_by_text("This is panel C")).to_be_visible()
    click_element(page, "Close")
    select_option(page, "Y axis", "PC2")
    navigate_to(page, "Export")
    click_element(page, "Combined figure", "tab")
    click_element(page, "Two columns")
    enter_text(page, "Text (pt)", 7)
    (width, _), words = read_pdf_words(pdf := save_figure(page, "pdf", tmp_path))
    boxes = dict(words)
    assert (width, read_pdf_font_sizes(pdf), find_overlaps(words)) == (pytest.approx(175, abs=0.01), {7}, [])
    assert boxes["A"][1] == boxes["B"][1] < boxes["PC2"][1] < boxes["C"][1] < boxes["PC3"][1]
    assert boxes["B"][0] - boxes["A"][0] == pytest.approx(87.5, abs=0.01)
