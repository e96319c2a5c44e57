"""For more rows than a browser can draw: the density of all rows, and a sample that keeps rare ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Array, FloatArray

MAX_POINT_COUNT = 10_000
_MIN_GROUP_SAMPLE_SIZE = 30

type AxisRange = tuple[float, float] | None  # None if the axis is not zoomed


@dataclass(frozen=True, eq=False)
class BinnedAxis:
    """The bin of each visible row, among `bin_count` equal bins of one variable."""

    minimum: float
    maximum: float
    bin_count: int
    bins: Array


@dataclass(frozen=True, eq=False)
class PointSample:
    visible_rows: Array | slice
    visible_count: int
    drawn_rows: Array
    axes: list[BinnedAxis]  # empty if every visible row is drawn

    def compute_density(
        self, x: int, y: int, codes: Array | None = None, weights: FloatArray | None = None
    ) -> Array:
        """Count the rows, or sum their `weights`, by cell of axes `x` and `y`: (y bins, x bins, groups)."""
        x_axis, y_axis = self.axes[x], self.axes[y]
        cells = y_axis.bins * x_axis.bin_count + x_axis.bins
        group_count = 1 if codes is None else int(codes.max()) + 1
        if codes is not None:
            cells = cells * group_count + codes[self.visible_rows]
        weights = None if weights is None else weights[self.visible_rows]
        shape = (y_axis.bin_count, x_axis.bin_count, group_count)
        return np.bincount(cells, weights, int(np.prod(shape))).reshape(shape)


def downsample_points(
    variables: Sequence[FloatArray],
    codes: Array | None,
    axis_ranges: Sequence[AxisRange] = (),
    *,
    sample_size: int = 700,
    bin_count: int = 240,
) -> PointSample:
    """Select the rows to draw: all within `axis_ranges` if at most MAX_POINT_COUNT, else about `sample_size`.

    `variables` are the coordinates (n,) on each axis, and `codes` (n,) are groups from 0.
    """
    row_count = len(variables[0])
    visible_rows: Array | slice = slice(None)
    zoomed = [(values, bounds) for values, bounds in zip(variables, axis_ranges, strict=False) if bounds]
    if row_count > MAX_POINT_COUNT and zoomed:
        masks = [(values >= min(bounds)) & (values <= max(bounds)) for values, bounds in zoomed]
        visible_rows = np.flatnonzero(np.logical_and.reduce(masks))
    rows = np.arange(row_count)[visible_rows]
    if len(rows) <= MAX_POINT_COUNT:
        return PointSample(visible_rows, len(rows), rows, [])

    visible_variables = [values[visible_rows] for values in variables]
    axes = [_bin_values(values, bin_count) for values in visible_variables]
    rng = np.random.default_rng(0)
    samples = [rng.choice(len(rows), sample_size * 6 // 10, replace=False)]
    samples += [np.array([values.argmin(), values.argmax()]) for values in visible_variables]
    axis_pairs = list(zip(axes[::2], axes[1::2] + axes[:1], strict=False))
    samples += [_find_isolated_points(*pair, sample_size // 4 // len(axis_pairs)) for pair in axis_pairs]
    if codes is not None:
        samples += _sample_rare_groups(codes[visible_rows], samples[0], rng)
    return PointSample(visible_rows, len(rows), rows[np.unique(np.concatenate(samples))], axes)


def find_points_in_polygon(x: FloatArray, y: FloatArray, vertices: FloatArray) -> Array:
    """Return the increasing indices of the points inside `vertices` (m, 2), by the even-odd rule."""
    (left, bottom), (right, top) = vertices.min(axis=0), vertices.max(axis=0)
    rows = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
    # Sorted by y, the points that an edge spans are one slice.
    rows = rows[np.argsort(y[rows])]
    x, y, is_inside = x[rows], y[rows], np.zeros(len(rows), dtype=bool)
    for (x0, y0), (x1, y1) in zip(vertices, np.roll(vertices, 1, axis=0), strict=True):
        if y0 != y1:
            span = slice(*np.searchsorted(y, sorted((y0, y1))))
            is_inside[span] ^= x[span] < x0 + (y[span] - y0) * (x1 - x0) / (y1 - y0)
    return np.sort(rows[is_inside])


def _bin_values(values: FloatArray, bin_count: int) -> BinnedAxis:
    minimum, maximum = float(values.min()), float(values.max())
    maximum = maximum if maximum > minimum else minimum + 1
    scaled = values - minimum
    scaled *= bin_count * (1 - 1e-9) / (maximum - minimum)
    return BinnedAxis(minimum, maximum, bin_count, scaled.astype(np.int32))


def _find_isolated_points(x_axis: BinnedAxis, y_axis: BinnedAxis, count: int) -> Array:
    """Return the `count` points with the fewest others in their cell of 8 × 8 bins."""
    cells = (x_axis.bins >> 3) * y_axis.bin_count + (y_axis.bins >> 3)
    cell_sizes = np.bincount(cells)
    sorted_sizes = np.sort(cell_sizes[cell_sizes > 0])
    max_size = sorted_sizes[min(int(np.searchsorted(np.cumsum(sorted_sizes), count)), len(sorted_sizes) - 1)]
    rows = np.flatnonzero((cell_sizes <= max_size)[cells])
    return rows[np.argsort(cell_sizes[cells[rows]], kind="stable")[:count]]


def _sample_rare_groups(codes: Array, sampled_rows: Array, rng: np.random.Generator) -> list[Array]:
    sizes = np.bincount(codes)
    sampled_sizes = np.bincount(codes[sampled_rows], minlength=len(sizes))
    return [
        rng.choice(
            np.flatnonzero(codes == code), min(_MIN_GROUP_SAMPLE_SIZE, int(sizes[code])), replace=False
        )
        for code in np.flatnonzero((sampled_sizes < _MIN_GROUP_SAMPLE_SIZE // 2) & (sizes > 0))
    ]
