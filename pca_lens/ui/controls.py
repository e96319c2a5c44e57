"""Widgets that show and change one setting of the project.

The project is the source of truth and each widget follows it. So a value persists across pages, can come
from a link or a lesson, and falls back to its default when the table no longer allows it.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import Any

import streamlit as st

from pca_lens.analysis import Study
from pca_lens.analysis.variant import UnsupportedViewError
from pca_lens.notes import quote_items
from pca_lens.outputs.parameters import Choice, Flag, MultiChoice, Number, Parameter
from pca_lens.outputs.spec import View
from pca_lens.ui.history import describe_value
from pca_lens.ui.messages import show_problem
from pca_lens.ui.results import compute_cached
from pca_lens.ui.session_state import get_session
from pca_lens.views import Display

MAX_OPTION_COUNT = 300  # further options are typed, not listed


class ViewControls[T: View]:
    """The controls of one view. `view` is its current state, resolved for the study."""

    def __init__(self, view_type: type[T], study: Study) -> None:
        study.variant.check_capabilities(view_type.requires)
        resolved: tuple[T, Mapping[str, Parameter]] = compute_cached(
            _resolve_view, study, get_session().project.get_view(view_type)
        )
        self.view, self.parameters = resolved

    def show(self, *fields: str, **widget: Any) -> None:
        for field in fields:
            show_control(
                self.get_setting_name(field), self.parameters[field], getattr(self.view, field), **widget
            )

    def get_setting_name(self, field: str) -> str:
        return f"{self.view.get_name()}.{field}"


def get_view[T: View](view_type: type[T], study: Study) -> T:
    return ViewControls(view_type, study).view


def get_display() -> Display:
    return get_session().project.get_view(Display)


def get_widget_key(name: str) -> str:
    """Return a session state key that is specific to the current table."""
    session = get_session()
    return f"{session.dataset}-{session.upload_count}-{name}"


def bind_widget(
    name: str,
    value: Any,
    to_changes: Callable[[Any], Mapping[str, Any]] | None = None,
    parameter: Parameter | None = None,
) -> dict[str, Any]:
    """Return the arguments that make a widget show `value` and store the user's input.

    The input becomes the setting `name`, unless `to_changes` maps it to other changes. With `parameter`,
    undo names the change by its label.
    """
    session, key = get_session(), get_widget_key(name)
    if key in st.session_state and st.session_state[key] != value:
        st.session_state[key] = value

    def store_input() -> None:
        entered = st.session_state[key]
        title = parameter.options.get(entered, entered) if isinstance(parameter, Choice) else entered
        description = describe_value(parameter.label, title) if parameter and name != "dataset" else ""
        session.update(to_changes(entered) if to_changes else {name: entered}, description)

    return {"key": key, "on_change": store_input}


def show_control(name: str, parameter: Parameter, value: Any, is_slider: bool = False, **widget: Any) -> None:
    """Show the widget that suits `parameter` for the setting `name`, whose current value is `value`."""
    widget.setdefault("help", parameter.help)
    match parameter:
        case Choice():
            _show_selectbox(name, parameter, value, **widget)
        case MultiChoice():
            show_multiselect(name, parameter, value, **widget)
        case Flag():
            st.toggle(parameter.label, value, **bind_widget(name, value, None, parameter), **widget)
        case Number() if parameter.minimum < parameter.maximum:
            show_number: Callable[..., object] = st.slider if is_slider else st.number_input
            show_number(
                parameter.label,
                parameter.minimum,
                parameter.maximum,
                value,
                parameter.step,
                **bind_widget(name, value, None, parameter),
                **widget,
            )


def show_multiselect(
    name: str,
    parameter: MultiChoice,
    value: Sequence[str],
    to_changes: Callable[[tuple[str, ...]], Mapping[str, Any]] | None = None,
    **widget: Any,
) -> None:
    def convert_input(selected: list[str]) -> Mapping[str, Any]:
        known = tuple(filter(set(parameter.options).__contains__, selected))
        _report_unknown(parameter, [option for option in selected if option not in known])
        return to_changes(known) if to_changes else {name: known}

    st.multiselect(
        parameter.label,
        list(dict.fromkeys([*parameter.options[:MAX_OPTION_COUNT], *value])),
        list(value),
        max_selections=parameter.max_count,
        accept_new_options=len(parameter.options) > MAX_OPTION_COUNT,
        **bind_widget(name, list(value), convert_input),
        **widget,
    )


def show_text_input(label: str, name: str, value: str, **widget: Any) -> None:
    st.text_input(
        label, value, **bind_widget(name, value, lambda text: {name: text.strip() or None}), **widget
    )


def show_tabs(name: str, tabs: Mapping[str, Callable[[], None]]) -> None:
    """Show a tab bar for the Display field `name`, and run only the open tab's function."""
    titles, requested = list(tabs), getattr(get_display(), name)
    title = requested if requested in tabs else titles[0]
    with st.tabs(titles, default=title, **bind_widget(name, title))[titles.index(title)]:
        try:
            tabs[title]()
        except UnsupportedViewError as error:
            show_problem(error, is_error=False)


def create_row() -> Any:
    """Return a container for a line of controls, which wraps on a narrow screen."""
    return st.container(horizontal=True, vertical_alignment="bottom")


def _resolve_view[T: View](study: Study, view: T) -> tuple[T, Mapping[str, Parameter]]:
    return view.resolve(study), view.get_parameters(study)


def _show_selectbox(name: str, parameter: Choice, value: Any, **widget: Any) -> None:
    titles = parameter.options
    entries = list(dict.fromkeys([*islice(titles, MAX_OPTION_COUNT), value]))
    if len(titles) > MAX_OPTION_COUNT:
        widget |= {"accept_new_options": True, "help": f"Type any of the {len(titles):,} names."}

    def convert_input(selected: Any) -> Mapping[str, Any]:
        matches = (
            [selected] if selected in titles else [option for option in titles if titles[option] == selected]
        )
        _report_unknown(parameter, [] if matches else [selected])
        return {name: matches[0]} if matches else {}

    binding = bind_widget(name, value, convert_input, parameter)
    st.selectbox(
        parameter.label,
        entries,
        entries.index(value),
        lambda option: titles.get(option, option),
        **binding,
        **widget,
    )


def _report_unknown(parameter: Parameter, typed_options: Sequence[object]) -> None:
    if typed_options:
        get_session().messages.append(f"{parameter.label} has no option {quote_items(typed_options)}.")
