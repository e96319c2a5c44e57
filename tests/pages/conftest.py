import runpy

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.util import patch_config_options

from pca_lens.outputs.plotting.rendering import render_for_screen
from pca_lens.reading import Source
from pca_lens.ui import charts, page_frame
from pca_lens.ui.session_state import Session
from pca_lens.ui.sidebar import show_sidebar
from tests.paths import PROJECT_DIRECTORY
from tests.samples import convert_to_bytes

TEXT_ELEMENTS = ("markdown", "caption", "info", "warning", "error", "success", "code", "metric", "subheader")


def run_page(page):
    """What app.py does, for a given `page`, since AppTest cannot follow its navigation."""
    directory = PROJECT_DIRECTORY / "pages"
    st.navigation([st.Page(file) for file in sorted(directory.glob("*.py"))], position="hidden")
    with page_frame.render_page_frame(page):
        show_sidebar()
        runpy.run_path(directory / f"{page}.py")


class AppDriver:
    """The dashboard without a browser. `charts` are those of the last run."""

    def __init__(self, monkeypatch):
        self.test = AppTest.from_string(
            "import streamlit as st\nst.session_state.run_page()", default_timeout=60
        )
        self.session = self.test.session_state.session = Session()
        self.charts = []
        show_chart = charts.show_chart

        def record_chart(study, chart, *arguments, **handlers):
            show_chart(study, chart, *arguments, **handlers)
            self.charts.append(render_for_screen(chart))

        monkeypatch.setattr(charts, "show_chart", record_chart)
        # These two look for pages beside the main script, which here is a temporary file.
        monkeypatch.setattr(st, "page_link", lambda page, label, **_: st.markdown(label))
        monkeypatch.setattr(st, "switch_page", lambda page: None)

    def run(self):
        self.charts.clear()
        self.test.run()
        assert not self.test.exception, "\n".join(
            [*self.test.exception[0].stack_trace[-3:], self.test.exception[0].message]
        )
        return self

    def open_page(self, page, **changes):
        self.test.session_state.run_page = lambda: run_page(page)
        self.session.update(changes)
        assert self.session.messages == []
        return self.run()

    def upload_table(self, content):
        self.session.open_upload(Source.of("table.csv", convert_to_bytes(content)))
        return self

    def get_widget(self, kind, label):
        widgets = {
            widget.label.replace("\\", ""): widget for widget in reversed(list(getattr(self.test, kind)))
        }
        assert label in widgets, f"no {kind} {label!r} among {list(widgets)}"
        return widgets[label]

    def set_value(self, kind, label, value):
        self.get_widget(kind, label).set_value(value)
        return self.run()

    def click_button(self, label):
        return self.set_value("button", label, True)

    @property
    def figure(self):
        return self.charts[0].build_figure()

    @property
    def text(self):
        texts = [element.value for kind in TEXT_ELEMENTS for element in getattr(self.test, kind)]
        return "\n".join([*texts, *(chart.caption for chart in self.charts)]).replace("\\", "")


@pytest.fixture
def app(monkeypatch):
    with patch_config_options({"client.showErrorDetails": "full"}):
        yield AppDriver(monkeypatch)
