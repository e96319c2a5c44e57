import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_wine

from pca_lens.analysis import permutation_tests

REFERENCE = json.loads((Path(__file__).parents[1] / "reference" / "inference.json").read_text())
WINE = load_wine()
X, CULTIVARS = WINE.data[::6][:, [2, 7, 8]], WINE.target[::6]


def assert_matches_adonis2(result, expected):
    assert (result.f, result.r2) == pytest.approx((expected["f"], expected["r2"]))
    assert result.p_value == pytest.approx(expected["p_value"], abs=4 * np.sqrt(expected["p_value"] / 2000))


def test_permanova_matches_vegan():
    assert_matches_adonis2(permutation_tests.run_permanova(X, CULTIVARS), REFERENCE["permanova"])
    pairwise = permutation_tests.run_pairwise_permanova(X, CULTIVARS)
    assert list(pairwise) == [(0, 1), (0, 2), (1, 2)]
    assert_matches_adonis2(pairwise[0, 1], REFERENCE["permanova_of_first_two_cultivars"])
    assert permutation_tests.run_dispersion_test(X, CULTIVARS).f == pytest.approx(REFERENCE["dispersion_f"])


def test_rows_without_a_label_take_no_part():
    extended = permutation_tests.run_permanova(np.vstack([X, X * 100]), np.append(CULTIVARS, [-1] * len(X)))
    assert vars(extended) == pytest.approx(vars(permutation_tests.run_permanova(X, CULTIVARS)))


@pytest.mark.parametrize(("group_size", "is_testable"), [(3, False), (4, True)])
def test_perfect_separation_of_too_few_rows_has_no_p_value(group_size, is_testable):
    codes = np.arange(2 * group_size) % 2
    scores = codes[:, None] + np.random.default_rng(0).normal(0, 0.01, (len(codes), 2))
    [separation] = permutation_tests.run_separation_test(scores, {"group": codes})
    assert separation.explained_fraction > 0.99
    for p_value in (separation.p_value, permutation_tests.run_permanova(scores, codes).p_value):
        assert p_value == pytest.approx(1 / 35, abs=0.012) if is_testable else np.isnan(p_value)


def test_a_rare_group_in_a_large_table_is_found():
    scores = np.random.default_rng(0).standard_normal((100_000, 3))
    scores[:20, 1] += 3
    [separation] = permutation_tests.run_separation_test(scores, {"rare": (np.arange(100_000) < 20) * 1})
    assert (separation.component, separation.p_value) == (1, 0.001)


def test_cramers_v_of_nested_crossed_and_partly_associated_labels():
    index = np.arange(1200)
    assert permutation_tests.compute_cramers_v(index % 2, index % 4) == pytest.approx(1, abs=0.001)
    assert permutation_tests.compute_cramers_v(index % 2, index % 3) == 0
    agrees_in_four_fifths = np.where(index % 5, index % 2, 1 - index % 2)
    assert permutation_tests.compute_cramers_v(index % 2, agrees_in_four_fifths) == pytest.approx(
        0.6, abs=0.001
    )
