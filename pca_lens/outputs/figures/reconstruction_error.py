"""The fraction of each feature's variance that k components leave unexplained."""

from collections.abc import Mapping

from pca_lens.analysis import Study
from pca_lens.analysis.features import find_curve_axis, find_leading_features
from pca_lens.notes import quote_text
from pca_lens.outputs.parameters import AUTO, Count, Number, Parameter
from pca_lens.outputs.plotting import basic
from pca_lens.outputs.plotting.chart import Chart
from pca_lens.outputs.spec import DrawingContext, FigureSpec
from pca_lens.outputs.tables.loadings import Cos2

_TITLE = "Reconstruction error by feature"
_MAX_FEATURE_COUNT = 30


class ReconstructionError(FigureSpec, frozen=True, tag="reconstruction_error"):
    requires = frozenset({"reconstruction", "loadings"})

    n_components: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {"n_components": Number("Components", 2, study.model.n_components, default=16)}

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        errors = (1 - self.derive(Cos2).build(study).cumsum(axis=1)).clip(lower=0)
        errors.columns = [str(count) for count in range(1, self.n_components + 1)]
        hardest = errors["2"][study.model.feature_variance > 0].idxmax()
        caption = (
            "Shown is each feature's mean squared error as a fraction of its variance; "
            f"{quote_text(hardest)} "
            "is the hardest to reconstruct from two components."
        )
        if (axis := find_curve_axis(study)) is not None:
            curves = errors.filter(["1", "2", "3", "5", "10"]).add_prefix("k = ")
            return Chart(
                "error-by-feature", *basic.build_curves(axis, curves, _TITLE, 340, tickformat=".0%"), caption
            )
        if len(errors) > _MAX_FEATURE_COUNT:
            caption += f" These are the {_MAX_FEATURE_COUNT} leading features of {len(errors):,}."
        shown = errors.iloc[find_leading_features(study, _MAX_FEATURE_COUNT)]
        heatmap = basic.build_heatmap(
            shown, _TITLE, is_signed=False, limit=1, number_format=".0%", x_title="Components"
        )
        return Chart("error-by-feature", *heatmap, caption)
