"""The tables that describe a rotation."""

import numpy as np
import pandas as pd

from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_lens.analysis import Study
from pca_lens.outputs.frames import build_feature_frame
from pca_lens.outputs.rotation import RotationView
from pca_lens.outputs.spec import TableSpec


class RotatedLoadingTable(RotationView, TableSpec, frozen=True, tag="rotated_loadings"):
    """The pattern matrix, with the variance of each feature that it does and does not account for."""

    title = "Rotated loadings"
    column_titles = frozendict(feature="Feature", communality="Communality", uniqueness="Uniqueness")

    def compute(self, study: Study) -> pd.DataFrame:
        components, count = self.get_components(study), self.n_components
        pattern = components.compute_loadings(count)
        communalities = (pattern * components.compute_structure(count)).sum(axis=1)
        return build_feature_frame(study, pattern, components.get_names(count)).assign(
            communality=communalities, uniqueness=(study.model.feature_variance - communalities).clip(0)
        )

    def format_for_display(self, table: pd.DataFrame) -> pd.DataFrame:
        """Sort the features by the component on which they load most, and blank the small loadings."""
        pattern, variances = table.iloc[:, :-2], table.iloc[:, -2:]
        standardised = divide_or_zero(pattern.to_numpy(), np.sqrt(variances.to_numpy().sum(axis=1))[:, None])
        blanked = pattern.mask(np.abs(standardised) < self.cutoff).join(variances)
        return super().format_for_display(blanked.iloc[order_by_loading(standardised)])


class StructureMatrix(RotationView, TableSpec, frozen=True, tag="structure"):
    title = "Structure matrix"
    column_titles = frozendict(feature="Feature")

    def compute(self, study: Study) -> pd.DataFrame:
        components, count = self.get_components(study), self.n_components
        return build_feature_frame(study, components.compute_structure(count), components.get_names(count))


class ComponentCorrelations(RotationView, TableSpec, frozen=True, tag="component_correlations"):
    title = "Component correlations"
    column_titles = frozendict(component="Component")

    def compute(self, study: Study) -> pd.DataFrame:
        components = self.get_components(study)
        names = components.get_names(self.n_components)
        return pd.DataFrame(components.correlations, pd.Index(names, name="component"), names)


class RotatedVariance(RotationView, TableSpec, frozen=True, tag="rotated_variance"):
    title = "Variance after rotation"
    column_titles = frozendict(
        component="Component",
        variance="Variance",
        variance_ratio="Explained variance (%)",
        cumulative_ratio="Cumulative (%)",
    )

    def compute(self, study: Study) -> pd.DataFrame:
        components = self.get_components(study)
        variances = components.explained_variance[: self.n_components]
        ratios = variances / study.model.total_variance
        return pd.DataFrame(
            {"variance": variances, "variance_ratio": ratios, "cumulative_ratio": np.cumsum(ratios)},
            pd.Index(components.get_names(self.n_components), name="component"),
        )

    def format_for_display(self, table: pd.DataFrame) -> pd.DataFrame:
        return super().format_for_display(table.assign(**100 * table[["variance_ratio", "cumulative_ratio"]]))


def get_rotation_tables(view: RotationView, study: Study) -> list[TableSpec]:
    """Return the tables that report the resolved `view`. An orthogonal rotation needs only two."""
    table_types: list[type[TableSpec]] = [RotatedLoadingTable, RotatedVariance]
    if view.get_components(study).is_oblique:
        table_types += [StructureMatrix, ComponentCorrelations]
    return [view.derive(table_type) for table_type in table_types]


def order_by_loading(loadings: FloatArray) -> Array:
    """Return the order (p,) that groups the rows of `loadings` (p, k) by their largest entry, descending."""
    magnitudes = np.abs(loadings)
    return np.lexsort((-magnitudes.max(axis=1), magnitudes.argmax(axis=1)))
