import numpy as np
import pytest

from pca_lens.preprocessing.missing_codes import find_missing_codes, mask_missing_codes, parse_missing_codes
from tests.reading.helpers import VALUES

RNG = np.random.default_rng(0)


def test_distant_repeated_code_is_detected_and_masked_in_a_copy():
    values = VALUES.copy()
    values[[1, 2], 3] = values[7, 1] = -200
    codes = find_missing_codes(values, None)
    assert codes == {-200: [1, 3]}
    assert np.argwhere(np.isnan(mask_missing_codes(values, codes))).tolist() == [[1, 3], [2, 3], [7, 1]]
    assert not np.isnan(values).any()


def test_stated_codes_replace_detection():
    values = VALUES.copy()
    values[[1, 2], 3], values[0, 0] = -200, 5
    assert find_missing_codes(values, ()) == {}
    assert find_missing_codes(values, (5, 6)) == {5: [0]}


@pytest.mark.parametrize(
    ("low", "high", "column_count", "code"),
    [(1, 5, 6, 9), (1, 7, 6, 98), (1, 5, 6, -1), (0, 10, 6, 99), (0, 2, 200, 9), (0, 2, 200, -1)],
)
def test_code_outside_a_short_scale(low, high, column_count, code):
    generator = np.random.default_rng(0)
    values = generator.integers(low, high + 1, (60, column_count)).astype(float)
    values[3, [1, 4]] = code
    ages = np.append(generator.integers(18, 95, 59), 99)
    assert find_missing_codes(np.column_stack([values, ages]), None) == {code: [1, 4]}


@pytest.mark.parametrize(("row_count", "column_count"), [(6, 600), (30, 20), (100, 8), (40, 300)])
def test_counts_have_no_codes(row_count, column_count):
    generator = np.random.default_rng(0)
    false_alarm_count = 0
    for mean_logarithm in np.linspace(-1.5, 4, 50):
        means = generator.lognormal(mean_logarithm, 1, column_count)
        counts = generator.negative_binomial(2, 2 / (2 + means), (row_count, column_count))
        false_alarm_count += bool(find_missing_codes(counts.astype(float), None))
    assert false_alarm_count == 0


def test_zero_is_missing_among_log_intensities_only():
    generator = np.random.default_rng(0)
    intensities, amounts = generator.normal(24, 1.5, (30, 8)), generator.uniform(0, 30, (30, 8))
    intensities[0, :3] = amounts[0, :3] = 0
    assert (find_missing_codes(intensities, None), find_missing_codes(amounts, None)) == ({0: [0, 1, 2]}, {})


def test_total_loss_in_percent_is_a_measurement():
    changes = np.random.default_rng(0).normal(0, 4, (30, 3))
    changes[:2, 0] = -100
    assert find_missing_codes(changes, None) == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-99,9", (-99.9,)),
        ("-99, 9", (-99, 9)),
        ("-99,-9", (-99, -9)),
        ("7,8,9", (7, 8, 9)),
        ("1,5; 2", (1.5, 2)),
        ("", ()),
    ],
)
def test_parse_missing_codes(text, expected):
    assert parse_missing_codes(text) == expected
