"""Regenerate the screenshots in images/ from the running dashboard: make screenshots."""

from pathlib import Path

from tests.browser.figures import open_editor
from tests.browser.helpers import launch_chromium, open_url, run_server

VIEWS = {
    "overview": "/?dataset=iris",
    "circle": "/components?dataset=wine&components_tab=Correlation+circle",
    "biplot": "/projection?dataset=wine&arrows=8&outline=new",
    "editor": "/projection?dataset=wine&arrows=8&outline=new",
    "reconstruct": "/reconstruct?dataset=digits&row=4&n_components=12",
    "classify": "/classify?dataset=breast-cancer",
}


def main():
    with run_server() as (url, _), launch_chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768}, device_scale_factor=1.5)
        for name, view in VIEWS.items():
            open_url(page, url + view)
            if name == "editor":
                open_editor(page)
            page.screenshot(path=Path(__file__).parent / "images" / f"{name}.png")


if __name__ == "__main__":
    main()
