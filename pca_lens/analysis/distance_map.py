"""Score and orthogonal distances from a robust fit, after Hubert, Rousseeuw and Vanden Branden (2005)."""

from dataclasses import dataclass

import numpy as np
lazy from scipy import special

from pca_core import robust
from pca_core.arrays import Array, FloatArray
from pca_core.distances import compute_t2_and_q
from pca_lens.analysis.study import Study, cache_per_study
from pca_lens.analysis.variants.robust import RobustModel
from pca_lens.reading import Categories

CUTOFF_LEVEL = 0.975
ROW_TYPES = ("regular", "good leverage", "orthogonal outlier", "bad leverage")


@dataclass(frozen=True, eq=False)
class DistanceMap:
    distances: (
        FloatArray  # (2, n) score distance, which is unitless, and orthogonal distance, in scaled units
    )
    cutoffs: FloatArray  # (2,) the second is infinite if the components leave no residual
    is_inlier: Array  # (n,) whether the row took part in the fit

    @property
    def row_types(self) -> Categories:
        is_beyond = self.distances > self.cutoffs[:, None]
        return Categories(is_beyond[0] + 2 * is_beyond[1].astype(np.int32), np.array(ROW_TYPES, dtype=object))


def get_default_component_count(study: Study) -> int:
    """Return the dimension that the rows were judged by, less one if that would leave no residual."""
    assert isinstance(study.model, RobustModel)
    return max(1, min(study.model.subspace_dimension, study.model.rank, len(study.features) - 1))


@cache_per_study
def compute_distance_map(study: Study, n_components: int) -> DistanceMap:
    model = study.model
    assert isinstance(model, RobustModel)
    t2, q = compute_t2_and_q(model, study.matrix.values, n_components)
    rounding_error = 1e-18 * model.total_variance
    q[q < rounding_error] = 0
    # The cube root of Q is close to normal (Wilson and Hilferty).
    median, spread = robust.compute_median_and_spread(np.cbrt(q[model.is_inlier])[:, None])
    q_cutoff = max((median[0] + special.ndtri(CUTOFF_LEVEL) * spread[0]) ** 3, rounding_error)
    cutoffs = [special.chdtri(n_components, 1 - CUTOFF_LEVEL), q_cutoff if q.any() else np.inf]
    return DistanceMap(np.sqrt([t2, q]), np.sqrt(cutoffs), model.is_inlier)
