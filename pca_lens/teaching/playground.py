"""The point sets with which the playground starts."""

from functools import cache

import numpy as np

from pca_lens.reading import read_table
from pca_lens.reading.bundled import load_bundled_source


@cache
def build_point_sets() -> dict[str, list[list[float]]]:
    ten_points = read_table(load_bundled_source("ten-points")).numbers
    # A Fermat spiral fills a disc evenly, without the chance correlation of a random sample.
    indices = np.arange(1, 61)
    disc = np.sqrt(indices / 60) * np.exp(1j * indices * np.pi * (3 - np.sqrt(5)))
    x = np.linspace(-1, 1, 21)
    point_sets = {
        "Ten points": ten_points,
        "Round cloud": np.column_stack([disc.real, disc.imag]),
        "Parabola": np.column_stack([x, x**2]),
        "One outlier": np.vstack([ten_points, [5.5, -2.5]]),
        "Unlike units": ten_points * [10, 1],
    }
    return {name: points.tolist() for name, points in point_sets.items()}
