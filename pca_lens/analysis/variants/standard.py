"""Ordinary PCA."""

import pca_core
from pca_core import Convention, Model, Scale, fitting
from pca_core.arrays import FloatArray
from pca_lens.analysis.variant import Variant

LEADING_COMPONENT_COUNT = 20  # computed by default if both sides of the table are large


class StandardPca(Variant, frozen=True, tag="standard"):
    title = "Principal component analysis"
    short_title = "Ordinary PCA"
    purpose = "The orthogonal directions of greatest variance."
    capabilities = frozenset(
        {
            "loadings",
            "reconstruction",
            "residuals",
            "rotation",
            "outlier_test",
            "sampling_inference",
            "scripts",
        }
    )

    def fit(
        self,
        values: FloatArray,
        scale: Scale,
        convention: Convention,
        n_components: int | None,
        level_counts: tuple[int, ...] = (),
    ) -> Model:
        max_count = min(len(values) - 1, values.shape[1])
        default_count = LEADING_COMPONENT_COUNT if max_count > fitting.ITERATIVE_MIN_SIDE else max_count
        count = min(n_components or default_count, max_count)
        return pca_core.fit(values, scale=scale, convention=convention, n_components=count)
