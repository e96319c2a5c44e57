"""The fit for `missing="pairwise"`. The pipeline imputes means, which enter the scores but not the fit."""

from collections.abc import Sequence

import numpy as np

from pca_core import Convention, Model, Scale, pairwise
from pca_core.arrays import Array, FloatArray
from pca_lens.analysis.variant import Variant
from pca_lens.analysis.variants.standard import StandardPca
from pca_lens.notes import Note, Problem, SuggestedAction, quote_items
from pca_lens.preprocessing import FeatureMatrix
from pca_lens.preprocessing.named_matrix import NamedMatrix, take_columns
from pca_lens.preprocessing.pipeline import Pipeline

MAX_FEATURE_COUNT = 2000
_IMPUTE = SuggestedAction("Impute the missing values", {"missing": "pca"})


def is_pairwise(matrix: FeatureMatrix) -> bool:
    return matrix.missing_method == "pairwise" and bool(np.isnan(matrix.raw.values.sum()))


def restore_missing_values(raw: NamedMatrix, pipeline: Pipeline, values: FloatArray) -> NamedMatrix:
    """Return `values` (n, p), which `pipeline` made from `raw`, with NaN wherever `raw` has it."""
    is_missing = np.isnan(take_columns(raw.values, pipeline.output_indices))
    return NamedMatrix(np.where(is_missing, np.nan, values), pipeline.output_columns)


def fit_observed_values(
    variant: Variant, observed: NamedMatrix, scale: Scale, convention: Convention, n_components: int | None
) -> Model:
    if type(variant) is not StandardPca or len(observed.columns) > MAX_FEATURE_COUNT:
        raise Problem(
            f"Pairwise correlations need ordinary PCA and at most {MAX_FEATURE_COUNT:,} features.", _IMPUTE
        )
    return pairwise.fit_pairwise(
        observed.values, _compute_correlations(observed), scale, convention, n_components
    )


def compute_covariances(matrix: FeatureMatrix, feature_indices: Sequence[int] | Array) -> FloatArray:
    """Return the pairwise correlations of these features, times their observed standard deviations."""
    observed = restore_missing_values(matrix.raw, matrix.pipeline, matrix.values).values[:, feature_indices]
    deviations = np.nanstd(observed, axis=0, ddof=1)
    return pairwise.compute_pairwise_correlations(observed) * np.outer(deviations, deviations)


def describe_pairwise_fit(model: Model) -> Note:
    text = "The PCA used pairwise-complete correlations; imputed means enter only the scores."
    if (ratio := model.explained_variance_ratio.sum()) <= 1 + 1e-9:
        return Note(text)
    return Note(
        f"{text} The matrix is not positive semidefinite: its negative eigenvalues are reported as 0, so the "
        f"explained variances sum to {ratio:.1%}.",
        _IMPUTE,
    )


def _compute_correlations(observed: NamedMatrix) -> FloatArray:
    if np.isnan(observed.values).all(axis=0).any():
        raise Problem("Pairwise correlations need an observed value of every feature.", _IMPUTE)
    correlations = pairwise.compute_pairwise_correlations(observed.values)
    if len(undefined := np.argwhere(np.triu(np.isnan(correlations), 1))):
        names = quote_items([observed.columns[index] for index in undefined[0]])
        raise Problem(
            f"{names} have no correlation: they must both be observed, and vary, in at least "
            f"{pairwise.MIN_PAIR_COUNT} common rows.",
            _IMPUTE,
        )
    return correlations
