"""The controls and tables of a rotation, and the controls that flip and name components."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from pca_lens.analysis import Study
from pca_lens.analysis.adequacy import compute_sampling_adequacy
from pca_lens.analysis.components import REMOVE_ROTATION
from pca_lens.outputs.figures.rotated_loadings import RotatedLoadings
from pca_lens.outputs.tables.adequacy import Adequacy, FeatureAdequacy
from pca_lens.outputs.tables.rotation import get_rotation_tables
from pca_lens.ui import controls, messages, tables
from pca_lens.ui.results import compute_cached

_MAX_NAME_INPUT_COUNT = 20


def show_rotation_controls(study: Study) -> RotatedLoadings:
    """Show the controls that preview a rotation and apply it to the study, and return the resolved view."""
    rotation = controls.ViewControls(RotatedLoadings, study)
    view, is_applied = rotation.view, bool(study.components.rotated_count)
    view_settings = {
        rotation.get_setting_name(field): getattr(view, field) for field in ("rotation", "n_components")
    }

    def get_changes(is_on: bool) -> Mapping[str, Any]:
        # Flips and names refer to the previous components, so both directions remove them.
        options = {"rotation": view.rotation, "n_rotated": view.n_components}
        return {
            **REMOVE_ROTATION.changes,
            **(dict.fromkeys(view_settings) | options if is_on else view_settings),
        }

    with controls.create_row():
        rotation.show("rotation", width=130, disabled=is_applied)
        rotation.show("n_components", width=170, disabled=is_applied)
        rotation.show("cutoff", width=170)
        st.toggle(
            "Use on all pages",
            is_applied,
            help="The scores, biplot, circle, bootstrap and exports then show the rotated components, which "
            "you can flip and name. Switching resets flips and names.",
            **controls.bind_widget("is_rotation_applied", is_applied, get_changes),
        )
    if is_applied:
        with controls.create_row():
            show_flip_control(study, study.components.rotated_count)
            with st.popover("Name the components"):
                show_name_controls(study, study.components.rotated_count)
    return view


def show_rotation_tables(study: Study, view: RotatedLoadings) -> None:
    for spec in get_rotation_tables(view, study):
        st.subheader(spec.title)
        tables.show_table(study, spec, "%.2f", height="content" if len(study.features) <= 60 else "auto")


def show_adequacy(study: Study) -> None:
    with messages.explain_unavailable():
        messages.show_message(compute_cached(compute_sampling_adequacy, study).describe())
        with st.container(horizontal=True):
            tables.show_table(study, Adequacy())
            tables.show_table(study, FeatureAdequacy(), "%.3f")


def show_flip_control(study: Study, n_components: int) -> None:
    flipped = list(study.options.fitting.flip)
    st.pills(
        "Flip the sign of",
        sorted({*range(1, n_components + 1), *flipped}),
        selection_mode="multi",
        default=flipped,
        format_func=lambda number: study.components.get_default_name(number - 1),
        help="A component's sign is arbitrary. Every view and export follows a flip.",
        **controls.bind_widget("flip", flipped),
    )


def show_name_controls(study: Study, n_components: int) -> None:
    custom_names = study.components.custom_names
    names = [*custom_names, *[""] * (n_components - len(custom_names))]

    def get_changes(index: int, name: str) -> Mapping[str, Any]:
        changed = [*names[:index], name.strip(), *names[index + 1 :]]
        return {"component_names": changed if any(changed) else None}

    for index, name in enumerate(names[: min(n_components, _MAX_NAME_INPUT_COUNT)]):
        binding = controls.bind_widget(f"component_name-{index}", name, partial(get_changes, index))
        st.text_input(f"Name of {study.components.get_default_name(index)}", name, **binding)
