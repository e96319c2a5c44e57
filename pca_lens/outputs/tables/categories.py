"""The categories and the variables of a mixed fit."""

from collections.abc import Mapping

import pandas as pd

from pca_lens.analysis import Study, categories
from pca_lens.outputs.parameters import AUTO, Count, Parameter, define_component_count
from pca_lens.outputs.spec import TableSpec


class CategoryCoordinates(TableSpec, frozen=True, tag="categories"):
    title = "Category coordinates"
    requires = frozenset({"categories"})
    column_titles = frozendict(category="Category", variable="Variable", level="Level", row_count="Rows")

    n_components: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {"n_components": define_component_count(study)}

    def compute(self, study: Study) -> pd.DataFrame:
        return categories.compute_category_coordinates(study, self.n_components)


class VariableAssociations(CategoryCoordinates, frozen=True, tag="variable_associations"):
    title = "Variables, r² and η²"

    def compute(self, study: Study) -> pd.DataFrame:
        return categories.compute_variable_associations(study, self.n_components)
