"""Fit a PCA: validate the input, centre and scale it, and select the solver by its shape."""

from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import Array, FloatArray
from pca_core.blocks import compute_mean_and_scatter, copy_centred
from pca_core.lanczos import solve_lanczos
from pca_core.model import Convention, Model, Scale, compute_canonical_signs, get_column_names
from pca_core.solvers import solve_covariance, solve_gram

ITERATIVE_MIN_SIDE = 3000  # when n and p both exceed this, Lanczos is much faster for a few components
_SCALES, _CONVENTIONS = get_args(Scale.__value__), get_args(Convention.__value__)
_MIN_SUM_OF_SQUARES = 1e-290  # below this, the squares are subnormal or zero


class MagnitudeError(ValueError):
    """The squares of the values in `column`, an index, overflow or underflow."""

    def __init__(self, column: int, is_overflow: bool) -> None:
        self.column, self.cause = column, f"too {'large' if is_overflow else 'small'} to square in float64"
        super().__init__(f"the values in column {column} are {self.cause}")


def fit(
    X: ArrayLike,
    *,
    scale: Scale = "none",
    convention: Convention = "r",
    n_components: int | None = None,
) -> Model:
    """Fit the principal components of `X`.

    Args:
        X: An array or DataFrame of n rows and p features, which is not modified. The model
            stores a DataFrame's column names, and `Model.transform` checks them.
        scale: The divisor of each centred feature: 1 ("none"), its standard deviation
            ("standard") or the square root of that ("pareto").
        convention: Whether variances divide by n or by n - 1; see docs/methods.md.
        n_components: The number of components, from 1 to min(n - 1, p), which is the default.

    Raises:
        ValueError: `X` has NaN, infinity, fewer than two rows, no variance or values whose squares
            overflow or underflow, or an argument is out of range.
    """
    feature_names = get_column_names(X)
    X = _validate_matrix(X)
    n, p = X.shape
    _validate_choice("scale", scale, _SCALES)
    _validate_choice("convention", convention, _CONVENTIONS)
    max_count = min(n - 1, p)
    count = max_count if n_components is None else n_components
    if not 1 <= count <= max_count:
        raise ValueError(f"n_components must be from 1 to {max_count} for {n} x {p} values, not {count}")

    use_lanczos = max_count > ITERATIVE_MIN_SIDE and count <= max_count // 20
    use_covariance = n > p and not use_lanczos
    # NaN and infinity propagate to the sums of squares, which saves a validation pass.
    with np.errstate(invalid="ignore", over="ignore"):
        if use_covariance:
            mean, scatter = compute_mean_and_scatter(X)
            sums_of_squares = scatter.diagonal()
        else:
            mean, centred = copy_centred(X)
            sums_of_squares = np.einsum("ij,ij->j", centred, centred)
    _validate_sums_of_squares(sums_of_squares, X, mean, scale)

    divisors = compute_scale(sums_of_squares / (n - 1 if convention == "r" else n), scale)
    if use_covariance:
        singular_values, components = solve_covariance(X, mean, scatter, divisors, count)
    else:
        if scale != "none":
            centred /= divisors
        leading = solve_lanczos(centred, count) if use_lanczos else None
        singular_values, components = leading or solve_gram(centred, count)

    components = components[:count]
    components *= compute_canonical_signs(components)[:, None]
    divisor = n if convention == "factominer" else n - 1
    return Model(
        mean=mean,
        scale=divisors,
        components=components,
        singular_values=singular_values[:count],
        feature_variance=sums_of_squares / divisors**2 / divisor,
        n_rows=n,
        divisor=divisor,
        feature_names=feature_names,
    )


def compute_scale(variance: FloatArray, scale: Scale) -> FloatArray:
    """Return the divisor (p,) of each centred feature with this `variance` (p,)."""
    power = {"none": 0.0, "standard": 0.5, "pareto": 0.25}[scale]
    return np.where(variance > 0, variance, 1.0) ** power


def _validate_matrix(X: ArrayLike) -> Array:
    matrix = np.asarray(X)
    if matrix.dtype.kind == "c":
        raise ValueError("X holds complex numbers; PCA needs real ones")
    if not np.can_cast(matrix.dtype, np.float64):
        matrix = matrix.astype(np.float64)
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise ValueError(f"X must have shape (rows, features), not {matrix.shape}")
    if len(matrix) < 2:
        raise ValueError(f"PCA needs at least two rows, and X has {len(matrix)}")
    return matrix


def _validate_choice(name: str, value: str, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")


def _validate_sums_of_squares(sums_of_squares: FloatArray, X: Array, mean: FloatArray, scale: Scale) -> None:
    is_finite = np.isfinite(sums_of_squares)
    if not is_finite.all():
        column = int(is_finite.argmin())
        if np.isnan(X[:, column]).any():
            raise ValueError(f"X holds NaN in column {column}; drop or impute missing values first")
        if np.isinf(X[:, column]).any():
            raise ValueError(f"X holds infinity in column {column}")
        raise MagnitudeError(column, is_overflow=True)
    is_tiny = sums_of_squares < _MIN_SUM_OF_SQUARES
    is_underflow = is_tiny & (mean != X[0])  # the mean of a constant column is exact
    # Without scaling, a tiny column beside ordinary ones rightly adds nothing.
    if is_underflow.any() and (scale != "none" or is_tiny.all()):
        raise MagnitudeError(int(is_underflow.argmax()), is_overflow=False)
    if not sums_of_squares.any():
        raise ValueError("X has no variance: every column is constant")
