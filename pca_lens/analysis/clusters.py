"""Clusters of a study's rows on its leading components. Component signs do not affect them."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.cluster import hierarchy

from pca_core.arrays import Array, FloatArray
from pca_lens.analysis import cluster_count, partitions, retention
from pca_lens.analysis.study import Study, cache_per_study
from pca_lens.notes import format_count
from pca_lens.reading import Categories

MAX_CLUSTER_COUNT = 20
MAX_WARD_ROW_COUNT = 5000  # Ward's method needs memory in proportion to the square of this
_WARD_SAMPLE_SIZE = 2000


@dataclass(frozen=True, eq=False)
class WardTree:
    rows: Array  # (m,) all rows of the study, or a sample of a large one
    linkage: FloatArray  # (m - 1, 4)


def get_default_component_count(study: Study) -> int:
    """Return the number of retained components, and at least the two of the score plot."""
    recommendation = retention.recommend_component_count(
        study.model, retention.get_default_null_spectrum(study)
    )
    return min(max(recommendation.n_components, 2), study.model.n_components)


def get_max_cluster_count(study: Study) -> int:
    return min(MAX_CLUSTER_COUNT, study.n_rows - 1)


@cache_per_study
def recommend_cluster_count(study: Study, n_components: int) -> cluster_count.ClusterRecommendation:
    return cluster_count.recommend_cluster_count(study.unflipped.get_scores(n_components))


@cache_per_study
def build_ward_tree(study: Study, n_components: int) -> WardTree:
    sample_size = study.n_rows if study.n_rows <= MAX_WARD_ROW_COUNT else _WARD_SAMPLE_SIZE
    rows = partitions.sample_rows(study.n_rows, sample_size)
    return WardTree(rows, hierarchy.ward(study.unflipped.get_scores(n_components)[rows]))


@cache_per_study
def find_clusters(study: Study, n_components: int, n_clusters: int) -> Categories:
    """Return each row's cluster, named "1", "2", ... in the order of the centroids on the unflipped PC1.

    k-means starts from the cut of the Ward tree. Duplicate rows can leave fewer than `n_clusters`.
    """
    points, tree = study.unflipped.get_scores(n_components), build_ward_tree(study, n_components)
    centroids = partitions.compute_centroids(
        points[tree.rows], partitions.cut_linkage(tree.linkage, n_clusters)
    )
    run_k_means = partitions.run_hartigan_wong if len(tree.rows) == len(points) else partitions.run_lloyd
    codes = partitions.renumber_clusters(points, run_k_means(points, centroids)).astype(np.int32)
    return Categories(codes, np.array([str(code + 1) for code in range(codes.max() + 1)], dtype=object))


def describe_method(study: Study, n_components: int) -> str:
    """Return a phrase such as "Ward's method with k-means consolidation on 3 components"."""
    method = "Ward's method with k-means consolidation" if study.n_rows <= MAX_WARD_ROW_COUNT else "k-means"
    return f"{method} on {format_count(n_components, 'component')}"
