"""Oblique rotations of loadings, which allow the components to correlate.

Each function returns the pattern matrix (p, k), sorted by decreasing variance and with canonical signs, and
the transformation (k, k) for which `pattern = loadings @ transformation`.
"""

import numpy as np

from pca_core.arrays import FloatArray, divide_or_zero
from pca_core.model import compute_canonical_signs
from pca_core.rotation import rotate_varimax

PROMAX_POWER = 4
_MAX_START_COUNT = 20


def rotate_promax(loadings: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Rotate `loadings` (p, k) as R's `promax`: regress the varimax loadings' signed powers on them."""
    orthogonal, rotation = rotate_varimax(loadings)
    orthogonal /= np.abs(orthogonal).max()  # keeps the powers in range, and cancels below
    target = np.sign(orthogonal) * np.abs(orthogonal) ** PROMAX_POWER
    coefficients = np.linalg.lstsq(orthogonal, target)[0]
    coefficients *= np.linalg.norm(np.linalg.inv(coefficients), axis=1)  # for unit variances
    return _sort_components(loadings, rotation @ coefficients)


def rotate_oblimin(loadings: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Rotate `loadings` (p, k) by direct oblimin with delta = 0 and Kaiser normalisation, as SPSS does.

    The criterion has local minima, so the search starts from the identity and from seeded random rotations.
    """
    k = loadings.shape[1]
    normalised = divide_or_zero(loadings, np.linalg.norm(loadings, axis=1, keepdims=True))
    start_count = int(np.clip(2e4 / loadings.size, 3, _MAX_START_COUNT))
    starts = np.linalg.qr(np.random.default_rng(0).standard_normal((start_count, k, k)))[0]
    starts[0] = np.eye(k)
    candidates = _minimise_oblimin(normalised, starts, tolerance=1e-3, max_step_count=300)
    best = candidates[[_evaluate_oblimin(normalised, candidates)[0].argmin()]]
    axes = _minimise_oblimin(normalised, best, tolerance=1e-8, max_step_count=10_000)[0]
    return _sort_components(loadings, np.linalg.inv(axes).T)


def compute_component_correlations(transformation: FloatArray) -> FloatArray:
    """Return the correlations Φ (k, k) of the components that `transformation` (k, k) produces."""
    inverse = np.linalg.inv(transformation)
    return inverse @ inverse.T


def compute_rotated_variances(pattern: FloatArray, transformation: FloatArray) -> FloatArray:
    """Return diag(Φ PᵀP) (k,) for the `pattern` P (p, k). It has the same sum as the k eigenvalues."""
    return (pattern * (pattern @ compute_component_correlations(transformation))).sum(axis=0)


def _sort_components(loadings: FloatArray, transformation: FloatArray) -> tuple[FloatArray, FloatArray]:
    variances = compute_rotated_variances(loadings @ transformation, transformation)
    transformation = transformation[:, np.argsort(-variances)]
    transformation *= compute_canonical_signs((loadings @ transformation).T)
    return loadings @ transformation, transformation


def _evaluate_oblimin(normalised: FloatArray, axes: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the mean criterion (s,) and its projected gradient at the unit columns `axes` (s, k, k)."""
    inverse = np.linalg.inv(axes)
    pattern = normalised @ inverse.mT
    squares = pattern * pattern
    other_squares = (squares.sum(axis=2, keepdims=True) - squares) / len(normalised)
    gradient = -(pattern.mT @ (pattern * other_squares) @ inverse).mT
    gradient -= axes * (axes * gradient).sum(axis=1, keepdims=True)
    return (squares * other_squares).sum(axis=(1, 2)) / 4, gradient


def _minimise_oblimin(
    normalised: FloatArray, starts: FloatArray, tolerance: float, max_step_count: int
) -> FloatArray:
    """Return the local minimum (s, k, k) that gradient projection reaches from each of `starts` (s, k, k)."""
    axes, step_sizes = starts.copy(), np.ones(len(starts))
    criteria, gradients = _evaluate_oblimin(normalised, axes)
    for _ in range(max_step_count):
        norms = np.linalg.norm(gradients, axis=(1, 2))
        # A vanishing step size means that the criterion no longer decreases in floating point.
        if ((norms < tolerance) | (step_sizes < 1e-12)).all():
            break
        trials = axes - step_sizes[:, None, None] * gradients
        trials /= np.linalg.norm(trials, axis=1, keepdims=True)
        trial_criteria, trial_gradients = _evaluate_oblimin(normalised, trials)
        is_accepted = criteria - trial_criteria > 0.5 * step_sizes * norms**2  # Armijo's condition
        axes[is_accepted], gradients[is_accepted] = trials[is_accepted], trial_gradients[is_accepted]
        criteria[is_accepted] = trial_criteria[is_accepted]
        step_sizes *= np.where(is_accepted, 1.5, 0.5)
    return axes
