import pytest
from numpy.testing import assert_allclose

from pca_lens import analyse, get_table
from pca_lens.notes import Problem
from tests.multivariate_reference import REFERENCE, WINE_FEATURES


@pytest.mark.parametrize("scale", ["standard", "none"])
def test_kmo_matches_psych(scale):
    study = analyse(WINE_FEATURES, scale=scale)
    assert get_table(study, "adequacy").loc["kmo", "value"] == pytest.approx(REFERENCE["kmo"])
    assert_allclose(get_table(study, "feature_adequacy").kmo, REFERENCE["feature_kmo"])


def test_bartlett_test_matches_psych():
    values = get_table(analyse(WINE_FEATURES.iloc[:, :4], rows="1-20"), "adequacy")["value"]
    actual = values[["bartlett_chi2", "bartlett_df", "bartlett_p_value"]]
    assert_allclose(actual, REFERENCE["bartlett_20_rows_4_features"], rtol=1e-5)


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (WINE_FEATURES.head(13), "more rows than features"),
        (WINE_FEATURES.assign(combined=WINE_FEATURES.ash + WINE_FEATURES.hue), "positive definite"),
    ],
)
def test_singular_correlations_raise_a_problem(frame, message):
    with pytest.raises(Problem, match=message):
        get_table(analyse(frame), "adequacy")
