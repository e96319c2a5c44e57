"""One HTML file with the findings, charts and tables. Its content security policy forbids any request."""

from contextlib import suppress
from dataclasses import dataclass

import jinja2
import pandas as pd
from jinja2.utils import htmlsafe_json_dumps
from plotly.offline import get_plotlyjs

from pca_lens import __version__
from pca_lens.analysis import Study
from pca_lens.analysis.features import find_leading_features
from pca_lens.analysis.findings import get_findings
from pca_lens.export import summary
from pca_lens.export.captions import draft_caption
from pca_lens.export.combined_figure import build_combined_figure
from pca_lens.export.methods import describe_methods
from pca_lens.export.optional_outputs import get_optional_figure_names, get_optional_tables
from pca_lens.notes import Problem
from pca_lens.outputs.figures import FIGURES
from pca_lens.outputs.frames import add_feature_symbols
from pca_lens.outputs.lead import get_lead_outputs
from pca_lens.outputs.plotting.chart import Chart
from pca_lens.outputs.plotting.rendering import render_for_screen
from pca_lens.outputs.plotting.sheets import Sheet, build_sheet
from pca_lens.outputs.rotation import RotationView
from pca_lens.outputs.spec import FigureSpec, TableSpec
from pca_lens.outputs.tables.eigenvalues import Eigenvalues
from pca_lens.outputs.tables.scores import Scores
from pca_lens.paths import PACKAGE_DIRECTORY
from pca_lens.preprocessing.row_ranges import format_row_ranges
from pca_lens.project import Project

_MAX_COMPONENT_COUNT, _MAX_FEATURE_COUNT, _MAX_ROW_COUNT = 20, 60, 200
_WIDTH = 700  # of the text, in pixels
_STANDARD_FIGURES = {
    "scores",
    "scree",
    "loadings",
    "correlation_circle",
    "label_associations",
    "outliers",
    "category_map",
    "distance_map",
}


@dataclass(frozen=True)
class _Figure:
    file_name: str
    json: str  # of a Plotly figure or of a sheet, safe inside a script element
    caption: str


def build_report(study: Study, project: Project | None = None) -> str:
    """Return the report, with each chart as it is set up in `project`."""
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(PACKAGE_DIRECTORY), autoescape=True)
    project = project or Project()
    return environment.get_template("export/report.html").render(
        name=study.source.name,
        size=summary.describe_size(study),
        version=__version__,
        findings=get_findings(study),
        notes=study.notes,
        methods=describe_methods(study),
        figures=_build_figures(study, project),
        tables=_build_optional_tables(study, project) | _build_tables(study),
        plotly=get_plotlyjs(),
    )


def build_charts(study: Study, project: Project) -> dict[str, Chart]:
    """Draw the standard figures, the preset's, and every other figure that the user has changed."""
    charts, optional_names = {}, get_optional_figure_names(study, project)
    leads = {spec.get_name(): spec for spec in get_lead_outputs(study) if isinstance(spec, FigureSpec)}
    for figure_type in FIGURES:
        name = figure_type.get_name()
        if name in {*_STANDARD_FIGURES, *optional_names, *leads, *project.views, *project.styles}:
            spec = project.get_view(figure_type)
            if name in leads and name not in project.views:
                spec = spec.replace(**leads[name].to_dict())
            with suppress(Problem):  # this study has nothing to show in it
                charts[name] = spec.resolve(study).build(study)
    return charts


def _build_figures(study: Study, project: Project) -> list[_Figure]:
    """A figure that has a style appears as it would be saved, and any other as an interactive chart."""

    def convert_sheet(name: str, sheet: Sheet, caption: str) -> _Figure:
        return _Figure(summary.build_file_stem(study, name), htmlsafe_json_dumps(sheet.to_dict()), caption)

    figures = []
    with suppress(Problem):  # there is none
        figures.append(convert_sheet("figure", *build_combined_figure(study, project)))
    for name, chart in build_charts(study, project).items():
        style = project.get_style(name)
        if name in project.styles:
            caption = draft_caption(study, [(chart, style)])
            figures.append(convert_sheet(chart.name, build_sheet(chart, style), caption))
        else:
            rendered = render_for_screen(chart, style, _WIDTH)
            figures.append(
                _Figure(summary.build_file_stem(study, chart.name), rendered.json, rendered.caption)
            )
    return figures


def _build_tables(study: Study) -> dict[str, list[list[str]]]:
    """Return each table's cells, header first, by heading."""
    count, first_rows = (
        min(max(5, study.components.rotated_count), study.model.n_components),
        format_row_ranges(study.matrix.row_indices[:_MAX_ROW_COUNT]),
    )
    scores = Scores(rows=first_rows, include_labels=True, n_components=count)
    quantity = summary.get_leading_quantity(study, count)
    leading_features = find_leading_features(study, _MAX_FEATURE_COUNT)
    return dict(
        [
            _format_table(
                study,
                Eigenvalues(),
                Eigenvalues().build(study).head(_MAX_COMPONENT_COUNT),
                study.model.n_components,
                "first",
            ),
            _format_table(
                study,
                quantity,
                quantity.build(study).iloc[leading_features],
                len(study.features),
                "strongest",
            ),
            _format_table(study, scores, scores.build(study), study.n_rows, "first"),
        ]
    )


def _build_optional_tables(study: Study, project: Project) -> dict[str, list[list[str]]]:
    tables = []
    for spec in get_optional_tables(study, project):
        table = spec.build(study)
        if isinstance(spec, RotationView) and table.index.name == "feature":
            shown = table.iloc[find_leading_features(study, _MAX_ROW_COUNT, spec.n_components)]
            number_format = ".2f" if study.scale == "standard" else ".3g"
            tables.append(_format_table(study, spec, shown, len(table), "strongest", number_format))
        else:
            tables.append(_format_table(study, spec, table.head(_MAX_ROW_COUNT), len(table), "first", ".4g"))
    return dict(tables)


def _format_table(
    study: Study,
    spec: TableSpec,
    table: pd.DataFrame,
    total_count: int,
    adjective: str,
    number_format: str = ".6g",
) -> tuple[str, list[list[str]]]:
    def format_cell(value: object) -> str:
        return (
            ("" if value != value else format(value, number_format))
            if isinstance(value, float)
            else str(value)
        )

    table = add_feature_symbols(study, spec.format_for_display(table))
    subset = f": the {adjective} {len(table)} of {total_count:,}" if len(table) < total_count else ""
    return spec.title + subset, [
        list(table.columns),
        *(list(map(format_cell, row)) for row in table.itertuples(index=False)),
    ]
