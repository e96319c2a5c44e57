"""Permutation tests of a label against the rows' values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Array, FloatArray, divide_or_zero

_TIE_TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class Design:
    """Restrictions on which of n rows are exchangeable, as integer codes (n,)."""

    subjects: Array | None = None  # rows of one subject are dependent
    strata: Array | None = None  # nothing is exchanged between strata, such as batches

    def take_rows(self, rows: Array) -> Design:
        return Design(*(None if codes is None else codes[rows] for codes in (self.subjects, self.strata)))


INDEPENDENT_ROWS = Design()


def permute_label(label: Array, count: int, design: Design = INDEPENDENT_ROWS, seed: int = 0) -> Array:
    """Return `label` (n,) followed by `count` seeded permutations of it, as (count + 1, n).

    A label that is constant within subjects is permuted between whole subjects, and any other label
    within each subject.
    """
    rng, n = np.random.default_rng(seed), len(label)
    strata = np.zeros(n, dtype=np.intp) if design.strata is None else design.strata
    subjects = np.arange(n) if design.subjects is None else design.subjects
    _, first_rows, units = np.unique(subjects, return_index=True, return_inverse=True)
    if (label == label[first_rows][units]).all():
        permuted = _permute_within_blocks(label[first_rows], strata[first_rows], count, rng)[:, units]
    else:
        permuted = _permute_within_blocks(label, strata * n + units, count, rng)
    return np.vstack([label, permuted])


def _permute_within_blocks(values: Array, blocks: Array, count: int, rng: np.random.Generator) -> Array:
    permuted = np.tile(values, (count, 1))
    for block in np.unique(blocks):
        permuted[:, blocks == block] = rng.permuted(permuted[:, blocks == block], axis=1)
    return permuted


def compute_explained_sums_of_squares(labels: Array, centred: FloatArray) -> FloatArray:
    """Return the sums of squares (b, d) of `centred` (n, d) that each row of `labels` (b, n) explains.

    Integer `labels` are group codes, and floats are a regressor.
    """
    if labels.dtype.kind == "f":
        labels = labels - labels.mean(axis=1, keepdims=True)
        return divide_or_zero((labels @ centred) ** 2, np.einsum("ij,ij->i", labels, labels)[:, None])
    count, level_count = len(labels), int(labels.max()) + 1
    if level_count > 2 * centred.shape[1]:
        cells = (labels + level_count * np.arange(count)[:, None]).ravel()
        sizes = np.bincount(cells, minlength=count * level_count)
        sums = np.array([np.bincount(cells, np.tile(column, count), len(sizes)) for column in centred.T])
        return divide_or_zero(sums**2, sizes).reshape(-1, count, level_count).sum(axis=2).T
    between = np.zeros((count, centred.shape[1]))
    for level in range(level_count):
        is_member = (labels == level).astype(np.float64)
        between += divide_or_zero((is_member @ centred) ** 2, is_member.sum(axis=1, keepdims=True))
    return between


def compute_explained_fractions(labels: Array, values: FloatArray) -> FloatArray:
    """Return the fraction (b, d) of each column's variance in `values` (n, d) that each label explains.

    `labels` (b, n) holds integer group codes, for η², or floats, for r².
    """
    centred = values - values.mean(axis=0)
    total = np.einsum("ij,ij->j", centred, centred)
    return divide_or_zero(compute_explained_sums_of_squares(labels, centred), total)


def compute_p_value(statistics: FloatArray, observed: float | None = None) -> float:
    """Return the fraction of `statistics` that reach `observed`, by default the first: the unpermuted one."""
    observed = statistics[0] if observed is None else observed
    return float(np.mean(statistics >= observed - _TIE_TOLERANCE * abs(observed)))


def compute_min_p_value(statistics: FloatArray) -> float:
    """Return the smallest p-value that any outcome could have had among these permutations."""
    return compute_p_value(statistics, float(statistics.max()))


def compute_max_statistic_p_values(statistics: Sequence[FloatArray]) -> tuple[list[float], float]:
    """Correct several tests for their number by the distribution of their maximum (Westfall and Young).

    Args:
        statistics: For each test, its unpermuted statistic and then those of b permutations, (b + 1,).

    Returns:
        The corrected p-values, and the smallest that was attainable.
    """
    stacked = np.array(statistics)
    standardised = divide_or_zero(stacked.T - stacked.mean(axis=1), stacked.std(axis=1))
    maxima = standardised.max(axis=1)
    return [compute_p_value(maxima, observed) for observed in standardised[0]], compute_min_p_value(maxima)


def adjust_by_holm(p_values: FloatArray) -> FloatArray:
    """Return Holm's adjusted p-values (m,). NaN stands for a test that was not made."""
    order = np.argsort(p_values)
    multipliers = np.count_nonzero(~np.isnan(p_values)) - np.arange(len(order))
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * multipliers).clip(max=1)
    return adjusted
