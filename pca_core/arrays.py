"""Array type aliases and elementwise helpers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type FloatArray = NDArray[np.float64]
type Array = NDArray[Any]


def divide_or_zero(numerator: Array, denominator: Array | float) -> FloatArray:
    """Divide elementwise by a non-negative `denominator`, returning 0 where it is 0."""
    return np.asarray(numerator / np.where(denominator > 0, denominator, np.inf))
