"""The leading components of a matrix with many rows and many columns, by block Lanczos iteration."""

import numpy as np

from pca_core.arrays import FloatArray
from pca_core.solvers import MIN_ACCURATE_RATIO, compute_sorted_eigenpairs

_TOLERANCE = 1e-6  # residual norm relative to an eigenvalue, which bounds that eigenvalue's error


def solve_lanczos(centred: FloatArray, count: int) -> tuple[FloatArray, FloatArray] | None:
    """Compute the first `count` singular values and right singular vectors of `centred` (n, p).

    Each step extends the Krylov basis by the previous block times the scatter matrix, which is never
    formed. The Ritz pairs are accepted when their residuals are within tolerance.

    Returns:
        Singular values (count,) and components (count, p), or None without convergence.
    """
    block_size = count + 4  # resolves eigenvalues of multiplicity up to block_size
    max_basis_size = min(centred.shape) // 2
    basis, images = np.empty((2, max_basis_size, centred.shape[1]))
    block = np.random.default_rng(0).standard_normal((block_size, len(centred))) @ centred
    for step, basis_size in enumerate(range(block_size, max_basis_size, block_size)):
        previous_basis, new = basis[: basis_size - block_size], slice(basis_size - block_size, basis_size)
        for _ in range(2):  # reorthogonalise, because one Gram-Schmidt pass loses orthogonality
            block = np.linalg.qr((block - block @ previous_basis.T @ previous_basis).T)[0].T
        basis[new] = block
        images[new] = block = block @ centred.T @ centred
        if step % 4 != 3:
            continue
        values, coefficients = compute_sorted_eigenpairs(images[:basis_size] @ basis[:basis_size].T)
        values, coefficients = values[:count], coefficients[:count]
        if values[-1] <= MIN_ACCURATE_RATIO * values[0]:
            return None
        components = coefficients @ basis[:basis_size]
        residuals = np.linalg.norm(coefficients @ images[:basis_size] - values[:, None] * components, axis=1)
        if (residuals <= _TOLERANCE * values).all():
            return np.sqrt(values), components
    return None
