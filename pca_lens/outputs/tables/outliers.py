"""Each row's classical and robust distances, with the p-value and the verdict of the robust test."""

from collections.abc import Mapping
from typing import Annotated

import msgspec
import pandas as pd

from pca_lens.analysis import Study, outliers
from pca_lens.outputs.frames import RowTable
from pca_lens.outputs.parameters import AUTO, Count, Level, Number, Parameter, define_component_count


class Outliers(RowTable, frozen=True, tag="outliers"):
    title = "Outlier statistics"
    requires = frozenset({"outlier_test"})
    column_titles = frozendict(
        t2="T²", q="Q", robust_t2="Robust T²", robust_q="Robust Q", p_value="p-value", is_outlier="Outlier"
    )

    n_components: Count = AUTO
    level: Level = 0.95
    top: Annotated[int, msgspec.Meta(ge=0)] = 0  # if positive, only this many rows, furthest first

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {"n_components": define_outlier_component_count(study)}

    def compute(self, study: Study) -> pd.DataFrame:
        statistics = pd.DataFrame(outliers.compute_row_statistics(study, self.n_components, self.level))
        rows = (
            outliers.find_furthest_rows(study, self.n_components, self.level, self.top)
            if self.top
            else self.select_rows(study)
        )
        return self.build_frame(study, statistics.iloc[rows], rows)


def define_outlier_component_count(study: Study) -> Number:
    return define_component_count(
        study, outliers.get_test_component_count(study), outliers.get_max_component_count(study)
    )
