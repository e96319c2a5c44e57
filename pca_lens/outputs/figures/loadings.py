"""A feature quantity on the leading components: as bars, as a heatmap, or as curves for spectra."""

from collections.abc import Mapping

from pca_lens.analysis import Study
from pca_lens.analysis.features import find_curve_axis, find_largest_by_column
from pca_lens.notes import quote_text
from pca_lens.outputs.parameters import (
    AUTO,
    Choice,
    Count,
    Flag,
    Parameter,
    define_component_count,
    define_feature_limit,
)
from pca_lens.outputs.plotting import basic
from pca_lens.outputs.plotting.chart import Chart
from pca_lens.outputs.spec import DrawingContext, FigureSpec
from pca_lens.outputs.tables.loadings import FEATURE_QUANTITIES, FeatureQuantity
from pca_lens.specs import find_spec_type


class LoadingsPlot(FigureSpec, frozen=True, tag="loadings"):
    page = "components"

    quantity: str = "loadings"  # the name of a FeatureQuantity table
    n_components: Count = AUTO
    max_features: int = 20
    as_heatmap: bool | None = None

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        default_count = study.components.rotated_count or (8 if study.matrix.image else 3)
        count = define_component_count(study, default_count, 12)
        about = (
            "Eigenvectors are R's `rotation` and scikit-learn's `components_`. Loadings are these times √λ."
        )
        quantities = [table for table in FEATURE_QUANTITIES if study.variant.supports(*table.requires)]
        titles = {table.get_name(): table.title for table in quantities}
        return {
            "quantity": Choice(
                "Show", titles, default=None if "loadings" in titles else "correlations", help=about
            ),
            "n_components": count,
            "max_features": define_feature_limit(),
            "as_heatmap": Flag("As a heatmap", default=count.resolve(self.n_components) > 5),
        }

    def get_table_spec(self) -> FeatureQuantity:
        return self.derive(find_spec_type(self.quantity, FEATURE_QUANTITIES, "quantity"))

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        spec = self.get_table_spec()
        table, axis = spec.build(study).set_axis(study.feature_titles), find_curve_axis(study)
        first_name, largest = table.columns[0], int(table.iloc[:, 0].abs().argmax())
        caption = (
            f"{spec.definition}; {quote_text(table.index[largest])} leads {first_name} with "
            f"{table.iloc[largest, 0]:.3g}."
        )
        if axis is not None and not self.as_heatmap:
            table.columns = list(map(spec.get_components(study).get_axis_title, range(self.n_components)))
            return Chart(
                self.quantity, *basic.build_curves(axis, table, spec.title, context.height or 420), caption
            )
        if len(table) > self.max_features:
            table = table.iloc[
                find_largest_by_column(table.fillna(0).to_numpy(), self.max_features)
            ].sort_values(first_name, key=abs, ascending=False)
            caption += f" Shown are the {self.max_features} strongest of {len(study.features):,} features."
        if self.as_heatmap:
            is_signed = bool((table < 0).any(axis=None))
            return Chart(self.quantity, *basic.build_heatmap(table, spec.title, is_signed=is_signed), caption)
        return Chart(self.quantity, *basic.build_bars(table, spec.title), caption)
