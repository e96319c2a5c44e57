import pytest

from pca_lens.notes import format_percent


@pytest.mark.parametrize(
    ("fraction", "min_decimals", "expected"),
    [
        (0.424, 0, "42%"),
        (0.999, 0, "99.9%"),
        (0.9997, 1, "99.97%"),
        (1 - 1e-8, 1, "over 99.999%"),
        (1 - 1e-15, 1, "100.0%"),
    ],
)
def test_only_the_whole_is_formatted_as_100_percent(fraction, min_decimals, expected):
    assert format_percent(fraction, min_decimals) == expected
