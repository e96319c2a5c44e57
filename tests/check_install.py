"""Install the project into a clean environment and use it from another directory.

    python -m tests.check_install [REQUIREMENT]

Without a requirement, such as git+file:///path/to/clone, it builds a wheel and installs that.
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
from importlib.metadata import distributions
from pathlib import Path

from tests.browser.figures import open_editor, read_pdf_words, save_figure
from tests.browser.helpers import launch_chromium, open_url, run_server
from tests.paths import PROJECT_DIRECTORY
from tests.samples import convert_to_bytes, make_measurements

LESSON = """version = 1
title = "Week 1"

[[step]]
view = "projection?dataset=t.csv"
text = "Look at the scores."
"""


def check_installation(directory, requirement):
    if requirement is None:
        subprocess.run(
            [sys.executable, "-m", "build", "--wheel", "--outdir", directory, PROJECT_DIRECTORY],
            check=True,
            capture_output=True,
        )
        requirement = next(directory.glob("*.whl"))
    venv.create(directory / "env", with_pip=True)
    bin_directory = directory / "env" / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run(
        [bin_directory / "python", "-m", "pip", "install", "--quiet", "--no-compile", requirement],
        check=True,
    )

    installed = next(distributions(name="pca-lens", path=[str(next(directory.rglob("site-packages")))]))
    files = [file for file in installed.files if not file.parts[0].endswith((".dist-info", ".."))]
    assert {file.parts[0] for file in files} == {"pca_core", "pca_lens"}
    assert [file for file in files if file.suffix == ".pyc"] == []

    (directory / "t.csv").write_bytes(convert_to_bytes(make_measurements()))
    output = subprocess.check_output(
        [bin_directory / "pca-lens", "report", "t.csv", "--json", "--html", "r.html"], cwd=directory
    )
    assert json.loads(output)["rows"] == 40
    assert "Findings" in (directory / "r.html").read_text(encoding="utf-8")
    (course := directory / "course").mkdir()
    (directory / "t.csv").move_into(course)
    (course / "week1.toml").write_text(LESSON, encoding="utf-8")
    command = (bin_directory / "pca-lens", "--course", course, "--no-browser", "--port")
    with run_server(command=command, directory=directory) as (url, _), launch_chromium() as browser:
        page = browser.new_page()
        open_url(page, f"{url}/projection?dataset=wine")
        assert page.locator(".xtitle").text_content() == "PC1 (36.2%)"
        assert page.get_by_text("1GB per file").count() == 1, "the app's own configuration was not read"
        open_url(page, f"{url}/learn?lesson=by-hand&step=3")
        assert page.get_by_text("by hand, 3 of 4").count() == 1, "the built-in lessons were not installed"
        open_url(page, f"{url}/?lesson=week1.toml")
        assert page.get_by_text("Look at the scores.").count() == 1
        open_editor(page)
        assert "PC1" in dict(read_pdf_words(save_figure(page, "pdf", directory))[1])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        check_installation(Path(temporary_directory), sys.argv[1] if sys.argv[1:] else None)
    print("The installed command and dashboard work.")
