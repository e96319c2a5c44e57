import pytest
from playwright.sync_api import expect

from tests.browser.helpers import click_element, make_file_payload, open_url, upload_files
from tests.reading.helpers import CLEAN

pytestmark = pytest.mark.needs("chromium")


def test_preview_strikes_skipped_rows_and_changes_roles(page, url):
    frame = CLEAN.assign(mass=CLEAN.mass.mask(CLEAN.index == 1)).rename(columns={"width": "<b>width</b>"})
    open_url(page, url)
    upload_files(page, make_file_payload("table.csv", f"Harvest\n\n{frame.to_csv(index=False)}".encode()))
    click_element(page, "Show the reading", role="link")
    skipped_rows = page.locator(".lens-skipped")
    expect(skipped_rows).to_contain_text(["Harvest", str(CLEAN.length[1])])
    expect(skipped_rows.first.locator("td").last).to_have_css("text-decoration-line", "line-through")
    expect(page.get_by_role("button", name="<b>width</b> Feature")).to_be_visible()

    click_element(page, "mass Feature")
    expect(page.get_by_text("Read 40 rows; 3 features")).to_be_visible()
    expect(skipped_rows).to_have_count(1)
    click_element(page, "mass Label")
    click_element(page, "mass Excluded")
    expect(page.get_by_text("Read 39 rows; 4 features")).to_be_visible()
