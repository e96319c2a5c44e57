"""The wine data, and what R computes on it. reference/multivariate.R writes those values."""

import json

import numpy as np
import pandas as pd

from tests.paths import PROJECT_DIRECTORY

REFERENCE = json.loads((PROJECT_DIRECTORY / "tests/reference/multivariate.json").read_text(encoding="utf-8"))
WINE = pd.read_csv(PROJECT_DIRECTORY / "data/wine.csv")
WINE_FEATURES = WINE.drop(columns="cultivar")


def find_alignment(actual, expected):
    """Return the signed permutation (k, k) that gives the columns of `expected` the order of `actual`."""
    coefficients = np.linalg.lstsq(np.asarray(expected), np.asarray(actual))[0].round()
    np.testing.assert_array_equal(coefficients @ coefficients.T, np.eye(len(coefficients)))
    return coefficients
