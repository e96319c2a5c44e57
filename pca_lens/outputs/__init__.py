"""Study and spec to a DataFrame or a Plotly figure. Pages, exports, the command and Python all come here."""

from collections.abc import Mapping

lazy import pandas as pd
lazy import plotly.graph_objects as go

from pca_lens.analysis import Study
from pca_lens.outputs.plotting.figure_style import FigureStyle
from pca_lens.specs import convert_values, find_spec_type
lazy from pca_lens.outputs.figures import FIGURES
lazy from pca_lens.outputs.plotting.rendering import render_for_print, render_for_screen
lazy from pca_lens.outputs.tables import TABLES


def get_table(study: Study, name: str, **parameters: object) -> pd.DataFrame:
    """Return the table `name` of `study` as a new, labelled DataFrame."""
    return find_spec_type(name, TABLES, "table").from_dict(parameters).build(study).copy()


def get_figure(
    study: Study, name: str, *, style: FigureStyle | Mapping[str, object] | None = None, **parameters: object
) -> go.Figure:
    """Return the figure `name` of `study` as a new Plotly figure. Components count from 1.

    With `style`, a FigureStyle or a mapping of its fields, the figure has the layout of a saved file.
    """
    chart = find_spec_type(name, FIGURES, "figure").from_dict(parameters).build(study)
    if style is None:
        return render_for_screen(chart).build_figure()
    style = convert_values(style, FigureStyle) if isinstance(style, Mapping) else style
    return render_for_print(chart, style).build_figure()
