"""The Kaiser-Meyer-Olkin measure and Bartlett's test of sphericity."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.special import chdtrc

from pca_core import adequacy
from pca_core.arrays import FloatArray
from pca_lens.analysis.features import compute_covariance_matrix, convert_to_correlations
from pca_lens.analysis.study import Study, cache_per_study
from pca_lens.notes import Problem

MAX_FEATURE_COUNT = 2000
_MIN_EIGENVALUE = 1e-10  # of a correlation matrix that counts as positive definite
# Kaiser's terms, each with the smallest KMO to which it applies.
_KMO_RATINGS = frozendict(
    marvellous=0.9, meritorious=0.8, middling=0.7, mediocre=0.6, miserable=0.5, unacceptable=0
)


@dataclass(frozen=True, eq=False)
class SamplingAdequacy:
    kmo: float
    feature_kmo: FloatArray  # (p,)
    bartlett_chi2: float
    bartlett_df: int
    bartlett_p_value: float

    def describe(self) -> str:
        rating = next(rating for rating, minimum in _KMO_RATINGS.items() if round(self.kmo, 2) >= minimum)
        p_value = "p < 0.001" if self.bartlett_p_value < 0.001 else f"p = {self.bartlett_p_value:.3f}"
        return (
            f"The Kaiser-Meyer-Olkin measure was {self.kmo:.2f} ({rating}, in Kaiser's terms), and "
            f"Bartlett's test of sphericity gave χ²({self.bartlett_df}) = {self.bartlett_chi2:,.1f}, "
            f"{p_value}."
        )


@cache_per_study
def compute_sampling_adequacy(study: Study) -> SamplingAdequacy:
    """Raise a Problem unless the features' correlation matrix is positive definite."""
    feature_count = len(study.features)
    if study.n_rows <= feature_count or feature_count > MAX_FEATURE_COUNT:
        raise Problem(
            f"KMO and Bartlett's test need more rows than features, and at most {MAX_FEATURE_COUNT:,} "
            f"features. There are {study.n_rows:,} rows and {feature_count:,} features."
        )
    correlations = convert_to_correlations(compute_covariance_matrix(study, np.arange(feature_count)))
    if np.isnan(correlations).any() or np.linalg.eigvalsh(correlations)[0] < _MIN_EIGENVALUE:
        raise Problem(
            "KMO and Bartlett's test need a positive definite correlation matrix. Exclude any feature that "
            "is constant or a linear combination of others, such as a total score."
        )
    statistic, degrees_of_freedom = adequacy.compute_bartlett_statistic(correlations, study.n_rows)
    p_value = float(chdtrc(degrees_of_freedom, max(statistic, 0)))
    return SamplingAdequacy(*adequacy.compute_kmo(correlations), statistic, degrees_of_freedom, p_value)
