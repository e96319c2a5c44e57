import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_lens import analyse, get_table
from pca_lens.notes import Problem
from tests.multivariate_reference import REFERENCE, WINE_FEATURES, find_alignment
from tests.samples import get_note_text

ROW_NUMBERS, COLUMN_NUMBERS = np.indices(WINE_FEATURES.shape) + 1
INCOMPLETE = WINE_FEATURES.mask((ROW_NUMBERS + 3 * COLUMN_NUMBERS) % 11 == 0)


@pytest.mark.parametrize("convention", ["r", "factominer"])
def test_pairwise_fit_matches_psych(convention):
    study, expected = analyse(INCOMPLETE, missing="pairwise", convention=convention), REFERENCE["pairwise"]
    loadings = get_table(study, "loadings", n_components=3)
    assert study.n_rows == 178
    assert_allclose(study.model.explained_variance, expected["eigenvalues"], atol=1e-8)
    assert_allclose(
        loadings, expected["loadings"] @ find_alignment(loadings, expected["loadings"]), atol=1e-8
    )
    assert get_table(study, "adequacy").loc["kmo", "value"] == pytest.approx(expected["kmo"])
    correlations = get_table(study, "correlation_matrix")
    assert_allclose(correlations, INCOMPLETE.corr().loc[correlations.index, correlations.columns])


def test_refits_are_pairwise_too():
    refit = analyse(INCOMPLETE, missing="pairwise").refit(np.arange(60))
    assert_allclose(refit.model.explained_variance[:3], np.linalg.eigvalsh(INCOMPLETE[:60].corr())[:-4:-1])


def make_disjoint_pairs():
    """In three blocks of rows, a equals b, b equals c and c equals −a, which no complete table allows."""
    x = np.linspace(0.1, 1.3, 6)
    return pd.concat(
        map(pd.DataFrame, [{"a": x, "b": x}, {"b": x, "c": x}, {"a": x, "c": -x}]), ignore_index=True
    )


def test_negative_eigenvalues_are_zero_and_noted():
    study = analyse(make_disjoint_pairs(), missing="pairwise")
    assert_allclose(study.model.explained_variance, [2, 2, 0])
    assert "explained variances sum to 133.3%" in get_note_text(study)


def test_pair_without_common_rows_is_named():
    with pytest.raises(Problem, match="“a” and “c” have no correlation"):
        analyse(make_disjoint_pairs()[:12], missing="pairwise")
