import json
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

from pca_core.rotation import rotate_varimax

REFERENCE = json.loads((Path(__file__).parents[1] / "reference" / "inference.json").read_text())


def test_varimax_reaches_at_least_the_criterion_of_gparotation():
    for seed, expected in enumerate(REFERENCE["varimax_criteria"]):
        p, k = 6 + seed % 11, 2 + seed % 5
        loadings = ((np.arange(1, p * k + 1) + seed) ** 3 % 1009 / 504.5 - 1).reshape(p, k)
        rotated, rotation = rotate_varimax(loadings)
        squares = rotated**2 / (rotated**2).sum(axis=1, keepdims=True)
        assert squares.var(axis=0).sum() >= expected - 1e-9
        assert_allclose(rotation.T @ rotation, np.eye(k), atol=1e-12)
        assert_allclose(loadings @ rotation, rotated)
