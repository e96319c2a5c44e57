"""Rows and images reconstructed from k components."""

from dataclasses import dataclass

import numpy as np

from pca_core import interpretation
from pca_core.arrays import FloatArray
from pca_lens.analysis.study import Study, cache_per_study
from pca_lens.reading.table import Photo

_MAX_TRANSFERRED_VALUES = 4_000_000  # entries of the components that are sent to a browser


@dataclass(frozen=True, eq=False)
class Decomposition:
    """m rows as mean + scores[:, :k] @ components[:k], for any k."""

    original: FloatArray  # (m, p)
    noisy: FloatArray  # (m, p) the rows that were projected; `original` itself without noise
    mean: FloatArray  # (p,)
    components: FloatArray  # (k, p) in the features' units
    scores: FloatArray  # (m, k)

    def reconstruct(self, n_components: int) -> FloatArray:
        return self.mean + self.scores[:, :n_components] @ self.components[:n_components]

    def compute_errors(self) -> FloatArray:
        """Return the mean squared error against `original` with 0 to k components."""
        target = self.original - self.mean
        projections = (self.scores * (target @ self.components.T)).sum(axis=0)
        products = (self.scores.T @ self.scores) * (self.components @ self.components.T)
        increments = products.diagonal() + 2 * np.tril(products, -1).sum(axis=1) - 2 * projections
        return ((target**2).sum() + np.append(0, np.cumsum(increments))).clip(0) / target.size


def get_max_component_count(study: Study) -> int:
    return min(study.model.n_components, max(20, _MAX_TRANSFERRED_VALUES // len(study.features)))


def decompose_rows(study: Study, row_index: int | None, noise_ratio: float = 0) -> Decomposition:
    """Decompose one row, or all if `row_index` is None, after adding seeded Gaussian noise.

    `noise_ratio` is the standard deviation of the noise as a fraction of the value range.
    """
    values, model, count = study.matrix.values, study.model, get_max_component_count(study)
    original = noisy = values if row_index is None else values[row_index : row_index + 1]
    if noise_ratio:
        minimum, maximum = get_value_range(study)
        rng = np.random.default_rng(row_index or 0)
        noisy = original + rng.normal(0, noise_ratio * (maximum - minimum), original.shape)
    components = model.components[:count] * model.scale
    return Decomposition(original, noisy, model.mean, components, model.transform(noisy, count))


@cache_per_study
def get_value_range(study: Study) -> tuple[float, float]:
    """Return the values that are displayed as black and white."""
    matrix = study.matrix
    if (bit_depth := matrix.table.dialect.bit_depth) and matrix.pipeline.preserves_units:
        return 0.0, 2.0**bit_depth - 1
    sample = matrix.values[:: study.n_rows // 1000 + 1]
    return float(sample.min()), float(sample.max())


def compute_mean_errors(study: Study, n_components: int) -> FloatArray:
    """Return the mean squared error over all rows with 0 to `n_components` components."""
    return interpretation.compute_feature_errors(study.model, n_components).mean(axis=0)


def compute_cumulative_ratios(study: Study, n_components: int) -> FloatArray:
    """Return the explained fraction of the variance with 0 to `n_components` components."""
    return np.append(0, np.cumsum(study.model.explained_variance_ratio[:n_components]))


def compute_storage_ratios(study: Study, n_components: int) -> FloatArray:
    """Return the size of scores, eigenvectors, mean and scale over the table's, with 0 to `n_components`."""
    n, p = study.matrix.values.shape
    fixed_size = p if study.scale == "none" else 2 * p
    return (np.arange(n_components + 1) * (n + p) + fixed_size) / (n * p)


def get_complete_photo(study: Study) -> Photo | None:
    """Return the photo, unless any of its rows or pixels were excluded."""
    table = study.matrix.table
    return table.photo if study.matrix.values.shape == table.numbers.shape else None


def assemble_photo(photo: Photo, tiles: FloatArray) -> FloatArray:
    """Arrange table rows as the image (height, width, channels) that they were cut from."""
    tile = photo.tile
    column_count = -(-photo.width // tile.width)
    blocks = tiles.reshape(-1, column_count, tile.height, tile.width, tile.channels).swapaxes(1, 2)
    return blocks.reshape(-1, column_count * tile.width, tile.channels)[: photo.height, : photo.width]
