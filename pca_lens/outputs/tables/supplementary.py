"""Labels as supplementary variables, which have no part in the fit, as FactoMineR reports them."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pca_core import interpretation
from pca_core.arrays import Array, FloatArray
from pca_lens.analysis import Study, groups
from pca_lens.outputs.parameters import AUTO, Count, Parameter, define_component_count
from pca_lens.outputs.spec import TableSpec
from pca_lens.reading import Categories


class SupplementaryTable(TableSpec, frozen=True):
    column_titles = frozendict(label="Supplementary variable", category="Category")

    n_components: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        default_count = max(5, study.components.rotated_count)
        return {"n_components": define_component_count(study, default_count, study.model.rank)}


class SupplementaryCorrelations(SupplementaryTable, frozen=True, tag="supplementary_correlations"):
    title = "Supplementary correlations"

    def compute(self, study: Study) -> pd.DataFrame:
        return groups.compute_supplementary_correlations(study, self.n_components)


class Centroids(SupplementaryTable, frozen=True, tag="centroids"):
    """The mean scores of each level of each grouping label, indexed by "label = level"."""

    title = "Category centroids"

    def compute_values(self, codes: Array, scores: FloatArray) -> FloatArray:
        return interpretation.compute_centroids(codes, scores)

    def compute(self, study: Study) -> pd.DataFrame:
        scores, names = study.get_reported_scores(self.n_components), list[str]()
        blocks = [np.empty((0, self.n_components))]
        for label in study.matrix.grouping_labels:
            categories = study.matrix.get_categories(label)
            present = np.flatnonzero(categories.counts)
            names += [f"{label} = {categories.levels[code]}" for code in present]
            blocks.append(self.compute_values(categories.codes, scores)[present])
        index = pd.Index(names, name="category", dtype="str")
        return pd.DataFrame(np.vstack(blocks), index, study.components.get_names(self.n_components))


class VTests(Centroids, frozen=True, tag="v_tests"):
    title = "Category v-tests"

    def compute_values(self, codes: Array, scores: FloatArray) -> FloatArray:
        return interpretation.compute_v_tests(codes, scores)


def get_supplementary_specs(study: Study) -> list[TableSpec]:
    """Return the supplementary tables for the kinds of label that `study` has."""
    has_numeric = any(not isinstance(label, Categories) for label in study.matrix.labels.values())
    numeric: list[TableSpec] = [SupplementaryCorrelations()] if has_numeric else []
    return [*numeric, Centroids(), VTests()] if study.matrix.grouping_labels else numeric
