"""The figure editor. Its form and its preview run in web/editor.js, which sends back a whole FigureStyle."""

import base64
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import msgspec
import streamlit as st

from pca_lens.analysis import Study
from pca_lens.export.captions import draft_caption
from pca_lens.export.figure_files import convert_svg
from pca_lens.export.summary import build_file_stem
from pca_lens.notes import Problem
from pca_lens.outputs.plotting import styling
from pca_lens.outputs.plotting.chart import Chart, get_title
from pca_lens.outputs.plotting.figure_style import (
    DEFAULT_STYLE,
    AxisStyle,
    FigureStyle,
    GroupStyle,
    LegendPosition,
    Marker,
)
from pca_lens.outputs.plotting.sheets import Sheet, build_sheet
from pca_lens.outputs.plotting.text import get_source_text
from pca_lens.outputs.spec import FigureSpec
from pca_lens.specs import convert_values, format_spec, get_literal_values
from pca_lens.ui.components import EventHandler, mount_component
from pca_lens.ui.server import FONT_PATHS, PLOTLY_PATH
from pca_lens.ui.session_state import get_session
from pca_lens.views import MAX_PANEL_COUNT, CombinedFigure, Display

TWO_COLUMN_WIDTH_MM = 175
_MAX_NAME_COUNT = 100


@dataclass
class _EditorState:
    key: str  # of the chart that is being edited
    revision: int = 0  # of the last change that the browser sent
    message: str = ""
    download: Mapping[str, object] | None = None


def is_editor_open(key: str) -> bool:
    state = get_session().page_state.get("editor")
    return state is not None and state.key == key


def open_editor(key: str) -> None:
    get_session().page_state["editor"] = _EditorState(key)


def show_edit_button(label: str, key: str) -> bool:
    """Show a button that opens the editor `key`, and return whether that is open."""
    st.button(label, f"edit-{key}", on_click=open_editor, args=(key,))
    return is_editor_open(key)


def adopt_view(name: str, chart: Chart, view: Mapping[str, Any]) -> None:
    """Store the zoom, the camera and the hidden legend entries of `view`, from chart.js, in the style."""
    style = original = get_session().project.get_style(name)
    for axis, limits in view["ranges"].items():
        if "ticktext" not in (layout := chart.layout.get(axis, {})) and layout.get("type") != "log":
            key = get_source_text(get_title(layout)) or axis
            axis_style = AxisStyle(style.axes.get(key, AxisStyle()).title, *sorted(limits))
            style = style.replace(axes=style.axes | {key: axis_style})
    for group in styling.find_groups(chart):
        if group.trace_index in view["hiddenTraces"]:
            groups = style.groups.get(group.column, frozendict[str, GroupStyle]())
            groups |= {group.name: groups.get(group.name, GroupStyle()).replace(hidden=True)}
            style = style.replace(groups=style.groups | {group.column: groups})
    style = style.replace(eye=tuple(view["eye"])) if view["eye"] else style
    if style != original:
        get_session().update({f"{name}.style": style}, "keep the view in the figure")


def show_chart_editor(study: Study, name: str, chart: Chart, spec: FigureSpec | None = None) -> None:
    """Show the dialog for `chart`, whose style is `name`. With `spec` it can join the combined figure."""
    style = get_session().project.get_style(name)
    sheet, caption = build_sheet(chart, style), draft_caption(study, [(chart, style)])
    handlers: dict[str, EventHandler] = {"close": lambda _: get_session().page_state.pop("editor", None)}
    if spec:
        handlers["combine"] = lambda _: _add_panel(format_spec(spec))
    _mount_editor(study, name, chart.name, sheet, caption, _describe_parts(chart), handlers)


def show_combined_editor(study: Study, sheet: Sheet, caption: str) -> None:
    """Show the editor within the page. It has only the size, since each panel has its own style."""
    name = CombinedFigure.get_name()
    if not is_editor_open(name):
        open_editor(name)
    _mount_editor(study, name, "figure", sheet, caption, None, {})


def get_panel_changes(panels: tuple[str, ...]) -> dict[str, object]:
    """Return the settings for these `panels`. A new combined figure is two columns wide."""
    project, name = get_session().project, CombinedFigure.get_name()
    is_new = not project.get_view(CombinedFigure).panels and name not in project.styles
    return {f"{name}.panels": panels} | (
        {f"{name}.style": {"width_mm": TWO_COLUMN_WIDTH_MM}} if is_new else {}
    )


