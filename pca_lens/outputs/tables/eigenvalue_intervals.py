"""Bootstrap intervals of the leading eigenvalues."""

from collections.abc import Mapping

import pandas as pd

from pca_lens.analysis import Study
from pca_lens.analysis.bootstrap import compute_bootstrap_intervals
from pca_lens.outputs.parameters import AUTO, Count, Parameter, define_component_count
from pca_lens.outputs.spec import TableSpec


class EigenvalueIntervals(TableSpec, frozen=True, tag="eigenvalue_intervals"):
    title = "Eigenvalue intervals"
    requires = frozenset({"sampling_inference"})
    column_titles = frozendict(component="Component", eigenvalue="Eigenvalue", lower="2.5%", upper="97.5%")

    n_components: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {"n_components": define_component_count(study, 3, study.model.rank)}

    def compute(self, study: Study) -> pd.DataFrame:
        lower, upper = compute_bootstrap_intervals(study, self.n_components).eigenvalues
        variances = study.components.explained_variance[: self.n_components]
        index = pd.Index(study.components.get_names(self.n_components), name="component")
        return pd.DataFrame({"eigenvalue": variances, "lower": lower, "upper": upper}, index)
