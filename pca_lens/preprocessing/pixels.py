"""Detect a table whose rows are images."""

import math
import re
from collections.abc import Sequence

import numpy as np

from pca_lens.notes import Problem
from pca_lens.preprocessing.options import PreprocessingOptions
from pca_lens.reading import Table
from pca_lens.reading.table import ImageShape

_SAMPLE_CELL_COUNT = 500_000


def is_square(count: int) -> bool:
    """Return whether `count` pixels form a square image of at least 8 × 8."""
    return count >= 64 and math.isqrt(count) ** 2 == count


def find_pixel_columns(table: Table, columns: Sequence[str], assume: bool) -> Sequence[str] | None:
    """Return the pixel `columns`: all, or all but a class column at one end. `assume` skips the evidence."""
    named = [name for name in columns if re.fullmatch(r"(?i)(pixel|pix|px)[\W_]*\d+([\W_x]+\d+)?", name)]
    if len(named) >= len(columns) - 3 and is_square(len(named)):
        return named
    if is_square(len(columns)):
        candidates = columns
    elif is_square(len(columns) - 1):
        first, last = (
            len(np.unique(table.numbers[:5000, table.numeric_indices[columns[end]]])) for end in (0, -1)
        )
        # A corner pixel may be constant, which a class is not; otherwise the class has fewer values.
        class_first = last == 1 or 1 < first <= last
        if min(first, last) > 1 and _are_correlated(table, columns[:2]) != _are_correlated(
            table, columns[-2:]
        ):
            class_first = _are_correlated(table, columns[-2:])
        candidates = columns[1:] if class_first else columns[:-1]
    else:
        return None
    return (
        candidates
        if assume or (_are_numbered(candidates) and _has_spatial_correlation(table, candidates))
        else None
    )


def compute_image_shape(count: int, known: ImageShape | None, options: PreprocessingOptions) -> ImageShape:
    """Return the shape of `count` pixels: by `options.image_width`, the `known` one, or the most square."""
    if known and options.image_width is None and known.height * known.width * known.channels == count:
        return known
    widths = [width for width in range(1, count + 1) if count % width == 0]
    width = options.image_width or max(each for each in widths if each * each <= count)
    if width not in widths:
        raise Problem(f"{count:,} pixels do not fill whole lines of width {width}.")
    return ImageShape(count // width, width)


def _are_correlated(table: Table, pair: Sequence[str]) -> bool:
    first, second = (table.numbers[:5000, table.numeric_indices[name]] for name in pair)
    return bool(first.std() > 0 and second.std() > 0 and np.corrcoef(first, second)[0, 1] > 0.4)


def _are_numbered(names: Sequence[str]) -> bool:
    """Return whether `names` are one stem with a counter. Dates are not: 144 months are no image."""
    stems = {re.sub(r"\d+", "#", name) for name in names}
    return len(stems) == 1 and not all(re.search(r"(19|20)\d\d", name) for name in names)


def _has_spatial_correlation(table: Table, names: Sequence[str]) -> bool:
    """Return whether columns correlate clearly more at lags 1 and width than at lag width / 2."""
    rows = table.numbers[:: max(1, table.n_rows * len(names) // _SAMPLE_CELL_COUNT)]
    sample = np.nan_to_num(rows[:, [table.numeric_indices[name] for name in names]])
    sample -= sample.mean(axis=0)
    norms = np.linalg.norm(sample, axis=0)

    def compute_dissimilarity(lag: int) -> float:
        scale = norms[lag:] * norms[:-lag]
        products = np.einsum("ij,ij->j", sample[:, lag:], sample[:, :-lag])
        return float(1 - (products[scale > 0] / scale[scale > 0]).mean()) if scale.any() else 1.0

    width = math.isqrt(len(names))
    return len(sample) >= 10 and max(
        compute_dissimilarity(1), compute_dissimilarity(width)
    ) < 0.8 * compute_dissimilarity(width // 2)
