"""Each feature's contribution to one row's T² and Q."""

from collections.abc import Mapping

from pca_core.distances import compute_distance_contributions
from pca_lens.analysis import Study, outliers
from pca_lens.analysis.features import find_curve_axis, find_largest
from pca_lens.notes import quote_text
from pca_lens.outputs.figures.outliers import OutlierPlot
from pca_lens.outputs.frames import build_feature_frame
from pca_lens.outputs.parameters import AUTO, Choice, Count, Parameter
from pca_lens.outputs.plotting import basic
from pca_lens.outputs.plotting.chart import Chart
from pca_lens.outputs.spec import DrawingContext, FigureSpec
from pca_lens.outputs.tables.outliers import define_outlier_component_count


class DistanceContributions(FigureSpec, frozen=True, tag="distance_contributions"):
    page = "outliers"
    parent = OutlierPlot
    requires = frozenset({"outlier_test"})

    row: Count = AUTO  # a row number; by default that of the furthest row
    n_components: Count = AUTO
    classical: bool = False

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        matrix, count = study.matrix, define_outlier_component_count(study)
        rows = outliers.find_furthest_rows(study, count.resolve(self.n_components), 0.95, 50).tolist()
        if (requested := matrix.find_row(self.row)) is not None:
            rows.append(requested)
        names = dict(zip(map(matrix.get_row_number, rows), matrix.get_row_names(rows), strict=True))
        row = Choice(
            "Click a row in the chart, or select one of the furthest", names, default=next(iter(names))
        )
        return {"row": row, "n_components": count}

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        index = study.matrix.find_row(self.row)
        assert index is not None
        count, is_classical = self.n_components, self.derive(OutlierPlot).is_classical(study)
        if is_classical:
            t2, q = compute_distance_contributions(study.model, study.matrix.values[index], count)
            classical = outliers.compute_classical_distances(study, count)
            limits, has_residual = classical.compute_limits(0.95), classical.q.any()
        else:
            t2, q = outliers.compute_robust_contributions(study, index, count)
            model, verdicts = outliers.run_outlier_test(study, count)
            limits = model.fit.compute_limits(verdicts.get_p_limit())
            has_residual = q.sum() >= model.fit.subspace.min_q
        q = q * has_residual
        name, dominant = ("Q", q) if q.sum() / limits[1] > t2.sum() / limits[0] else ("T²", t2)
        table = build_feature_frame(study, {"Contribution to T²": t2, "Contribution to Q": q}).set_axis(
            study.feature_titles
        )
        title = f"Why {study.matrix.format_row_name(index)} lies where it does"
        caption = (
            f"The contributions add up to this row's {'' if is_classical else 'robust '}T² of {t2.sum():.4g} "
            f"and Q of {q.sum():.4g}. Its {name} is the more unusual, and "
            f"{quote_text(study.feature_titles[dominant.argmax()])} adds most to {name}."
        )
        fractions = table / table.sum().replace(0, 1)
        if (axis := find_curve_axis(study)) is not None:
            return Chart(
                "row-contributions",
                *basic.build_curves(axis, fractions, title, 320, tickformat=".1%"),
                caption,
            )
        shown = find_largest(fractions.max(axis=1).to_numpy(), 10)
        return Chart("row-contributions", *basic.build_bars(table.iloc[shown], title), caption)
