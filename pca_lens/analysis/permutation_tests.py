"""Permutation tests of labels on arrays: separation along components, PERMANOVA and dispersion.

A categorical label is an integer array of codes with -1 for a missing value, and a numeric label is a
float array with NaN. Effect sizes use all rows. Permutations use a seeded sample of a large table, which
costs power and leaves the test valid.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from pca_core import permutation, robust
from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_core.permutation import INDEPENDENT_ROWS, Design

SIGNIFICANCE_LEVEL = 0.05
_PERMUTATION_COUNT = 999
_MAX_ROW_COUNT = 1000


@dataclass(frozen=True)
class Separation:
    """The component on which one label explains the most variance."""

    label: str
    component: int  # from 0
    explained_fraction: float  # η², or r² for a numeric label
    excess_fraction: float  # above the mean of the permutations
    p_value: float  # corrected over all labels and components; NaN with too few rows for a test


@dataclass(frozen=True)
class AnovaResult:
    f: float
    r2: float
    p_value: float  # NaN if no outcome could be significant


def run_separation_test(
    scores: FloatArray, labels: Mapping[str, Array], design: Design = INDEPENDENT_ROWS
) -> list[Separation]:
    """Test each of `labels` (n,) against `scores` (n, k), with a 5% chance of any false claim."""
    fractions, statistics = {}, {}
    for name, label in labels.items():
        is_known = _find_known_rows(label)
        rows = _sample_rows(label, design)
        if len(rows) < 3 or np.ptp(label[rows]) == 0:
            continue
        known = slice(None) if is_known.all() else is_known
        fractions[name] = permutation.compute_explained_fractions(label[known][None], scores[known])[0]
        permuted = permutation.permute_label(label[rows], _PERMUTATION_COUNT, design.take_rows(rows))
        statistics[name] = permutation.compute_explained_fractions(permuted, scores[rows]).max(axis=1)
    p_values = dict.fromkeys(statistics, np.nan)
    if testable := {name: values for name, values in statistics.items() if _is_testable(values)}:
        corrected, min_p_value = permutation.compute_max_statistic_p_values(list(testable.values()))
        if min_p_value <= SIGNIFICANCE_LEVEL:
            p_values |= zip(testable, corrected, strict=True)
    return [
        Separation(
            name,
            int(fraction.argmax()),
            float(fraction.max()),
            float(fraction.max() - statistics[name][1:].mean()),
            p_values[name],
        )
        for name, fraction in fractions.items()
    ]


def run_permanova(
    X: FloatArray,
    label: Array,
    design: Design = INDEPENDENT_ROWS,
    max_permutation_count: int = 9999,
    f_inflation: float = 1.0,
) -> AnovaResult:
    """Test whether `label` (n,) explains any variance of `X` (n, p): PERMANOVA by Euclidean distance.

    F is divided by `f_inflation` before it is compared with the permutations.
    """
    rows = _sample_rows(label, design)
    is_known = _find_known_rows(label)
    f, r2 = _compute_f(X, label) if is_known.all() else _compute_f(X[is_known], label[is_known])
    if np.isnan(f):
        return AnovaResult(f, r2, np.nan)
    coordinates = robust.compute_row_coordinates(X[rows] - X[rows].mean(axis=0))
    count = _get_permutation_count(len(rows), max_permutation_count)
    permuted = permutation.permute_label(label[rows], count, design.take_rows(rows))
    between = permutation.compute_explained_sums_of_squares(permuted, coordinates).sum(axis=1)
    if not _is_testable(between):
        return AnovaResult(f, r2, np.nan)
    total = (coordinates**2).sum()
    between[0] *= total / (between[0] + f_inflation * (total - between[0]))
    return AnovaResult(f, r2, permutation.compute_p_value(between))


def run_pairwise_permanova(
    X: FloatArray, codes: Array, design: Design = INDEPENDENT_ROWS
) -> dict[tuple[int, int], AnovaResult]:
    """Run PERMANOVA on the rows of each pair of groups. The p-values are not corrected."""
    results = {}
    for pair in combinations(np.unique(codes[codes >= 0]).tolist(), 2):
        rows = np.flatnonzero(np.isin(codes, pair))
        pair_codes = (codes[rows] == pair[1]).astype(np.intp)
        results[pair] = run_permanova(X[rows], pair_codes, design.take_rows(rows), 1999)
    return results


def run_dispersion_test(X: FloatArray, codes: Array, design: Design = INDEPENDENT_ROWS) -> AnovaResult:
    """Test whether the rows of all groups lie equally far from their centroid (Anderson 2006).

    Distances are corrected for the size of the group. A group of fewer than three rows takes no part.
    """
    counts = np.bincount(codes + 1)
    codes = np.where(counts[codes + 1] >= 3, codes, -1)
    distances = np.zeros(len(X))
    for code in np.unique(codes[codes >= 0]):
        members = X[codes == code]
        norms = np.linalg.norm(members - members.mean(axis=0), axis=1)
        distances[codes == code] = norms * np.sqrt(len(members) / (len(members) - 1))
    # Distances to one centroid are correlated, which inflates F by (m - 1) / (m - 2) in groups of m rows.
    sizes = counts[1:][counts[1:] >= 3]
    f_inflation = float(np.mean((sizes - 1) / (sizes - 2))) if len(sizes) else 1.0
    return run_permanova(distances[:, None], codes, design, f_inflation=f_inflation)


def compute_cramers_v(first: Array, second: Array) -> float:
    """Return the association of two categorical labels (n,), 0 to 1, with Bergsma's bias correction."""
    is_known = (first >= 0) & (second >= 0)
    width = int(second.max()) + 1
    cells, counts = np.unique(first[is_known].astype(np.int64) * width + second[is_known], return_counts=True)
    margins = [np.bincount(codes, counts) for codes in np.divmod(cells, max(width, 1))]
    n, degrees = counts.sum(), [np.count_nonzero(margin) - 1 for margin in margins]
    if min(degrees) < 1 or max(degrees) >= n - 1:
        return 0.0
    phi_squared = (counts**2 / (margins[0][cells // width] * margins[1][cells % width])).sum() - 1
    corrected = max(0, phi_squared - degrees[0] * degrees[1] / (n - 1))
    return float(np.sqrt(min(1, corrected / min(each - each**2 / (n - 1) for each in degrees))))


def _compute_f(X: FloatArray, label: Array) -> tuple[float, float]:
    """Return the pseudo-F statistic and R² of `label` (n,) in `X` (n, p), or NaN."""
    n, degrees = len(X), 1 if label.dtype.kind == "f" else np.count_nonzero(np.bincount(label)) - 1
    if not 0 < degrees < n - 1:
        return np.nan, np.nan
    centred = X - X.mean(axis=0)
    if not (total := np.einsum("ij,ij->", centred, centred)):
        return np.nan, np.nan
    r2 = float(permutation.compute_explained_sums_of_squares(label[None], centred).sum() / total)
    return (r2 / degrees / ((1 - r2) / (n - 1 - degrees)) if r2 < 1 else np.inf), r2


def _is_testable(statistics: FloatArray) -> bool:
    return permutation.compute_min_p_value(statistics) <= SIGNIFICANCE_LEVEL


def _get_permutation_count(row_count: int, max_count: int) -> int:
    return min(max_count, 9999 if row_count <= 100 else 1999 if row_count <= 500 else _PERMUTATION_COUNT)


def _find_known_rows(label: Array) -> Array:
    return ~np.isnan(label) if label.dtype.kind == "f" else label >= 0


def _sample_rows(label: Array, design: Design) -> Array:
    """Return the indices of about `_MAX_ROW_COUNT` rows with a known label, or of all such rows."""
    rows = np.flatnonzero(_find_known_rows(label))
    if len(rows) <= _MAX_ROW_COUNT:
        return rows
    probability: FloatArray | float = _MAX_ROW_COUNT / len(rows)
    if label.dtype.kind != "f" and design.subjects is None:
        # Equal numbers from each group keep a rare group in the sample.
        counts = np.bincount(label[rows])
        probability = divide_or_zero(np.array(_MAX_ROW_COUNT), counts * np.count_nonzero(counts))[label[rows]]
    return rows[np.random.default_rng(0).random(len(rows)) < probability]
