"""The number of components that each rule retains."""

from collections.abc import Mapping

import pandas as pd

from pca_lens.analysis import Study, retention
from pca_lens.outputs.parameters import Number, Parameter
from pca_lens.outputs.spec import TableSpec

VARIANCE_TARGET = Number("Variance target (%)", 50, 99, step=5)


class Retention(TableSpec, frozen=True, tag="retention"):
    title = "Components to retain"
    column_titles = frozendict(rule="Rule", n_components="Components")

    target: int = 80  # percent of the variance

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {"target": VARIANCE_TARGET}

    def compute(self, study: Study) -> pd.DataFrame:
        null = (
            retention.run_parallel_analysis(study) if study.variant.supports("sampling_inference") else None
        )
        counts = retention.recommend_component_count(study.model, null, self.target / 100).counts
        return pd.DataFrame({"n_components": counts}).rename_axis("rule")
