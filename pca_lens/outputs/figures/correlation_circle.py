"""Each feature's correlations with two components."""

from collections.abc import Mapping

import numpy as np

from pca_lens.analysis import Study, groups
from pca_lens.analysis.features import find_largest_by_column
from pca_lens.notes import quote_text
from pca_lens.outputs.parameters import AUTO, Count, Parameter, define_axes, define_feature_limit
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.arrows import build_arrows
from pca_lens.outputs.plotting.chart import Chart, build_axis, build_layout, build_line
from pca_lens.outputs.spec import DrawingContext, FigureSpec

_MAX_SUPPLEMENTARY_COUNT = 10


class CorrelationCircle(FigureSpec, frozen=True, tag="correlation_circle"):
    page = "components"

    x: Count = AUTO
    y: Count = AUTO
    max_features: int = 15

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return define_axes(study, self.x) | {"max_features": define_feature_limit()}

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        indices, count = [self.x - 1, self.y - 1], max(self.x, self.y)
        correlations = study.components.compute_feature_correlations(count)[:, indices]
        shown = find_largest_by_column(correlations, self.max_features)
        supplementary = groups.compute_supplementary_correlations(study, count).iloc[
            :_MAX_SUPPLEMENTARY_COUNT, indices
        ]
        names = [study.feature_titles[index] for index in shown]
        arrows, labels = build_arrows(correlations[shown], names, style.BLUE)
        dashed, dashed_labels = build_arrows(
            supplementary.to_numpy(), supplementary.index, style.ORANGE, "dash"
        )
        angles = np.linspace(0, 2 * np.pi, 121)
        traces = [build_line(np.cos(angles), np.sin(angles), style.GREY), arrows, dashed]
        layout = build_layout(
            "Correlation circle",
            context.height or 500,
            xaxis=build_axis(study.get_axis_title(indices[0]), dtick=0.5),
            yaxis=build_axis(study.get_axis_title(indices[1]), dtick=0.5, scaleanchor="x"),
        )
        caption = (
            "Each arrow gives a feature's correlations with the two components: near the circle it is well "
            f"shown, like {quote_text(names[0])}, and long arrows that point the same way are correlated."
        )
        if study.components.is_oblique:
            caption += " The components are correlated, so an arrow may reach beyond the circle."
        if len(shown) < len(study.features):
            caption += f" Shown are the {len(shown)} leading features of {len(study.features):,}."
        if len(supplementary):
            caption += " Dashed arrows are supplementary variables, which had no part in the fit."
        return Chart("correlation-circle", traces, layout, caption, labels + dashed_labels)
