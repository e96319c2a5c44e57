"""Blockwise passes over a tall matrix, which avoid a full-size copy of it."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from pca_core.arrays import Array, FloatArray

_BLOCK_CELL_COUNT = 2**16  # half a megabyte of float64, which stays in the L2 cache
_MIN_BLOCK_ROW_COUNT = 2048  # below this, summing the blocks' products costs as much as computing them


def iterate_shifted_blocks(X: Array, shift: FloatArray) -> Iterator[FloatArray]:
    """Yield `X - shift` in float64 as consecutive blocks of rows, for `X` (n, p) and `shift` (p,).

    All blocks share one buffer: a caller may modify a block, and must not keep a reference to it.
    """
    n, p = X.shape
    block_size = min(n, max(_MIN_BLOCK_ROW_COUNT, _BLOCK_CELL_COUNT // p))
    order: Literal["C", "F"] = "F" if abs(X.strides[0]) < abs(X.strides[1]) else "C"
    buffer = np.empty((block_size, p), order=order)
    # Broadcasting along short rows is slow, but only many blocks repay the page faults of a tiled shift.
    should_tile = order == "C" and p < 64 and n > 16 * block_size
    shifts = np.tile(shift, (block_size, 1)) if should_tile else shift[None]
    for start in range(0, n, block_size):
        block = X[start : start + block_size]
        yield np.subtract(block, shifts[: len(block)], out=buffer[: len(block)])


def estimate_mean(X: Array) -> FloatArray:
    """Return the mean (p,) of about 32 evenly spaced rows of `X` (n, p); exact for a constant column."""
    first = X[0].astype(np.float64)
    offsets = X[:: max(1, len(X) // 32)] - first
    return first + offsets.sum(axis=0) / len(offsets)


def compute_mean_and_scatter(X: Array) -> tuple[FloatArray, FloatArray]:
    """Return the column means (p,) and the scatter matrix (p, p) of `X` (n, p), in one pass.

    The scatter matrix is n - 1 times the covariance matrix. It is accumulated from offsets to an
    approximate mean, because products of raw values such as timestamps cancel catastrophically.
    """
    n, p = X.shape
    shift = estimate_mean(X)
    sums, products = np.zeros(p), np.zeros((p, p))
    for block in iterate_shifted_blocks(X, shift):
        sums += np.ones(len(block)) @ block
        products += block.T @ block
    offset = sums / n
    products -= np.outer(sums, offset)
    return shift + offset, products


def compute_mean_and_variance(X: Array) -> tuple[FloatArray, FloatArray]:
    """Return the column means (p,) and variances (p,), with divisor n, of `X` (n, p), in one pass."""
    shift, moments = estimate_mean(X), np.zeros((2, X.shape[1]))
    for block in iterate_shifted_blocks(X, shift):
        moments += block.sum(axis=0), np.einsum("ij,ij->j", block, block)
    offset, mean_square = moments / len(X)
    return shift + offset, (mean_square - offset**2).clip(0)


def copy_centred(X: Array) -> tuple[FloatArray, FloatArray]:
    """Return the column means (p,) and a centred float64 copy (n, p) of `X`."""
    shift = estimate_mean(X)
    centred = X - shift
    offset = np.ones(len(X)) @ centred / len(X)
    centred -= offset
    return shift + offset, centred
