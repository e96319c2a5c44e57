"""Orthogonal rotation of loadings towards simple structure."""

import numpy as np

from pca_core.arrays import FloatArray, divide_or_zero
from pca_core.model import compute_canonical_signs

_MAX_START_COUNT = 60


def rotate_varimax(loadings: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Rotate `loadings` (p, k) by varimax with Kaiser normalisation.

    The criterion has local maxima, so the search starts from the identity and from seeded random rotations.

    Returns:
        The rotated loadings (p, k), sorted by decreasing variance and with canonical signs, and the
        orthogonal matrix (k, k) for which `rotated = loadings @ rotation`.
    """
    k = loadings.shape[1]
    normalised = divide_or_zero(loadings, np.linalg.norm(loadings, axis=1, keepdims=True))
    start_count = int(np.clip(1e5 / loadings.size, 3, _MAX_START_COUNT))
    starts = np.linalg.qr(np.random.default_rng(0).standard_normal((start_count, k, k)))[0]
    starts[0] = np.eye(k)
    candidates = _maximise_varimax(normalised, starts, tolerance=1e-4, max_step_count=150)
    criteria = ((normalised @ candidates) ** 2).var(axis=1).sum(axis=1)
    best = candidates[[criteria.argmax()]]
    rotation = _maximise_varimax(normalised, best, tolerance=1e-10, max_step_count=1000)[0]
    rotation = rotation[:, np.argsort(-((loadings @ rotation) ** 2).sum(axis=0))]
    rotation *= compute_canonical_signs((loadings @ rotation).T)
    return loadings @ rotation, rotation


def _maximise_varimax(
    normalised: FloatArray, starts: FloatArray, tolerance: float, max_step_count: int
) -> FloatArray:
    """Return the local maximum (s, k, k) that gradient projection reaches from each of `starts` (s, k, k)."""
    rotations, active = starts.copy(), np.arange(len(starts))
    for _ in range(max_step_count):
        rotated = normalised @ rotations[active]
        squares = rotated * rotated
        mean_squares = squares.mean(axis=1, keepdims=True)
        gradient = normalised.T @ (rotated * (squares - mean_squares))
        # The undamped step can cycle without converging. Damping moves no stationary point.
        damping = 0.5 * len(normalised) * (mean_squares**2).mean(axis=2, keepdims=True)
        left, _, right = np.linalg.svd(gradient + damping * rotations[active])
        change = np.abs(left @ right - rotations[active]).max(axis=(1, 2))
        rotations[active] = left @ right
        if not len(active := active[change >= tolerance]):
            break
    return rotations
