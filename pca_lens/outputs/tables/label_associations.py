"""The fraction of each component's variance that each label explains."""

from collections.abc import Mapping

import pandas as pd

from pca_lens.analysis import Study, groups
from pca_lens.outputs.parameters import AUTO, Count, Parameter, define_component_count
from pca_lens.outputs.spec import TableSpec


class LabelAssociations(TableSpec, frozen=True, tag="label_associations"):
    title = "Label associations"

    n_components: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {"n_components": define_component_count(study, 8, study.model.rank)}

    def compute(self, study: Study) -> pd.DataFrame:
        return groups.compute_label_associations(study, self.n_components)
