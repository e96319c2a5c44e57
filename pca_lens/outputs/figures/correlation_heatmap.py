"""Heatmaps of the features' correlations and covariances."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.analysis import Study
from pca_lens.notes import quote_items
from pca_lens.outputs.parameters import Flag, Parameter
from pca_lens.outputs.plotting import basic
from pca_lens.outputs.plotting.chart import Chart
from pca_lens.outputs.spec import DrawingContext, FigureSpec
from pca_lens.outputs.tables.correlation_matrix import CorrelationMatrix, CovarianceMatrix

_MAX_FEATURE_COUNT = 100


class CovarianceHeatmap(FigureSpec, frozen=True, tag="covariance_heatmap"):
    page = "explore"
    table_type: ClassVar[type[CovarianceMatrix]] = CovarianceMatrix
    limit: ClassVar[float | None] = None

    clustered: bool | None = None

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        default = len(study.features) > 4 and not study.matrix.image
        return {"clustered": Flag("Cluster the features", default=default)}

    def get_table_spec(self) -> CovarianceMatrix:
        return self.derive(self.table_type, max_features=_MAX_FEATURE_COUNT)

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        table = self.get_table_spec().build(study)
        number_format = ".2f" if self.limit else ".6g" if len(table) <= 6 else ".3g"
        linear_limit = 0.0 if self.limit else _find_linear_limit(table.to_numpy())
        heatmap = basic.build_heatmap(
            table,
            self.table_type.title,
            is_signed=True,
            limit=self.limit,
            number_format=number_format,
            linear_limit=linear_limit,
        )
        caption = (
            f"Red is a positive {self.get_name().removesuffix('_heatmap')} and blue a negative "
            f"one{describe_largest_pair(table.to_numpy(), table.index)}."
        )
        if linear_limit:
            caption += (
                " The covariances span several orders of magnitude, so the colour scale is logarithmic."
            )
        if len(table) < len(study.features):
            caption += (
                f" Shown are the {len(table)} of {len(study.features):,} features that lead the first "
                "components."
            )
        return Chart(self.get_name().removesuffix("_heatmap"), *heatmap, caption)


class CorrelationHeatmap(CovarianceHeatmap, frozen=True, tag="correlation_heatmap"):
    table_type = CorrelationMatrix
    limit = 1


def _find_linear_limit(covariances: FloatArray) -> float:
    """Return where a logarithmic scale begins if a linear one would leave most cells blank, or else 0."""
    magnitudes = np.abs(covariances[np.abs(covariances) > 1e-15 * np.nanmax(np.abs(covariances))])
    if not len(magnitudes) or np.quantile(magnitudes, 0.75) > 0.02 * magnitudes.max():
        return 0.0
    return float(np.quantile(magnitudes, 0.15))


def describe_largest_pair(matrix: FloatArray, names: Sequence[str]) -> str:
    """Return a parenthesis that names the largest off-diagonal entry of `matrix`, or "" if all are 0."""
    magnitudes = np.triu(np.nan_to_num(np.abs(matrix)), 1)
    row, column = divmod(int(magnitudes.argmax()), len(matrix))
    return (
        f" (strongest: {quote_items([names[row], names[column]])}, "
        f"{matrix[row, column]:{',.0f' if 1e3 <= magnitudes.max() < 1e9 else '.3g'}})"
        if magnitudes.any()
        else ""
    )
