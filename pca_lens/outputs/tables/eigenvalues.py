"""The variance of each component."""

import numpy as np
import pandas as pd

from pca_lens.analysis import Study
from pca_lens.analysis.study import get_component_names
from pca_lens.outputs.spec import TableSpec


class Eigenvalues(TableSpec, frozen=True, tag="eigenvalues"):
    title = "Eigenvalues"
    column_titles = frozendict(
        component="Component",
        eigenvalue="Eigenvalue",
        variance_ratio="Explained variance (%)",
        cumulative_ratio="Cumulative (%)",
        standard_deviation="Standard deviation",
        singular_value="Singular value",
    )

    def compute(self, study: Study) -> pd.DataFrame:
        model = study.model
        columns = {
            "eigenvalue": model.explained_variance,
            "variance_ratio": model.explained_variance_ratio,
            "cumulative_ratio": np.cumsum(model.explained_variance_ratio),
            "standard_deviation": np.sqrt(model.explained_variance),
            "singular_value": model.singular_values,
        }
        return pd.DataFrame(columns, pd.Index(get_component_names(model.n_components), name="component"))

    def format_for_display(self, table: pd.DataFrame) -> pd.DataFrame:
        return super().format_for_display(table.assign(**100 * table[["variance_ratio", "cumulative_ratio"]]))
