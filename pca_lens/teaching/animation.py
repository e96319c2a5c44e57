"""The geometry of the animation from two raw features to the scores.

Its rotation moves the viewing plane from the two feature axes to the first two components. Every plane on
the way lies in the span of those four vectors, so a row's two features and two scores locate it in each.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from pca_core import Model
from pca_core.arrays import FloatArray


@dataclass(frozen=True, eq=False)
class RotationPath:
    feature_indices: list[int]  # of the two features that the animation starts from
    cosines: FloatArray  # (2, 2) between each of these features and each component
    signs: tuple[int, ...]  # (2,) -1 for a component that the rotation reaches mirrored


def plan_rotation(model: Model) -> RotationPath:
    """Start from the feature with the largest weight in PC1, and another with the largest in PC2."""
    weights = abs(model.components[:2])
    first = int(weights[0].argmax())
    weights[1, first] = -1
    indices = [first, int(weights[1].argmax())]
    cosines = model.components[:2, indices].T
    # Where this determinant is 0, the plane would collapse halfway: no rotation gives a mirror image.
    signs = max(product((1, -1), repeat=2), key=lambda signs: np.linalg.det(np.eye(2) + cosines * signs))
    return RotationPath(indices, cosines, signs)
