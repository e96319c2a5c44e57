"""Whether points form clusters, and how many.

Clustering divides any cloud, so a count is recommended only on two kinds of evidence. A density gap
separates the clusters, which a skewed or flat cloud lacks. And they are tighter than those of one Gaussian
cloud with the same covariance, in a test whose error rate is exact.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
lazy from scipy import special
lazy from scipy.cluster import hierarchy
lazy from scipy.spatial.distance import cdist

from pca_core import permutation
from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_lens.analysis import partitions
from pca_lens.analysis.permutation_tests import SIGNIFICANCE_LEVEL
from pca_lens.progress import track_progress

MAX_RECOMMENDED_COUNT = 10
MIN_ROW_COUNT = 8  # fewer cannot show a significant density gap
MAX_SAMPLE_SIZE = 1000


@dataclass(frozen=True)
class ClusterRecommendation:
    n_clusters: int  # 1 if there is no evidence of clusters
    reason: str


def recommend_cluster_count(points: FloatArray) -> ClusterRecommendation:
    """Among the partitions of `points` (n, d) with a density gap, recommend that of largest silhouette."""
    if len(points) < MIN_ROW_COUNT:
        return ClusterRecommendation(1, f"No evidence of clusters: the test needs {MIN_ROW_COUNT} rows.")
    points = points[partitions.sample_rows(len(points), MAX_SAMPLE_SIZE)]
    max_count = min(MAX_RECOMMENDED_COUNT, len(points) // 3)
    linkage, distances, silhouettes = hierarchy.ward(points), cdist(points, points), {}
    has_gap = False
    for count in range(2, max_count + 1):
        centroids = partitions.compute_centroids(points, partitions.cut_linkage(linkage, count))
        codes = partitions.run_hartigan_wong(points, centroids)
        if (gap_p_value := run_density_gap_test(points, codes)) <= SIGNIFICANCE_LEVEL:
            # A finer partition has more boundaries that can fall into a chance gap.
            has_gap |= gap_p_value * (count - 1) ** 2 <= SIGNIFICANCE_LEVEL
            silhouettes[int(codes.max()) + 1] = compute_mean_silhouette(distances, codes)
    if not has_gap:
        return ClusterRecommendation(1, "No evidence of clusters: no gap in density divides the rows.")
    if (p_value := run_gaussian_cloud_test(points, max_count)) > SIGNIFICANCE_LEVEL:
        reason = f"No evidence of clusters: one Gaussian cloud would divide as well (p = {p_value:.2g})."
        return ClusterRecommendation(1, reason)
    count = max(silhouettes, key=silhouettes.__getitem__)
    return ClusterRecommendation(
        count,
        f"{count} clusters are recommended: the rows divide better than one Gaussian cloud "
        f"(p = {p_value:.2g}), and {count} has the largest mean silhouette ({silhouettes[count]:.2f}) "
        "of the counts that show a gap in density.",
    )


def run_gaussian_cloud_test(points: FloatArray, max_count: int) -> float:
    """Return the p-value of the tightest Ward partition of `points` (n, d) into 2 to `max_count` clusters.

    Given their covariance, the centred scores of Gaussian rows are a uniformly random orthonormal basis
    times the singular values. Each draw replaces that basis, so the test is exact for any covariance and
    any number of features.
    """
    singular_values = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    rng, draw_count = np.random.default_rng(1), 99 if len(points) <= 300 else 39

    def compute_tightness(sample: FloatArray) -> FloatArray:
        within = np.cumsum(partitions.compute_inertia_gains(hierarchy.ward(sample)))[::-1]
        return -np.log((within[1:max_count] / within[0]).clip(1e-12))

    statistics = [compute_tightness(points)]
    for _ in track_progress("Testing for clusters", range(draw_count), draw_count):
        noise = rng.standard_normal((len(points), len(singular_values)))
        statistics.append(compute_tightness(np.linalg.qr(noise - noise.mean(axis=0)).Q * singular_values))
    values = np.array(statistics)
    z_scores = divide_or_zero(values - values.mean(axis=0), values.std(axis=0))
    return permutation.compute_p_value(z_scores.max(axis=1))


def run_density_gap_test(points: FloatArray, codes: Array) -> float:
    """Return the p-value of the clearest gap that divides the clusters `codes` (n,) into two sets.

    The points of each pair of clusters are projected on the line through its centroids, and counted in
    three equal windows: around each centroid and between them. A gap is a middle count below both others.
    """
    centroids, p_values = partitions.compute_centroids(points, codes), []
    for first, second in combinations(range(len(centroids)), 2):
        direction = centroids[second] - centroids[first]
        projections = (points[np.isin(codes, (first, second))] - centroids[first]) @ direction
        positions = divide_or_zero(projections, direction @ direction)
        left, middle, right = np.histogram(positions, 3, (-0.25, 1.25))[0]
        peak = min(left, right)
        # The mid-p value of a binomial test that `middle` and `peak` have the same expectation.
        p_values.append(np.mean(special.betainc([peak, peak + 1], [middle + 1, middle], 0.5)))
    # Two sets are divided only as clearly as their closest pair, which is the last merge of single linkage.
    return float(1 - hierarchy.single(1 - np.array(p_values))[-1, 2]) if p_values else 1.0


def compute_mean_silhouette(distances: FloatArray, codes: Array) -> float:
    """Return the mean silhouette width of the partition `codes` (n,), from all `distances` (n, n)."""
    sizes, rows = np.bincount(codes), np.arange(len(codes))
    means = distances @ (np.eye(len(sizes))[codes] / sizes)
    own = means[rows, codes] * sizes[codes] / (sizes[codes] - 1).clip(1)
    means[rows, codes] = np.inf
    nearest = means.min(axis=1)
    return float(np.mean(divide_or_zero(nearest - own, np.maximum(own, nearest)) * (sizes[codes] > 1)))
