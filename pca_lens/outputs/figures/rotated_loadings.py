"""Rotated loadings, with the features sorted by the component on which they load most."""

from pca_lens.analysis import Study
from pca_lens.analysis.features import find_leading_features
from pca_lens.outputs.frames import build_feature_frame
from pca_lens.outputs.plotting import basic
from pca_lens.outputs.plotting.chart import Chart
from pca_lens.outputs.rotation import RotationView
from pca_lens.outputs.spec import DrawingContext, FigureSpec
from pca_lens.outputs.tables.rotation import order_by_loading

_MAX_FEATURE_COUNT = 40


class RotatedLoadings(RotationView, FigureSpec, frozen=True, tag="rotated_loadings"):
    def draw(self, study: Study, context: DrawingContext) -> Chart:
        components, count = self.get_components(study), self.n_components
        titles = [components.get_axis_title(index) for index in range(count)]
        table = build_feature_frame(study, components.compute_loadings(count), titles)
        caption = (
            f"{components.rotation.title()} rotates the first {count} components so that each feature loads "
            f"on as few as it can; together they still carry {study.get_explained_ratio(range(count)):.1%} "
            "of the variance."
        )
        if components.is_oblique:
            caption += " They may correlate, and this is the pattern matrix."
        if len(table) > _MAX_FEATURE_COUNT:
            table = table.iloc[find_leading_features(study, _MAX_FEATURE_COUNT, count)]
            caption += f" Shown are the {_MAX_FEATURE_COUNT} strongest of {len(study.features):,} features."
        table = table.iloc[order_by_loading(table.to_numpy())]
        return Chart(
            components.rotation, *basic.build_heatmap(table, "Rotated loadings", is_signed=True), caption
        )
