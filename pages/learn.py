"""A playground, an animation, PCA step by step on the current table, and guided lessons."""

import numpy as np
import pandas as pd
import streamlit as st

from pca_core.arrays import FloatArray
from pca_lens.analysis.variants.standard import StandardPca
from pca_lens.notes import quote_items
from pca_lens.teaching import walkthrough
from pca_lens.ui import authoring, controls, demonstrations, lessons, messages
from pca_lens.ui.results import compute_cached, get_current_study


def show_variable(name: str, preview: FloatArray, shape: tuple[int, ...]) -> None:
    number_format = "{:.6f}" if 1e-3 <= np.abs(preview).max() < 1e7 else "{:.3g}"
    if preview.ndim == 0:
        st.code(f"{name} = {number_format.format(float(preview))}", language=None)
        return
    comment = "" if preview.shape == shape else f"  # a corner of {' × '.join(f'{side:,}' for side in shape)}"
    lines = pd.DataFrame(np.atleast_2d(preview)).to_string(
        header=False, index=False, float_format=number_format.format
    )
    st.code(f"{name} ={comment}\n{lines}", language=None)


def show_walkthrough() -> None:
    study = get_current_study()
    variables = compute_cached(walkthrough.run_walkthrough, study)
    row_count, feature_count = shape = walkthrough.get_sample_matrix(study).shape
    is_complete = shape == study.matrix.values.shape
    subset = (
        ""
        if is_complete
        else ", the first part of this large table, so the numbers differ from the other pages'"
    )
    messages.show_caption(
        f"X is {row_count:,} rows by {feature_count:,} features{subset}. Its columns are "
        f"{quote_items(study.features[:feature_count])}."
    )
    if study.variant != StandardPca():
        st.info("These steps are those of ordinary PCA, so their numbers differ from the chosen variant's.")
    for number, stage in enumerate(walkthrough.get_stages(study), 1):
        st.header(f"{number}. {stage.title}")
        text_column, values_column = st.columns(2, gap="medium")
        with text_column:
            st.markdown(stage.text)
            st.latex(stage.formula)
            st.code(stage.code, wrap_lines=True)
        with values_column, st.container(gap="xsmall"):
            for name in stage.displayed_variables:
                show_variable(name, *variables[name])


def show_animation() -> None:
    demonstrations.show_animation(get_current_study())


def show_lessons() -> None:
    authoring.show_draft()
    lessons.show_lesson_list()


controls.show_tabs(
    "learn_tab",
    {
        "Playground": demonstrations.show_playground,
        "Animation": show_animation,
        "Step by step": show_walkthrough,
        "Lessons": show_lessons,
    },
)
