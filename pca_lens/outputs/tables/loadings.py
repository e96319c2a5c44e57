"""The quantities that relate each feature to each component."""

from collections.abc import Mapping
from typing import ClassVar

import pandas as pd

from pca_core import interpretation
from pca_core.arrays import FloatArray
from pca_lens.analysis import Study
from pca_lens.analysis.components import Components
from pca_lens.analysis.rotation import get_default_rotated_count, rotate_components
from pca_lens.options import Rotation
from pca_lens.outputs.frames import build_feature_frame
from pca_lens.outputs.parameters import AUTO, Count, Parameter, define_component_count
from pca_lens.outputs.spec import TableSpec


class FeatureQuantity(TableSpec, frozen=True):
    """A table with a line for each feature and a column for each component."""

    requires = frozenset({"loadings"})
    column_titles = frozendict(feature="Feature")
    definition: ClassVar[str]  # a clause that explains one value

    n_components: Count = AUTO

    def get_components(self, study: Study) -> Components:
        return study.components

    def compute_values(self, components: Components) -> FloatArray:
        raise NotImplementedError

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {"n_components": define_component_count(study, study.components.rotated_count)}

    def compute(self, study: Study) -> pd.DataFrame:
        components = self.get_components(study)
        return build_feature_frame(
            study, self.compute_values(components), components.get_names(self.n_components)
        )


class Eigenvectors(FeatureQuantity, frozen=True, tag="eigenvectors"):
    title = "Eigenvectors"
    definition = "Each value is a feature's coefficient in the component's unit vector"

    def get_components(self, study: Study) -> Components:
        return study.components.unrotated

    def compute_values(self, components: Components) -> FloatArray:
        return interpretation.get_eigenvectors(components.model, self.n_components)


class Loadings(FeatureQuantity, frozen=True, tag="loadings"):
    title = "Loadings"
    definition = "A loading is the change in a scaled feature for one standard deviation of the component"

    rotation: Rotation | None = None  # of the first n_components; None for the study's own components

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        if self.rotation in (None, "none"):
            return super().get_parameters(study)
        default_count = self.n_components or get_default_rotated_count(study)
        return {"n_components": define_component_count(study, default_count, study.model.rank)}

    def get_components(self, study: Study) -> Components:
        return (
            rotate_components(study, self.rotation, self.n_components) if self.rotation else study.components
        )

    def compute_values(self, components: Components) -> FloatArray:
        return components.compute_loadings(self.n_components)


class Correlations(FeatureQuantity, frozen=True, tag="correlations"):
    title = "Correlations"
    requires = frozenset()
    definition = "Each value is the correlation of a feature with the component's scores"

    def compute_values(self, components: Components) -> FloatArray:
        return components.compute_feature_correlations(self.n_components)


class Cos2(FeatureQuantity, frozen=True, tag="cos2"):
    title = "cos²"
    requires = frozenset()
    definition = "cos² is the fraction of a feature's variance that the component explains"

    def compute_values(self, components: Components) -> FloatArray:
        return components.compute_feature_correlations(self.n_components) ** 2


class Contributions(FeatureQuantity, frozen=True, tag="contributions"):
    title = "Contributions"
    definition = "A contribution is the percentage of the component that is due to a feature"

    def compute_values(self, components: Components) -> FloatArray:
        return 100 * components.compute_directions(self.n_components).T ** 2


FEATURE_QUANTITIES = (Eigenvectors, Loadings, Correlations, Cos2, Contributions)
