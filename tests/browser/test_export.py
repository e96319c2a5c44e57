import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from pca_lens.export.report import build_report
from tests.browser.helpers import (
    click_element,
    download_file,
    make_file_payload,
    navigate_to,
    open_url,
    select_option,
    upload_files,
    wait_until_idle,
)
from tests.samples import (
    MARKUP_STRINGS,
    analyse_content,
    convert_to_bytes,
    make_markup_table,
    make_measurements,
)

pytestmark = pytest.mark.needs("chromium")


def test_tables_and_settings_download_and_settings_apply(page, url):
    frame = make_measurements()
    open_url(page, f"{url}/export")
    upload_files(page, make_file_payload("first.csv", convert_to_bytes(frame)))
    select_option(page, "Scaling", "Pareto")
    click_element(page, "Tables", "tab")
    expected = analyse_content(frame, scale="pareto").get_component_scores(1)
    np.testing.assert_allclose(pd.read_csv(download_file(page, "Scores").path()).PC2, expected)
    np.testing.assert_allclose(
        pd.read_excel(download_file(page, "workbook").path(), "Scores", engine="openpyxl").PC2, expected
    )
    click_element(page, "Link and settings", "tab")
    saved = download_file(page, "Settings").path().read_bytes()

    upload_files(page, make_file_payload("second.csv", convert_to_bytes(make_measurements(50))))
    click_element(page, "Link and settings", "tab")
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(
        make_file_payload("s.json", saved)
    )
    expect(page.get_by_text("Applied preset = measurements and scale = pareto")).to_be_visible()
    wait_until_idle(page)
    navigate_to(page, "Overview")
    expect(page.get_by_text("50 rows · 4 features · Pareto-scaled")).to_be_visible()


def test_report_renders_offline_and_escapes_markup(page, tmp_path):
    file, requests, study = tmp_path / "report.html", [], analyse_content(make_markup_table(), flip=[2])
    file.write_text(build_report(study), encoding="utf-8")
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    expect(page.locator(".js-plotly-plot")).to_have_count(6)
    expect(page.locator(".legendtext").filter(has_text=MARKUP_STRINGS[1]).first).to_be_visible()
    expect(
        page.get_by_role("cell", name=f"{study.get_component_scores(1)[0]:.6g}", exact=True)
    ).to_be_visible()
    assert [each for each in requests if not re.match("data:|blob:", each)] == [file.as_uri()]
    assert download_file(page, "as SVG").suggested_filename.endswith(".svg")