def _add_panel(text: str) -> None:
    session = get_session()
    panels = tuple(dict.fromkeys([*session.project.get_view(CombinedFigure).panels, text]))
    if len(panels) > MAX_PANEL_COUNT:
        raise Problem(f"The combined figure already has its {MAX_PANEL_COUNT} panels.")
    session.update(get_panel_changes(panels), "add a panel")
    letter = chr(ord("A") + panels.index(text))
    session.page_state["editor"].message = f"This is panel {letter} under Export, Combined figure."


def _describe_parts(chart: Chart) -> dict[str, Any]:
    """List what the form has a field for, with the figure's own values."""
    groups, axes = styling.find_groups(chart), styling.find_axes(chart)
    shown_names = {*axes, *(group.name for group in groups)}
    return {
        "title": get_source_text(get_title(chart.layout)),
        "groups": [asdict(group) for group in groups],
        "axes": [
            {"key": key, "title": get_title(layouts[0]) and key, "hasRange": "ticktext" not in layouts[0]}
            for key, layouts in axes.items()
        ],
        "names": [name for name in styling.list_names(chart) if name not in shown_names][:_MAX_NAME_COUNT],
        "hasPoints": any(map(styling.has_rows, chart.traces)),
        "markers": get_literal_values(Marker),
        "legendPositions": get_literal_values(LegendPosition),
    }


def _store_style(study: Study, name: str, values: Mapping[str, object]) -> None:
    """A group's style and a column's display name go to the style that all figures share."""
    style = convert_values(values, FigureStyle)
    columns = {*study.matrix.labels, *study.features, *study.feature_titles}
    shared = FigureStyle(
        groups=frozendict({column: groups for column, groups in style.groups.items() if column}),
        names=frozendict({key: text for key, text in style.names.items() if key in columns}),
    )
    own = style.replace(
        groups=frozendict({column: groups for column, groups in style.groups.items() if not column}),
        names=frozendict({key: text for key, text in style.names.items() if key not in columns}),
    )
    get_session().update({f"{name}.style": own, f"{Display.get_name()}.style": shared}, "edit the figure")


def _mount_editor(
    study: Study,
    name: str,
    content_name: str,
    sheet: Sheet,
    caption: str,
    parts: Mapping[str, Any] | None,
    handlers: Mapping[str, EventHandler],
) -> None:
    state: _EditorState = get_session().page_state["editor"]

    def change_style(event: Mapping[str, Any]) -> None:
        state.revision = event["revision"]
        _store_style(study, name, event["style"])

    def convert_file(event: Mapping[str, Any]) -> None:
        state.download = {"id": event["id"]}  # which tells the browser that a failed conversion has ended
        content = convert_svg(
            event["svg"], event["format"], sheet.style.width_mm, sheet.height_mm, sheet.style.dpi
        )
        state.download = {"id": event["id"], "content": base64.b64encode(content).decode()}

    def report_problems(handler: EventHandler) -> Callable[[Any], None]:
        def handle_event(event: Any) -> None:
            state.message, state.download = "", None
            try:
                handler(event)
            except Problem as problem:
                state.message = str(problem)

        return handle_event

    handlers = {"change": change_style, "save": convert_file, **handlers}
    data = {
        "sheet": sheet.to_dict(),
        "labels": [[(label.key, label.offset) for label in panel.chart.labels] for panel in sheet.panels],
        "style": msgspec.to_builtins(sheet.style),
        "defaults": msgspec.to_builtins(msgspec.structs.asdict(DEFAULT_STYLE)),
        "parts": parts,
        "caption": caption,
        "message": " ".join([state.message, *sheet.warnings]).strip(),
        "revision": state.revision,
        "download": state.download,
        "fileName": build_file_stem(study, content_name),
        "events": list(handlers),
        "plotly": PLOTLY_PATH,
        "fonts": FONT_PATHS,
    }
    mount_component(
        "editor",
        f"editor-{state.key}",
        data,
        **{event: report_problems(handler) for event, handler in handlers.items()},
    )
