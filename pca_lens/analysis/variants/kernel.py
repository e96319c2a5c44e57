"""Kernel PCA: exact on a small table, and by Nyström's approximation on a large one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike
lazy from sklearn.decomposition import KernelPCA
lazy from sklearn.metrics.pairwise import euclidean_distances, pairwise_kernels

from pca_core import Convention, Model, Scale
from pca_core.arrays import FloatArray
from pca_core.blocks import iterate_shifted_blocks
from pca_core.model import compute_canonical_signs
from pca_core.solvers import compute_sorted_eigenpairs
from pca_lens.analysis.variant import Variant
from pca_lens.analysis.variants.oblique import ObliqueModel, compute_structure
from pca_lens.analysis.variants.standard import LEADING_COMPONENT_COUNT, StandardPca
from pca_lens.progress import report_progress

type KernelName = Literal["rbf", "polynomial"]

MAX_EXACT_ROW_COUNT, LANDMARK_COUNT = 2000, 500
_WIDTH_SAMPLE_SIZE = 1000
_ZERO_EIGENVALUE_RATIO = 1e-10  # the resolution of a kernel matrix, relative to its largest eigenvalue


@dataclass(frozen=True)
class Kernel:
    """exp(-gamma |x - y|²) for "rbf", and (gamma x·y + 1) ** degree for "polynomial"."""

    name: KernelName
    gamma: float
    degree: int

    def compute_matrix(self, rows: FloatArray, landmarks: FloatArray) -> FloatArray:
        """Return the kernel (m, l) of the scaled `rows` (m, p) with the `landmarks` (l, p)."""
        with np.errstate(over="ignore"):
            matrix = pairwise_kernels(
                rows, landmarks, self.name, filter_params=True, gamma=self.gamma, degree=self.degree, coef0=1
            )
        return np.asarray(matrix)

    def compute_trace(self, rows: FloatArray) -> float:
        """Return the sum of the kernel of each of the scaled `rows` (m, p) with itself."""
        if self.name == "rbf":
            return len(rows)
        with np.errstate(over="ignore"):
            return float(((self.gamma * np.einsum("ij,ij->i", rows, rows) + 1) ** self.degree).sum())


@dataclass(frozen=True, eq=False)
class KernelModel(ObliqueModel):
    """Scores are linear in a row's kernel with l landmarks. `components` is empty, with shape (k, 0)."""

    kernel: Kernel = field(kw_only=True)
    landmarks: FloatArray = field(kw_only=True)  # (l, p) centred and scaled training rows
    coefficients: FloatArray = field(kw_only=True)  # (k, l)
    kernel_mean: FloatArray = field(kw_only=True)  # (l,) over the training rows
    kernel_variance: float = field(kw_only=True)  # the total variance in the kernel's feature space

    @property
    def total_variance(self) -> float:
        return self.kernel_variance

    @property
    def dimension_count(self) -> int:
        return self.n_rows - 1

    def transform(self, X: ArrayLike, n_components: int | None = None) -> FloatArray:
        X, coefficients = np.asarray(X), self.coefficients[:n_components]
        scores = [
            (self.kernel.compute_matrix(block, self.landmarks) - self.kernel_mean) @ coefficients.T
            for block in (_iterate_scaled_blocks(self, X) if len(X) else ())
        ]
        return np.vstack([np.empty((0, len(coefficients))), *scores])

    def flip_signs(self, indices: Iterable[int]) -> Self:
        indices = list(indices)
        coefficients = self.coefficients.copy()
        coefficients[indices] *= -1
        return replace(super().flip_signs(indices), coefficients=coefficients)


