"""Controls for missing values. They work without a fit, so that an invalid option can be undone."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from pca_lens.analysis import Study
from pca_lens.notes import Problem
from pca_lens.outputs.figures.missing_values import MissingValueMap
from pca_lens.preprocessing.missing_codes import parse_missing_codes
from pca_lens.preprocessing.pipeline import get_requested_steps
from pca_lens.preprocessing.presets.intensities import Intensities
from pca_lens.ui import charts, controls, messages
from pca_lens.ui.session_state import get_session

_MISSING_METHODS = {
    "drop": "Exclude the row",
    "mean": "Impute the mean",
    "pca": "Impute by iterative PCA",
    "pairwise": "Pairwise correlations",
}


def show_missing_value_controls(study: Study | None) -> None:
    options = get_session().options.preprocessing
    method: str = options.missing or (study.matrix.missing_method if study else "drop")
    titles = dict(_MISSING_METHODS)
    if study and isinstance(study.matrix.preset, Intensities) and get_requested_steps(options) is None:
        titles, method = {"preset": "Impute a low value"} | titles, options.missing or "preset"
    detected_codes = tuple(study.matrix.missing_codes) if study else ()
    codes = ", ".join(
        f"{code:.10g}"
        for code in (detected_codes if options.missing_codes is None else options.missing_codes)
    )

    def parse_codes(text: str) -> Mapping[str, Any]:
        try:
            return {"missing_codes": parse_missing_codes(text)}
        except Problem as problem:
            get_session().messages.append(str(problem))
            return {}

    with controls.create_row():
        st.segmented_control(
            "A row with a missing value",
            list(titles),
            default=method,
            required=True,
            format_func=titles.__getitem__,
            **controls.bind_widget(
                "missing", method, lambda value: {"missing": None if value == "preset" else value}
            ),
        )
        binding = controls.bind_widget("missing_codes", codes, parse_codes)
        st.text_input("Missing-value codes", codes, placeholder="-200", width=230, **binding)
    if study:
        with messages.explain_unavailable():
            charts.show_figure(study, MissingValueMap())
