"""The loadings with their bootstrap intervals."""

from collections.abc import Mapping

import numpy as np

from pca_lens.analysis import Study
from pca_lens.analysis.bootstrap import compute_bootstrap_intervals
from pca_lens.analysis.features import find_leading_features
from pca_lens.notes import join_items
from pca_lens.outputs.parameters import AUTO, Count, Parameter, define_component_count
from pca_lens.outputs.plotting import basic
from pca_lens.outputs.plotting.chart import Chart
from pca_lens.outputs.spec import DrawingContext, FigureSpec
from pca_lens.outputs.tables.loadings import Loadings

_MAX_FEATURE_COUNT = 20


class LoadingIntervals(FigureSpec, frozen=True, tag="loading_intervals"):
    page = "components"
    requires = frozenset({"sampling_inference"})

    n_components: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        count = study.components.rotated_count or 3
        return {"n_components": define_component_count(study, count, min(study.model.rank, max(count, 6)))}

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        intervals = compute_bootstrap_intervals(study, self.n_components)
        shown = find_leading_features(study, _MAX_FEATURE_COUNT, self.n_components)
        table, limits = self.derive(Loadings).build(study).iloc[shown], intervals.loadings[:, shown]
        is_valid, count = ~np.isnan(intervals.eigenvalues[0]), len(study.features)
        scope = (
            f"all {count:,} features"
            if len(shown) == count
            else f"the {len(shown)} leading features of {count:,}"
        )
        caption = f"Shown are {scope}."
        if is_valid.any():
            caption += (
                f" Whiskers are 95% intervals from {intervals.draw_count} refits to resampled "
                f"{'subjects' if study.matrix.subject else 'rows'}; "
                f"{np.count_nonzero(limits[0] * limits[1] <= 0)} "
                f"of these {len(shown) * is_valid.sum()} cross zero, so their sign is in doubt."
            )
        if not is_valid.all():
            caption += (
                f" No interval is given for {join_items(table.columns[~is_valid])}: a component that is this "
                "close to another, or to noise, changes too much between samples for one to hold."
            )
        return Chart(
            "loading-intervals",
            *basic.build_bars(table, "Loadings with bootstrap intervals", limits),
            caption,
        )
