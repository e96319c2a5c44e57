"""Robust PCA: ordinary PCA of the rows that agree with the robust fit behind the outlier test."""

from dataclasses import dataclass, field
from typing import Annotated

import msgspec
import numpy as np

from pca_core import Convention, Model, Scale, retention, robust
from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_lens.analysis import robust_fit
from pca_lens.analysis.outlier_model import get_sample_size
from pca_lens.analysis.variant import Variant
from pca_lens.analysis.variants.standard import StandardPca
from pca_lens.notes import format_count
from pca_lens.preprocessing.named_matrix import take_rows

# Stricter than the outlier test, whose wide limits would admit enough moderate outliers to tilt the fit.
TRIMMING_P_VALUE = 0.01
# The smaller start resists a tight cluster best, but may reject a whole group, such as one of three species.
# The larger start follows if more than _MAX_TRIMMED_FRACTION of the rows were rejected.
_CENTRAL_FRACTIONS, _MAX_TRIMMED_FRACTION = (0.6, 0.72), 0.31
_VARIANCE_TARGET, _MAX_DIMENSION = 0.8, 10
_BLOCK_CELL_COUNT = 2**18


@dataclass(frozen=True, eq=False)
class RobustModel(Model):
    """The PCA of the inliers. `n_rows` counts those only."""

    is_inlier: Array = field(kw_only=True)  # (n,) for each training row
    subspace_dimension: int = field(kw_only=True)  # the number of components that the rows were judged by


class RobustPca(Variant, frozen=True, tag="robust"):
    title = "Robust principal component analysis"
    short_title = "Robust"
    purpose = "Fits the bulk of the rows, so that outliers, up to a quarter of them, do not tilt the axes."
    capabilities = frozenset(
        {"loadings", "reconstruction", "residuals", "rotation", "outlier_test", "distance_map"}
    )

    dimension: Annotated[int, msgspec.Meta(ge=1)] | None = None  # of the subspace that rows are judged by

    def fit(
        self,
        values: FloatArray,
        scale: Scale,
        convention: Convention,
        n_components: int | None,
        level_counts: tuple[int, ...] = (),
    ) -> RobustModel:
        n, p = values.shape
        if n < robust_fit.MIN_ROW_COUNT:
            raise ValueError(f"robust PCA needs at least {robust_fit.MIN_ROW_COUNT} rows, not {n}")
        sample_rows = np.sort(np.random.default_rng(0).choice(n, get_sample_size(n, p), replace=False))
        sample = values if len(sample_rows) == n else values[sample_rows]
        max_dimension = min(p, max(1, len(sample) // 5))
        dimension = min(self.dimension or _choose_dimension(sample, scale), max_dimension)
        for central_fraction in _CENTRAL_FRACTIONS:
            fit, is_retained = robust_fit.fit_trimmed(
                sample, dimension, scale, TRIMMING_P_VALUE, central_fraction
            )
            if 1 - is_retained.mean() <= _MAX_TRIMMED_FRACTION:
                break
        is_inlier = np.empty(n, dtype=bool) if len(sample) == n else _find_inliers(fit, values)
        is_inlier[sample_rows] = is_retained
        inliers = values if is_inlier.all() else take_rows(values, np.flatnonzero(is_inlier))
        model = StandardPca().fit(inliers, scale, convention, n_components)
        return RobustModel(**vars(model), is_inlier=is_inlier, subspace_dimension=dimension)

    def describe(self, model: Model) -> str:
        assert isinstance(model, RobustModel)
        row_count = len(model.is_inlier)
        if model.n_rows == row_count:
            return "Every row agrees with the robust fit, so the components equal those of ordinary PCA."
        return (
            f"The mean, scales and components come from the {model.n_rows:,} of {row_count:,} rows within "
            f"the {1 - TRIMMING_P_VALUE:.0%} prediction limits of a robust fit with "
            f"{format_count(model.subspace_dimension, 'component')}; the other rows were only projected."
        )


def _choose_dimension(X: FloatArray, scale: Scale) -> int:
    """Count the leading components of spherical PCA, in which every row of `X` (n, p) has equal weight."""
    median, spread = robust.compute_median_and_spread(X)
    directions = X - median
    directions /= np.where(spread > 0, spread, 1.0) ** robust_fit.SCALE_EXPONENTS[scale]
    directions = robust.compute_row_coordinates(directions)
    directions = divide_or_zero(directions, np.linalg.norm(directions, axis=1, keepdims=True))
    model = StandardPca().fit(directions, "none", "r", None)
    # Surplus components would take the direction of a cluster of outliers into the subspace.
    count = min(retention.count_by_variance_target(model, _VARIANCE_TARGET), retention.count_by_elbow(model))
    return min(max(count, 2), _MAX_DIMENSION)


def _find_inliers(fit: robust_fit.RobustFit, X: FloatArray) -> Array:
    """Return the mask (n,) of the rows of `X` (n, p) within the prediction limits of `fit`."""
    blocks = np.array_split(X, min(len(X), X.size // _BLOCK_CELL_COUNT + 1))
    distances = np.hstack([fit.subspace.compute_distances(block) for block in blocks])
    return fit.compute_excess(distances, TRIMMING_P_VALUE) <= 1
