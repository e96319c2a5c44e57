"""Partition points by Ward's method and k-means, as FactoMineR's HCPC does.

A partition is an integer array of cluster codes from 0. A linkage is scipy's (n - 1, 4) matrix.
"""

import numpy as np
lazy from scipy.cluster import hierarchy, vq
lazy from scipy.spatial.distance import cdist

from pca_core.arrays import Array, FloatArray

_MAX_HARTIGAN_ITERATION_COUNT = 10  # HCPC's iter.max
_MAX_LLOYD_ITERATION_COUNT = 50
_LLOYD_TOLERANCE = 1e-4  # the fraction of the points that may still change cluster at convergence
_BLOCK_SIZE = 64  # points that are tested for a transfer at once


def sample_rows(row_count: int, max_count: int) -> Array:
    """Return the increasing indices of all rows, or of a seeded sample of `max_count` of them."""
    return np.sort(np.random.default_rng(0).choice(row_count, min(row_count, max_count), replace=False))


def compute_inertia_gains(linkage: FloatArray) -> FloatArray:
    """Return the within-cluster variance (n - 1,) that each merge of a Ward `linkage` adds."""
    return linkage[:, 2] ** 2 / (2 * (len(linkage) + 1))


def cut_linkage(linkage: FloatArray, cluster_count: int) -> Array:
    """Return the partition (n,) into `cluster_count` clusters, or fewer where merge heights are tied."""
    return hierarchy.fcluster(linkage, cluster_count, "maxclust") - 1


def compute_centroids(points: FloatArray, codes: Array) -> FloatArray:
    """Return the mean (clusters, d) of `points` (n, d) in each cluster. No cluster of `codes` is empty."""
    sums = np.column_stack([np.bincount(codes, column) for column in points.T])
    return sums / np.bincount(codes)[:, None]


def renumber_clusters(points: FloatArray, codes: Array) -> Array:
    """Return `codes` numbered by increasing centroid on the first axis of `points`."""
    return np.argsort(np.argsort(compute_centroids(points[:, :1], codes)[:, 0]))[codes]


def run_lloyd(points: FloatArray, centroids: FloatArray) -> Array:
    """Return the k-means partition (n,) of many `points` (n, d), starting from `centroids` (k, d)."""
    contiguous_points, codes = np.ascontiguousarray(points), np.full(len(points), -1)
    for _ in range(_MAX_LLOYD_ITERATION_COUNT):
        previous_codes, codes = codes, _remove_empty_clusters(vq.vq(contiguous_points, centroids, False)[0])
        if np.mean(codes != previous_codes) <= _LLOYD_TOLERANCE:
            break
        centroids = compute_centroids(points, codes)
    return codes


def run_hartigan_wong(points: FloatArray, centroids: FloatArray) -> Array:
    """Return the k-means partition (n,) of `points` (n, d), starting from `centroids` (k, d).

    This is the algorithm of R's `kmeans`. It transfers one point at a time, and so reaches other optima
    than scikit-learn's. Points are visited in the order of their first coordinate, as in HCPC.
    """
    order = np.argsort(points[:, 0], kind="stable")
    points = points[order]
    distances = cdist(points, centroids, "sqeuclidean")
    distances = distances[:, np.unique(distances.argmin(axis=1))]
    if distances.shape[1] == 1:
        return np.zeros(len(points), dtype=np.intp)
    codes, second_codes = np.argsort(distances, axis=1, kind="stable")[:, :2].T.copy()
    for _ in range(_MAX_HARTIGAN_ITERATION_COUNT):
        if not _transfer_points(points, codes, second_codes, is_quick=False):
            break
        while _transfer_points(points, codes, second_codes, is_quick=True):
            pass
    return codes[np.argsort(order)]


def _transfer_points(points: FloatArray, codes: Array, second_codes: Array, is_quick: bool) -> bool:
    """Pass once over `points`, and transfer each whose transfer lowers the within-cluster sum of squares.

    `codes` and `second_codes`, each point's best other cluster, are updated in place. A quick pass
    considers no cluster but the latter. Returns whether any point was transferred.
    """
    centroids, sizes = compute_centroids(points, codes), np.bincount(codes)
    start, has_transfer = 0, False
    while start < len(points):
        rows = np.arange(start, min(start + _BLOCK_SIZE, len(points)))
        offsets, sources = rows - start, codes[rows]
        distances = cdist(points[rows], centroids, "sqeuclidean")
        savings = distances[offsets, sources] * sizes[sources] / (sizes[sources] - 1).clip(1)
        costs = distances * sizes / (sizes + 1)
        costs[offsets, sources] = np.inf
        targets = second_codes[rows] if is_quick else costs.argmin(axis=1)
        # The margin keeps rounding error from transferring a tied point back and forth.
        is_better = (costs[offsets, targets] < savings * (1 - 1e-9)) & (sizes[sources] > 1)
        visited_count = int(is_better.argmax()) + 1 if is_better.any() else len(rows)
        second_codes[rows[:visited_count]] = targets[:visited_count]
        start += visited_count
        if is_better.any():
            row, has_transfer = start - 1, True
            for code, change in ((codes[row], -1), (second_codes[row], 1)):
                sizes[code] += change
                centroids[code] += change * (points[row] - centroids[code]) / sizes[code]
            codes[row], second_codes[row] = second_codes[row], codes[row]
    return has_transfer


def _remove_empty_clusters(codes: Array) -> Array:
    return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
