"""Several of a project's figures as one, with lettered panels."""

from pca_lens.analysis import Study
from pca_lens.export.captions import draft_caption
from pca_lens.notes import Problem, quote_text
from pca_lens.outputs.figures import FIGURES
from pca_lens.outputs.plotting.sheets import Sheet, combine_charts
from pca_lens.outputs.spec import FigureSpec
from pca_lens.project import Project
from pca_lens.specs import parse_spec
from pca_lens.views import CombinedFigure


def build_combined_figure(study: Study, project: Project) -> tuple[Sheet, str]:
    """Return the sheet and its drafted caption, or raise a Problem if a panel cannot be drawn."""
    view, charts = project.get_view(CombinedFigure).resolve(study), []
    if not view.panels:
        raise Problem("Choose the panels above, or use “Add to the combined figure” in a chart's editor.")
    for text in view.panels:
        spec = parse_panel(text, project)
        style = project.get_style(spec.get_name())
        try:
            chart = spec.resolve(study).build(study)
        except Problem as problem:
            raise Problem(
                f"The panel {quote_text(format_panel(text))} cannot be drawn. {problem}"
            ) from problem
        charts.append((chart, style if view.panel_titles else style.replace(title="")))
    sheet = combine_charts(charts, project.get_style(view.get_name()), view.column_count)
    return sheet, draft_caption(study, charts, has_letters=True)


def parse_panel(text: str, project: Project) -> FigureSpec:
    """A name without parameters stands for the figure as it is set up in `project`."""
    spec = parse_spec(text, FIGURES, "figure")
    return spec if ":" in text else project.get_view(type(spec))


def format_panel(text: str) -> str:
    """Return a title for the panel `text`, such as "Scores (x=1, y=3)"."""
    name, _, parameters = text.partition(":")
    return name.replace("_", " ").capitalize() + f" ({parameters.replace(',', ', ')})" * bool(parameters)
