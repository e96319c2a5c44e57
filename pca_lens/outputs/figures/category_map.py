"""The active categories of a mixed fit on two components."""

from collections.abc import Mapping

import numpy as np

from pca_lens.analysis import Study, categories
from pca_lens.analysis.features import find_largest
from pca_lens.notes import quote_text
from pca_lens.outputs.parameters import AUTO, Count, Parameter, define_axes
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.chart import Chart, build_axis, build_layout, escape_text
from pca_lens.outputs.plotting.labels import build_labels
from pca_lens.outputs.spec import DrawingContext, FigureSpec

_MAX_TEXT_COUNT, _MAX_LEGEND_SIZE = 100, 20


class CategoryMap(FigureSpec, frozen=True, tag="category_map"):
    page = "components"
    requires = frozenset({"categories"})

    x: Count = AUTO
    y: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return define_axes(study, self.x)

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        table, height = (
            categories.compute_category_coordinates(study, max(self.x, self.y)),
            context.height or 520,
        )
        x_name, y_name = f"PC{self.x}", f"PC{self.y}"
        traces = [
            {
                "type": "scatter",
                "mode": "markers",
                "name": escape_text(str(variable), 24),
                "x": levels[x_name].tolist(),
                "y": levels[y_name].tolist(),
                "marker": {"color": style.get_colour(index), "symbol": style.get_symbol(index), "size": 10},
                "hovertext": [
                    f"{escape_text(name, 80)}<br>{count:,} rows"
                    for name, count in levels["row_count"].items()
                ],
                "hoverinfo": "text",
            }
            for index, (variable, levels) in enumerate(table.groupby("variable", sort=False))
        ]
        points = table[[x_name, y_name]].to_numpy()
        order = find_largest(table["row_count"].to_numpy() * (points**2).sum(axis=1), _MAX_TEXT_COUNT)
        # A level such as "yes" or "2" means nothing without its variable.
        is_ambiguous = table["level"].duplicated(keep=False) | (table["level"].str.len() < 3)
        texts = np.where(is_ambiguous, table.index, table["level"])
        labels = build_labels(points[order], texts[order].tolist())
        position = "stretched along each axis, " if categories.is_correspondence_analysis(study) else ""
        caption = (
            f"Each point is the mean score of a category's rows, {position}so categories that lie close "
            f"describe similar rows; {quote_text(table.index[order[0]])} contributes most to this spread."
        )
        layout = build_layout(
            "Category map",
            height,
            xaxis=build_axis(study.get_axis_title(self.x - 1)),
            yaxis=build_axis(study.get_axis_title(self.y - 1), scaleanchor="x"),
            showlegend=len(traces) <= _MAX_LEGEND_SIZE,
        )
        return Chart("category-map", traces, layout, caption, labels)
