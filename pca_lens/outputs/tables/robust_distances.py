"""Each row's score distance and orthogonal distance from a robust fit."""

from collections.abc import Mapping

import pandas as pd

from pca_lens.analysis import Study, distance_map
from pca_lens.outputs.frames import RowTable
from pca_lens.outputs.parameters import AUTO, Count, Parameter, define_component_count


class RobustDistances(RowTable, frozen=True, tag="robust_distances"):
    title = "Robust distances"
    requires = frozenset({"distance_map"})
    column_titles = frozendict(
        RowTable.column_titles,
        score_distance="Score distance",
        orthogonal_distance="Orthogonal distance",
        row_type="Type",
        is_fitted="In the fit",
    )

    n_components: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        is_robust = study.variant.supports("distance_map")
        default_count = distance_map.get_default_component_count(study) if is_robust else 1
        return {"n_components": define_component_count(study, default_count, study.model.rank)}

    def compute(self, study: Study) -> pd.DataFrame:
        rows, result = self.select_rows(study), distance_map.compute_distance_map(study, self.n_components)
        columns = {
            "score_distance": result.distances[0, rows],
            "orthogonal_distance": result.distances[1, rows],
            "row_type": result.row_types[rows].to_strings(),
            "is_fitted": result.is_inlier[rows],
        }
        return self.build_frame(study, pd.DataFrame(columns), rows)
