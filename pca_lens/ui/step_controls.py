"""The list of preprocessing steps, with controls derived from each step's fields."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import msgspec.inspect
import streamlit as st

from pca_lens.analysis import Study
from pca_lens.notes import Problem
from pca_lens.outputs.figures.step_distribution import StepDistribution
from pca_lens.preprocessing.pipeline import get_requested_steps
from pca_lens.preprocessing.step import Step
from pca_lens.preprocessing.steps import STEPS
from pca_lens.preprocessing.steps.remove_batch import RemoveBatch
from pca_lens.preprocessing.steps.top import TopVariance
from pca_lens.reading import Table
from pca_lens.specs import format_spec
from pca_lens.ui import charts, controls, messages
from pca_lens.ui.session_state import get_session


def show_step_controls(study: Study | None, table: Table) -> None:
    """Without a `study`, the requested steps are listed so that an invalid one can be removed."""
    session = get_session()
    try:
        steps = study.matrix.steps if study else get_requested_steps(session.options.preprocessing) or ()
    except Problem:  # the page displays it, and offers a reset
        return
    labels = study.matrix.grouping_labels if study else list(table.text_columns)
    list_column, chart_column = st.columns([3, 2], gap="medium")
    with list_column:
        for index in range(len(steps)):
            _show_step(steps, index, labels)
        _show_step_picker(steps, labels)
        st.caption(
            "Steps run from top to bottom, before centring and scaling. Each is learnt on training rows only."
        )
    if study:
        with chart_column:
            charts.show_figure(study, StepDistribution())


def _show_step(steps: Sequence[Step], index: int, labels: Sequence[str]) -> None:
    step, before, after = steps[index], steps[:index], steps[index + 1 :]
    buttons = {
        ("Move up", "arrow_upward"): (*before[:-1], step, *before[-1:], *after) if before else None,
        ("Move down", "arrow_downward"): (*before, *after[:1], step, *after[1:]) if after else None,
        ("Remove", "close"): (*before, *after),
    }

    def convert_input(field: str, value: object) -> Mapping[str, Any]:
        return _build_changes([*before, step.replace(**{field: value}), *after])

    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(f"**{index + 1}\\. {messages.escape_markdown(step.title)}**", width="stretch")
            for (title, icon), reordered in buttons.items():
                st.button(
                    title,
                    f"step-{index}-{icon}",
                    icon=f":material/{icon}:",
                    type="tertiary",
                    disabled=reordered is None,
                    on_click=get_session().update,
                    args=(_build_changes(reordered or ()),),
                )
        if fields := msgspec.inspect.type_info(type(step)).fields:  # type: ignore[attr-defined]
            with controls.create_row():
                for field in fields:
                    value = getattr(step, field.name)
                    name = f"step-{index}-{step.get_name()}-{field.name}"
                    binding = controls.bind_widget(name, value, partial(convert_input, field.name))
                    _show_field(field, value, labels, width=150, **binding)


def _show_field(field: msgspec.inspect.Field, value: Any, labels: Sequence[str], **widget: Any) -> None:
    title, field_type = field.name.replace("_", " ").capitalize(), field.type
    while isinstance(field_type, msgspec.inspect.Metadata | msgspec.inspect.UnionType):
        if isinstance(field_type, msgspec.inspect.Metadata):
            title, field_type = (field_type.extra_json_schema or {}).get("title", title), field_type.type
        else:
            field_type = field_type.types[0]  # of an optional field
    match field_type:
        case msgspec.inspect.IntType() | msgspec.inspect.FloatType():
            is_integer = isinstance(field_type, msgspec.inspect.IntType)
            minimum, maximum, value = (
                number if number is None or is_integer else float(number)
                for number in (field_type.ge, field_type.le, value)
            )
            step, number_format = (1, "%d") if is_integer else (0.1, "%g")
            st.number_input(
                title, minimum, maximum, value, step, number_format, placeholder="Automatic", **widget
            )
        case msgspec.inspect.BoolType():
            st.toggle(title, value, **widget)
        case _:
            is_literal = isinstance(field_type, msgspec.inspect.LiteralType)
            options = list(dict.fromkeys([*(field_type.values if is_literal else labels), value]))  # type: ignore[attr-defined]
            st.selectbox(title, options, options.index(value), **widget)


def _show_step_picker(steps: Sequence[Step], labels: Sequence[str]) -> None:
    available = {}
    for step_type in STEPS:
        if "label" not in step_type.__struct_fields__:
            available[step_type.title] = step_type()
        elif labels:
            available[step_type.title] = step_type().replace(
                label=min(labels, key=lambda name: "batch" not in name.lower())
            )
    binding = controls.bind_widget(
        "add-step", None, lambda title: _build_changes(_add_step(steps, available[title])) if title else {}
    )
    st.selectbox("Add a step", list(available), None, placeholder="Choose a step", **binding)


def _add_step(steps: Sequence[Step], step: Step) -> list[Step]:
    """Append `step`. Batch removal precedes a final selection, which would otherwise select batch effects."""
    index = len(steps) - bool(isinstance(step, RemoveBatch) and steps and isinstance(steps[-1], TopVariance))
    return [*steps[:index], step, *steps[index:]]


def _build_changes(steps: Sequence[Step]) -> dict[str, Any]:
    return {"steps": list(map(format_spec, steps)), "normalise": None, "transform": None, "top": None}
