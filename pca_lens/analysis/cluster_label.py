"""Clusters as a label of the study, to colour, filter and export by.

The label is derived from the features, so it is not among `grouping_labels`, which tests and findings use.
"""

from dataclasses import replace

import msgspec
import numpy as np

from pca_lens.analysis import clusters
from pca_lens.analysis.study import Study, fit_study
from pca_lens.notes import Note, Problem, SuggestedAction, format_count, join_items, quote_text
from pca_lens.preprocessing import FeatureMatrix, build_feature_matrix
from pca_lens.preprocessing.row_ranges import format_row_ranges
from pca_lens.reading import Categories
from pca_lens.reading.columns import make_unique_names

REMOVE_CLUSTERS = SuggestedAction(
    "Remove the clusters", dict.fromkeys(("clusters", "cluster_components", "keep_clusters"))
)


def get_label_name(study: Study) -> str:
    """Return "cluster", or a variation of it if the table has such a column."""
    names = [*study.matrix.table.names, *study.matrix.labels.keys() - study.matrix.derived_labels]
    return make_unique_names([*dict.fromkeys(names), "cluster"])[0][-1]


def add_cluster_label(study: Study) -> Study:
    """Apply the options `clusters`, `cluster_components` and `keep_clusters` to the unflipped `study`."""
    options = study.options.fitting
    if options.clusters is None:
        raise Problem("keep_clusters needs the option clusters, which is their number.", REMOVE_CLUSTERS)
    n_components = options.cluster_components or clusters.get_default_component_count(study)
    for name, value, maximum in (
        ("clusters", options.clusters, clusters.get_max_cluster_count(study)),
        ("cluster_components", n_components, study.model.n_components),
    ):
        if value > maximum:
            raise Problem(f"{name} must be from 1 to {maximum}, not {value}.", REMOVE_CLUSTERS)
    label, name = clusters.find_clusters(study, n_components, options.clusters), get_label_name(study)
    text = (
        f"The label {quote_text(name)} holds the {format_count(len(label.levels), 'cluster')} of "
        f"{clusters.describe_method(study, n_components)}. It comes from the features, so it is never tested."
    )
    notes = [Note(text, REMOVE_CLUSTERS)]
    if options.keep_clusters:
        study, label, note = _keep_clusters(study, label, options.keep_clusters)
        notes.append(note)
    matrix = study.matrix
    return replace(
        study,
        matrix=replace(
            matrix,
            labels={**matrix.labels, name: label},
            derived_labels=(name,),
            notes=(*matrix.notes, *notes),
        ),
    )


def _keep_clusters(
    study: Study, label: Categories, numbers: tuple[int, ...]
) -> tuple[Study, Categories, Note]:
    """Fit the rows of the clusters `numbers` alone, and return that study, their label and a note."""
    action, kept = SuggestedAction("Use all clusters", {"keep_clusters": None}), join_items(map(str, numbers))
    row_indices = study.matrix.row_indices[np.isin(label.codes + 1, numbers)]
    if max(numbers) > len(label.levels):
        raise Problem(f"keep_clusters must be from 1 to {len(label.levels)}, not {max(numbers)}.", action)
    try:
        matrix = _select_rows(study, format_row_ranges(row_indices))
        subset = fit_study(study.source, matrix, study.options.update(REMOVE_CLUSTERS.changes))
    except Problem as problem:
        raise Problem(f"Cannot keep only cluster {kept}. {problem}", action) from problem
    note = Note(f"Kept the {subset.n_rows:,} rows of {study.n_rows:,} in cluster {kept}.", action)
    rows = np.searchsorted(study.matrix.row_indices, matrix.row_indices)
    return replace(subset, options=study.options), label[rows], note


def _select_rows(study: Study, row_ranges: str) -> FeatureMatrix:
    """Rebuild the matrix from some of its rows. The notes on filters stay those of the user's own."""

    def is_filter_note(note: Note) -> bool:
        return note.action is not None and "leave_out" in note.action.changes

    options = msgspec.structs.replace(study.options.preprocessing, rows=row_ranges)
    matrix = build_feature_matrix(study.matrix.table, options)
    notes = [note for note in matrix.notes if not is_filter_note(note)]
    return replace(matrix, notes=(*filter(is_filter_note, study.matrix.notes), *notes))
