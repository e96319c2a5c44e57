"""The fitted model: an immutable value from which every other quantity is derived."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import FloatArray
from pca_core.blocks import iterate_shifted_blocks

type Scale = Literal["none", "standard", "pareto"]
type Convention = Literal["r", "sklearn", "factominer"]

NEGLIGIBLE_VARIANCE_RATIO = 1e-20  # a variance below this fraction of the largest is rounding error


@dataclass(frozen=True, eq=False)
class Model:
    """A PCA of n rows and p features, with k components."""

    mean: FloatArray  # (p,)
    scale: FloatArray  # (p,) the divisor of each centred feature
    components: FloatArray  # (k, p) one unit vector a row
    singular_values: FloatArray  # (k,) of the centred, scaled matrix
    feature_variance: FloatArray  # (p,) after scaling
    n_rows: int
    divisor: int  # of the variances: n or n - 1, by convention
    feature_names: tuple[Hashable, ...] | None = None  # the column names, if fitted on a DataFrame

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.setflags(write=False)

    @property
    def n_components(self) -> int:
        return len(self.components)

    @property
    def explained_variance(self) -> FloatArray:
        """The variance of each component's scores: the eigenvalues, (k,)."""
        return self.singular_values**2 / self.divisor

    @property
    def total_variance(self) -> float:
        """The variance of the whole scaled matrix, independent of `n_components`."""
        return float(self.feature_variance.sum())

    @property
    def explained_variance_ratio(self) -> FloatArray:
        """Each eigenvalue as a fraction of `total_variance`, (k,)."""
        return self.explained_variance / self.total_variance

    @property
    def rank(self) -> int:
        """The number of components with non-zero variance. The others have arbitrary directions."""
        variance = self.explained_variance
        return int(np.count_nonzero(variance > NEGLIGIBLE_VARIANCE_RATIO * variance[0]))

    @property
    def dimension_count(self) -> int:
        """The largest number of non-zero eigenvalues that a table of this shape can have."""
        return min(self.n_rows - 1, int(np.count_nonzero(self.feature_variance)))

    def get_structure(self, k: int) -> FloatArray:
        """Return the covariances (p, k) of the scaled features with the first `k` unit-variance scores."""
        return self.components[:k].T * np.sqrt(self.explained_variance[:k])

    def transform(self, X: ArrayLike, n_components: int | None = None) -> FloatArray:
        """Return the scores (m, n_components) of the rows of `X` (m, p); by default on all components.

        Raises:
            ValueError: `X` has the wrong shape, or it is a DataFrame whose column names or their
                order differ from `feature_names`.
        """
        self._validate_column_names(get_column_names(X))
        X = np.asarray(X)
        if X.ndim != 2 or X.shape[1] != len(self.mean):
            raise ValueError(f"X must have shape (rows, {len(self.mean)}), not {X.shape}")
        weights = self._get_leading_components(n_components) / self.scale
        scores = np.empty((len(weights), len(X)))
        start = 0
        for block in iterate_shifted_blocks(X, self.mean) if len(X) else ():
            scores[:, start : start + len(block)] = weights @ block.T
            start += len(block)
        return scores.T

    def inverse_transform(self, scores: ArrayLike) -> FloatArray:
        """Return rows (m, p) in original units from scores (m, j) on the first j components."""
        scores = np.asarray(scores, dtype=np.float64)
        return scores @ (self._get_leading_components(scores.shape[-1]) * self.scale) + self.mean

    def flip_signs(self, indices: Iterable[int]) -> Self:
        """Return a copy of the model with the components at `indices` (from 0) negated."""
        signs = np.ones((self.n_components, 1))
        signs[list(indices)] = -1
        return replace(self, components=self.components * signs)

    def _get_leading_components(self, count: int | None) -> FloatArray:
        if count is not None and not 0 <= count <= self.n_components:
            raise ValueError(f"n_components must be from 0 to {self.n_components}, not {count}")
        return self.components[:count]

    def _validate_column_names(self, names: tuple[Hashable, ...] | None) -> None:
        expected = self.feature_names
        if names is None or expected is None or names == expected:
            return
        if differences := [
            f"{kind} {_format_names(difference)}"
            for kind, difference in (
                ("missing", set(expected) - set(names)),
                ("unexpected", set(names) - set(expected)),
            )
            if difference
        ]:
            raise ValueError(f"the columns of X differ from the fitted ones: {'; '.join(differences)}")
        raise ValueError(
            "the columns of X are not in the fitted order; select them with X[list(model.feature_names)]"
        )


def _format_names(names: set[Hashable], max_count: int = 5) -> str:
    listed = ", ".join(sorted(map(repr, names))[:max_count])
    return listed if len(names) <= max_count else f"{listed} and {len(names) - max_count} more"


def get_column_names(X: object) -> tuple[Hashable, ...] | None:
    """Return the column names of a pandas or polars DataFrame, or None for an array."""
    columns = getattr(X, "columns", None)
    return None if columns is None else tuple(columns)


def compute_canonical_signs(vectors: FloatArray) -> FloatArray:
    """Return the signs (k,) that make the largest entry of each row of `vectors` (k, p) positive.

    Among entries of equal magnitude up to rounding, the first decides.
    """
    highest, lowest = vectors.max(axis=1), -vectors.min(axis=1)
    signs = np.where(highest < lowest, -1.0, 1.0)
    for row in np.flatnonzero(np.abs(highest - lowest) <= 1e-9 * highest):
        first = (np.abs(vectors[row]) >= highest[row] * (1 - 1e-9)).argmax()
        signs[row] = np.copysign(1, vectors[row, first])
    return signs
