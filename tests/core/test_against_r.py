"""Each quantity against what R and FactoMineR print for the wine data (see tests/reference)."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_wine

import pca_core
from pca_core import distances, interpretation
from pca_core.resampling import match_components
from pca_core.rotation import rotate_varimax

WINE = load_wine().data
REFERENCE = json.loads((Path(__file__).parents[1] / "reference" / "wine.json").read_text())
PRCOMP, FACTOMINER = REFERENCE["prcomp_standardised"], REFERENCE["factominer"]
R_MODEL = pca_core.fit(WINE, scale="standard")
FACTOMINER_MODEL = pca_core.fit(WINE, scale="standard", convention="factominer")


def assert_equal_up_to_column_signs(actual, expected, atol=1e-9):
    assert_allclose(actual * np.sign((actual * expected).sum(axis=0)), expected, atol=atol)


def test_variances():
    assert_allclose(pca_core.fit(WINE).explained_variance, REFERENCE["prcomp_centred"]["variances"])
    assert_allclose(R_MODEL.explained_variance, PRCOMP["variances"])
    assert_allclose(FACTOMINER_MODEL.explained_variance, FACTOMINER["variances"])


def test_eigenvectors_and_scores():
    assert_equal_up_to_column_signs(
        interpretation.get_eigenvectors(R_MODEL, 3), np.transpose(PRCOMP["components"])
    )
    assert_equal_up_to_column_signs(R_MODEL.transform(WINE[:5], 3), PRCOMP["scores"])
    assert_equal_up_to_column_signs(FACTOMINER_MODEL.transform(WINE[:5], 3), FACTOMINER["scores"])


@pytest.mark.parametrize("model", [R_MODEL, FACTOMINER_MODEL])
def test_feature_quantities_hold_under_either_convention(model):
    correlations = interpretation.compute_correlations(model, 3)
    assert_equal_up_to_column_signs(correlations, FACTOMINER["feature_correlations"])
    assert_allclose(interpretation.compute_cos2(model, 3), FACTOMINER["feature_cos2"])
    assert_allclose(
        interpretation.compute_contributions(model, 3), FACTOMINER["feature_contributions_percent"]
    )


def test_row_quantities():
    scores = FACTOMINER_MODEL.transform(WINE, 3)
    _, q = distances.compute_t2_and_q(FACTOMINER_MODEL, WINE, 3)
    assert_allclose(interpretation.compute_row_cos2(scores, q)[:5], FACTOMINER["row_cos2"])
    assert_allclose(
        interpretation.compute_row_contributions(scores)[:5], FACTOMINER["row_contributions_percent"]
    )


@pytest.mark.parametrize("order", "CF")
def test_t2_and_q(order):
    t2, q = distances.compute_t2_and_q(R_MODEL, np.asarray(WINE[:5], order=order), 3)
    assert_allclose(t2, PRCOMP["t2"])
    assert_allclose(q, PRCOMP["q"])
    assert_allclose(distances.compute_t2_and_q(FACTOMINER_MODEL, WINE[:5], 3)[0], PRCOMP["t2"])


def test_contributions_sum_to_t2_and_q():
    t2_contributions, q_contributions = distances.compute_distance_contributions(R_MODEL, WINE[3], 3)
    assert (t2_contributions.sum(), q_contributions.sum()) == pytest.approx((PRCOMP["t2"][3], PRCOMP["q"][3]))


def test_varimax():
    expected = np.array(PRCOMP["varimax_loadings_kaiser_normalised"])
    rotated, _ = rotate_varimax(interpretation.compute_loadings(R_MODEL, 3))
    order, signs = match_components(expected.T, rotated.T)
    assert_allclose(rotated[:, order] * signs, expected, atol=1e-6)


def test_supplementary_rows_and_columns():
    expected = REFERENCE["factominer_fitted_on_rows_1_to_170_without_proline"]
    model = pca_core.fit(WINE[:170, :12], scale="standard", convention="factominer")
    scores = model.transform(WINE[:, :12], 3)
    scores *= np.sign((scores[170:] * expected["scores_of_rows_171_to_178"]).sum(axis=0))
    assert_allclose(scores[170:], expected["scores_of_rows_171_to_178"])
    correlations = interpretation.compute_column_correlations(WINE[:170, 12], scores[:170])
    assert_allclose(correlations, expected["proline_correlations"])
