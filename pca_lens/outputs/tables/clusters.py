"""Clusters of the rows: each row's cluster, what characterises each cluster, and agreement with labels."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
lazy from sklearn.metrics import adjusted_rand_score
lazy from sklearn.metrics.cluster import contingency_matrix

from pca_core.arrays import divide_or_zero
from pca_core.blocks import iterate_shifted_blocks
from pca_lens.analysis import Study, clusters
from pca_lens.outputs.frames import RowTable
from pca_lens.outputs.parameters import AUTO, Count, Number, Parameter, define_component_count
from pca_lens.outputs.spec import TableSpec


def define_clustering(study: Study, n_components: int, n_clusters: int) -> dict[str, Parameter]:
    """The parameters `n_components` and `n_clusters`. They default to those of the cluster label, if any."""
    options = study.options.fitting
    has_label = bool(options.clusters) and not options.keep_clusters
    labelled_components, labelled_clusters = (
        (options.cluster_components, options.clusters) if has_label else (None, None)
    )
    components = define_component_count(
        study, n_components or labelled_components or clusters.get_default_component_count(study)
    )
    count = (
        n_clusters
        or labelled_clusters
        or clusters.recommend_cluster_count(study, components.default).n_clusters
    )
    return {
        "n_components": components,
        "n_clusters": Number("Clusters", 1, clusters.get_max_cluster_count(study), default=count),
    }


class ClusterTable(TableSpec, frozen=True):
    n_components: Count = AUTO
    n_clusters: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return define_clustering(study, self.n_components, self.n_clusters)


class Clusters(RowTable, frozen=True, tag="clusters"):
    """Each row's cluster, from 1. By default all rows are in cluster 1 if there is no evidence of more."""

    title = "Clusters"

    n_components: Count = AUTO
    n_clusters: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return define_clustering(study, self.n_components, self.n_clusters)

    def compute(self, study: Study) -> pd.DataFrame:
        rows = self.select_rows(study)
        codes = clusters.find_clusters(study, self.n_components, self.n_clusters).codes
        return self.build_frame(study, pd.DataFrame({"cluster": codes[rows].astype(int) + 1}), rows)


class ClusterProfiles(ClusterTable, frozen=True, tag="cluster_profiles"):
    """Each feature's mean in each cluster. `v_test` is FactoMineR's, and ranks them: it is not a test."""

    title = "Cluster profiles"
    column_titles = frozendict(
        cluster="Cluster",
        feature="Feature",
        mean="Mean",
        overall_mean="Overall mean",
        standardised_difference="Difference in SD",
        v_test="v-test",
    )

    def compute(self, study: Study) -> pd.DataFrame:
        label, values = clusters.find_clusters(study, self.n_components, self.n_clusters), study.matrix.values
        (n, p), sizes, overall_mean = values.shape, label.counts[:, None], values.mean(axis=0)
        sums, squares, start = np.zeros((len(sizes), p)), np.zeros(p), 0
        for block in iterate_shifted_blocks(values, overall_mean):
            sums += np.eye(len(sizes))[:, label.codes[start : start + len(block)]] @ block
            squares += np.einsum("ij,ij->j", block, block)
            start += len(block)
        differences = divide_or_zero(sums / sizes, np.sqrt(squares / n))
        columns = {
            "feature": np.tile(np.array(study.features, dtype=object), len(sizes)),
            "mean": (overall_mean + sums / sizes).ravel(),
            "overall_mean": np.tile(overall_mean, len(sizes)),
            "standardised_difference": differences.ravel(),
            "v_test": (differences * np.sqrt(divide_or_zero(sizes * (n - 1.0), n - sizes))).ravel(),
        }
        numbers = np.repeat(np.arange(1, len(sizes) + 1), p)
        order = np.lexsort((-np.abs(differences).ravel(), numbers))
        return (
            pd.DataFrame(columns, pd.Index(numbers, name="cluster")).astype({"feature": object}).iloc[order]
        )


class ClusterAgreement(ClusterTable, frozen=True, tag="cluster_agreement"):
    """For each label, the adjusted Rand index, and the fraction of rows in their cluster's largest group."""

    title = "Agreement with labels"
    column_titles = frozendict(label="Label", adjusted_rand_index="Adjusted Rand index", purity="Purity")

    def compute(self, study: Study) -> pd.DataFrame:
        codes, rows = clusters.find_clusters(study, self.n_components, self.n_clusters).codes, []
        for name in study.matrix.grouping_labels:
            label_codes = study.matrix.get_categories(name).codes
            pair = label_codes[label_codes >= 0], codes[label_codes >= 0]
            counts = contingency_matrix(*pair)
            rows.append((adjusted_rand_score(*pair), counts.max(axis=0).sum() / counts.sum()))
        index = pd.Index(study.matrix.grouping_labels, name="label", dtype="str")
        table = pd.DataFrame(rows, index, ["adjusted_rand_index", "purity"], dtype=float)
        return table.sort_values("adjusted_rand_index", ascending=False, kind="stable")
