import pandas as pd
import pytest

from pca_lens.ui.tables import choose_number_format


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("Eigenvalue", [4.70585, 0.10338], "4.706"),
        ("Variance", [99166.717, 0.0155], "99166.7"),
        ("Variance", [0.00123456, 0.0], "0.001235"),
        ("Variance", [1.23456e-9, 0.0], "1.235e-09"),
        ("Cumulative (%)", [36.19885, 100.0], "36.20"),
        ("Count", [1234567.0, 3.0], "1234567"),
    ],
)
def test_a_column_shows_its_meaningful_digits(name, values, expected):
    assert choose_number_format(pd.Series(values, name=name)) % values[0] == expected
