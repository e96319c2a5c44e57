import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pca_core import interpretation, permutation

SUBJECTS = np.random.default_rng(0).permutation(np.arange(24) // 3)


def test_a_subject_level_label_is_permuted_between_whole_subjects():
    permuted = permutation.permute_label(SUBJECTS % 2, 2000, permutation.Design(SUBJECTS))
    assert_array_equal(permuted[0], SUBJECTS % 2)
    assert all(np.ptp(permuted[:, subject == SUBJECTS], axis=1).max() == 0 for subject in range(8))
    assert len(np.unique(permuted, axis=0)) == 70  # 8 choose 4


def test_a_row_level_label_is_permuted_within_subjects():
    permuted = permutation.permute_label(np.arange(24), 50, permutation.Design(SUBJECTS))
    assert (SUBJECTS[permuted] == SUBJECTS).all()
    assert len(np.unique(permuted, axis=0)) == 51


@pytest.mark.parametrize("level_count", [2, 9])
def test_explained_fractions_equal_eta_squared_and_r_squared(level_count):
    values = np.random.default_rng(0).standard_normal((40, 3))
    codes = permutation.permute_label(np.arange(40) % level_count, 4)
    expected = [interpretation.compute_eta_squared(row, values) for row in codes]
    assert_allclose(permutation.compute_explained_fractions(codes, values), expected)
    expected = np.corrcoef(codes, values.T)[:5, 5:] ** 2
    assert_allclose(permutation.compute_explained_fractions(codes.astype(float), values), expected)


def test_subjects_are_permuted_within_strata():
    permuted = permutation.permute_label(SUBJECTS, 50, permutation.Design(SUBJECTS, strata=SUBJECTS % 2))
    assert (permuted % 2 == SUBJECTS % 2).all()
    assert len(np.unique(permuted, axis=0)) > 40


def test_holm_adjustment_skips_untested_entries():
    adjusted = permutation.adjust_by_holm(np.array([0.04, np.nan, 0.01, 0.03]))
    assert_allclose(adjusted, [0.06, np.nan, 0.03, 0.06])  # p.adjust in R