class KernelPca(Variant, frozen=True, tag="kernel"):
    title = "Kernel principal component analysis"
    short_title = "Kernel"
    purpose = "Finds curved structure, such as rings, that no straight axis shows."
    capabilities = frozenset()
    sign_rule = "Each component was oriented so that its strongest correlation with a feature is positive"

    kernel: KernelName = "rbf"
    gamma: Annotated[float, msgspec.Meta(gt=0, le=1e300)] | None = None  # by default, from the data
    degree: Annotated[int, msgspec.Meta(ge=1, le=10)] = 2  # of the polynomial kernel

    def fit(
        self,
        values: FloatArray,
        scale: Scale,
        convention: Convention,
        n_components: int | None,
        level_counts: tuple[int, ...] = (),
    ) -> KernelModel:
        n, linear = len(values), StandardPca().fit(values, scale, convention, 1)
        is_exact = n <= MAX_EXACT_ROW_COUNT
        landmarks = values - linear.mean if is_exact else _sample_rows(values, LANDMARK_COUNT) - linear.mean
        landmarks /= linear.scale
        kernel = Kernel(self.kernel, self.gamma or self._choose_gamma(landmarks, linear), self.degree)
        trace = sum(map(kernel.compute_trace, _iterate_scaled_blocks(linear, values)))
        if trace > 1e150:
            raise ValueError(f"the kernel overflows with gamma={kernel.gamma:g}; use a smaller gamma")
        count = min(n_components or LEADING_COMPONENT_COUNT, n - 1)
        solution = (
            _solve_exactly(kernel, landmarks, count)
            if is_exact
            else _solve_nystroem(kernel, landmarks, _iterate_scaled_blocks(linear, values), n)
        )
        rank = np.count_nonzero(solution.eigenvalues > _ZERO_EIGENVALUE_RATIO * trace)
        if rank < min(count, 2):
            raise ValueError(
                f"the kernel has fewer than two components with gamma={kernel.gamma:g}; use a larger gamma"
            )
        count = min(count, int(rank))
        singular_values = np.sqrt(solution.eigenvalues[:count])
        model = KernelModel(
            **vars(replace(linear, components=np.empty((count, 0)), singular_values=singular_values)),
            structure=np.empty((count, 0)),
            kernel=kernel,
            landmarks=landmarks,
            coefficients=solution.coefficients[:count].copy(),
            kernel_mean=solution.kernel_mean,
            kernel_variance=(trace - n * solution.squared_mean_norm) / linear.divisor,
        )
        model = replace(model, structure=compute_structure(model, values))
        correlations = model.get_structure(count).T / np.sqrt(model.feature_variance.clip(1e-300))
        return model.flip_signs(np.flatnonzero(compute_canonical_signs(correlations) < 0).tolist())

    def describe(self, model: Model) -> str:
        assert isinstance(model, KernelModel)
        formula = (
            "the RBF kernel exp(−γ |x − y|²)"
            if self.kernel == "rbf"
            else f"the polynomial kernel (γ x·y + 1)^{self.degree}"
        )
        approximation = (
            f" It was approximated by Nyström's method from {len(model.landmarks):,} seeded random rows."
            if len(model.landmarks) < model.n_rows
            else ""
        )
        return (
            f"The components are those of {formula} with γ = {model.kernel.gamma:.4g}, and their explained "
            f"variance refers to its feature space.{approximation}"
        )

    def _choose_gamma(self, landmarks: FloatArray, linear: Model) -> float:
        if self.kernel == "polynomial":
            return 1 / linear.total_variance
        distances = euclidean_distances(_sample_rows(landmarks, _WIDTH_SAMPLE_SIZE), squared=True)
        distances = distances[distances > 1e-12 * linear.total_variance]
        # With the usual median the kernel is so wide that the leading components stay linear.
        return 1 / (float(np.quantile(distances, 0.25)) if len(distances) else linear.total_variance)


@dataclass(frozen=True, eq=False)
class _Solution:
    eigenvalues: FloatArray  # (k,) of the centred kernel matrix, decreasing
    coefficients: FloatArray  # (k, l)
    kernel_mean: FloatArray  # (l,)
    squared_mean_norm: float  # of the rows in the kernel's feature space


def _solve_exactly(kernel: Kernel, rows: FloatArray, count: int) -> _Solution:
    matrix = kernel.compute_matrix(rows, rows)
    kernel_mean = matrix.mean(axis=0)
    estimator = KernelPCA(count, kernel="precomputed", eigen_solver="dense", remove_zero_eig=True).fit(matrix)
    coefficients = (estimator.eigenvectors_ / np.sqrt(estimator.eigenvalues_)).T
    # Coefficients that sum to 0 centre a new row's kernel, and rounding leaves them slightly off.
    coefficients -= coefficients.mean(axis=1, keepdims=True)
    return _Solution(estimator.eigenvalues_, coefficients, kernel_mean, kernel_mean.mean())


def _solve_nystroem(
    kernel: Kernel, landmarks: FloatArray, blocks: Iterable[FloatArray], row_count: int
) -> _Solution:
    """Run PCA on the rows' coordinates in the span of the `landmarks`, one block of rows at a time.

    scikit-learn's Nystroem would need all those coordinates at once: ten copies of a table of 50 columns.
    """
    matrix = kernel.compute_matrix(landmarks, landmarks)
    values, vectors = compute_sorted_eigenpairs(matrix)
    is_kept = values > _ZERO_EIGENVALUE_RATIO * values[0]
    basis, shift = vectors[is_kept] / np.sqrt(values[is_kept, None]), matrix.mean(axis=0)
    sums, products, completed_count = np.zeros(len(shift)), np.zeros((len(basis), len(basis))), 0
    for block in blocks:
        offsets = kernel.compute_matrix(block, landmarks) - shift
        coordinates = offsets @ basis.T
        sums += offsets.sum(axis=0)
        products += coordinates.T @ coordinates
        completed_count += len(block)
        report_progress("Approximating the kernel", completed_count / row_count)
    coordinate_sums, kernel_mean = basis @ sums, shift + sums / row_count
    eigenvalues, axes = compute_sorted_eigenpairs(
        products - np.outer(coordinate_sums, coordinate_sums) / row_count
    )
    return _Solution(eigenvalues, axes @ basis, kernel_mean, float(((basis @ kernel_mean) ** 2).sum()))


def _iterate_scaled_blocks(model: Model, X: FloatArray) -> Iterator[FloatArray]:
    """Yield the rows of `X` (m, p), centred and scaled, in blocks small enough for their kernel matrix."""
    for block in iterate_shifted_blocks(X, model.mean):
        block /= model.scale
        yield from np.array_split(block, len(block) // MAX_EXACT_ROW_COUNT + 1)


def _sample_rows(X: FloatArray, count: int) -> FloatArray:
    return X if len(X) <= count else X[np.random.default_rng(0).choice(len(X), count, replace=False)]
