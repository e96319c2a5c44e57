"""Show tables."""

import math
from typing import Any

import pandas as pd
import streamlit as st

from pca_lens.analysis import Study
from pca_lens.analysis.features import compute_histograms
from pca_lens.outputs.frames import add_feature_symbols
from pca_lens.outputs.spec import TableSpec
from pca_lens.outputs.tables.feature_summary import FeatureSummary
from pca_lens.ui import controls
from pca_lens.ui.results import compute_cached

MAX_SUMMARY_ROW_COUNT = 2000


def show_table(
    study: Study,
    spec: TableSpec,
    number_format: str = "",
    max_row_count: int | None = None,
    **widget: Any,
) -> None:
    show_frame(compute_cached(build_display_table, study, spec)[:max_row_count], number_format, **widget)


def build_display_table(study: Study, spec: TableSpec) -> pd.DataFrame:
    return add_feature_symbols(study, spec.format_for_display(spec.build(study)))


def show_frame(frame: pd.DataFrame, number_format: str = "", **widget: Any) -> None:
    """Show a sortable table without its index, which Streamlit would draw with too little contrast.

    Without `number_format`, a column gets the decimals for four significant digits in its largest value.
    """
    column_config: dict[str, Any] = {}
    is_full_precision, frame = _is_full_precision(), frame.copy(deep=False)
    for name, values in frame.select_dtypes("float").items():
        column_format = "%.12g" if is_full_precision else choose_number_format(values, number_format)
        if column_format.endswith("f"):  # a value that rounds to zero must not keep its minus sign
            frame[name] = values.mask(values.abs() <= 0.5 * 10 ** -int(column_format[2:-1]), 0.0)
        column_config[name] = st.column_config.NumberColumn(format=column_format)
    column_config |= widget.pop("column_config", {})
    st.dataframe(
        frame, column_config=column_config, hide_index=True, placeholder="", width="content", **widget
    )


def _is_full_precision() -> bool:
    """A lesson's answers are read from the tables, and need more digits than the default."""
    display = controls.get_display()
    return display.full_precision or bool(display.lesson)


def get_digit_count() -> int:
    """Return the number of significant digits to show."""
    return 12 if _is_full_precision() else 4


def choose_number_format(values: pd.Series, requested_format: str = "") -> str:
    """Return the printf format for a column. Very small or large values get significant digits."""
    largest = values.abs().max()
    if str(values.name).startswith("p-value"):
        return "%.3g"
    if (values.dropna() % 1 == 0).all():
        return "%.15g"
    if str(values.name).endswith("(%)"):
        return "%.2f"
    if not 1e-3 <= largest < 1e6:
        return "%.4g"
    return (
        requested_format
        or f"%.{min(max(3 - math.floor(math.log10(largest)), 1), 3 if largest >= 0.1 else 6)}f"
    )


def format_number(value: float) -> str:
    """Format a number in a sentence as the tables beside it do."""
    return f"{value:z.12g}" if _is_full_precision() else f"{value:z,.{4 if value < 1e3 else 7}g}"


def build_summary_table(study: Study) -> pd.DataFrame:
    """Return the summary of the first features, with their histogram counts in a last column."""
    columns = study.matrix.values.T[:MAX_SUMMARY_ROW_COUNT]
    histograms = [compute_histograms(column, None, 12)[1][0].tolist() for column in columns]
    return build_display_table(study, FeatureSummary())[: len(columns)].assign(Histogram=histograms)
