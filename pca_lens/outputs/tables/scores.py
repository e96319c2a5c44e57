"""The scores of the rows, and how well the components represent each row."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pca_core import interpretation
from pca_lens.analysis import Study, outliers
from pca_lens.analysis.study import get_component_names
from pca_lens.outputs.frames import RowTable
from pca_lens.outputs.parameters import AUTO, Count, Parameter, define_component_count
from pca_lens.outputs.spec import TableSpec


class Scores(RowTable, frozen=True, tag="scores"):
    title = "Scores"

    n_components: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {"n_components": define_component_count(study)}

    def compute(self, study: Study) -> pd.DataFrame:
        rows, names = self.select_rows(study), study.components.get_names(self.n_components)
        return self.build_frame(
            study, pd.DataFrame(study.get_reported_scores(self.n_components)[rows], columns=names), rows
        )


class RowQuality(Scores, frozen=True, tag="row_quality"):
    """Each row's cos² with each component, and its contribution to it in percent."""

    title = "Row cos² and contributions"
    requires = frozenset({"residuals"})

    def compute(self, study: Study) -> pd.DataFrame:
        rows, scores = self.select_rows(study), study.get_scores(self.n_components)
        cos2 = interpretation.compute_row_cos2(
            scores, outliers.compute_classical_distances(study, self.n_components).q
        )
        values = np.hstack([cos2[rows], interpretation.compute_row_contributions(scores)[rows]])
        components = get_component_names(self.n_components)
        names = [
            f"{quantity}_{component}" for quantity in ("cos2", "contribution") for component in components
        ]
        return self.build_frame(study, pd.DataFrame(values, columns=names), rows)

    def format_for_display(self, table: pd.DataFrame) -> pd.DataFrame:
        flat = super().format_for_display(table)
        titles = flat.columns.str.replace(r"^cos2_(PC\d+)$", r"cos² \1", regex=True)
        return flat.set_axis(
            titles.str.replace(r"^contribution_(PC\d+)$", r"Contribution \1 (%)", regex=True), axis=1
        )


class ScoreCovariances(TableSpec, frozen=True, tag="score_covariances"):
    title = "Covariances of the scores"
    column_titles = frozendict(component="Component")

    n_components: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {"n_components": define_component_count(study, 10)}

    def compute(self, study: Study) -> pd.DataFrame:
        scores, names = (
            study.get_reported_scores(self.n_components),
            study.components.get_names(self.n_components),
        )
        covariances = np.atleast_2d(np.cov(scores.T, bias=study.convention == "factominer"))
        return pd.DataFrame(covariances, pd.Index(names, name="component"), names)
