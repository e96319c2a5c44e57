"""Groups of rows in the space of the components: their outlines, and their association with labels."""

from typing import Literal

import numpy as np
import pandas as pd
lazy from scipy.spatial import ConvexHull

from pca_core import distances, interpretation
from pca_core.arrays import Array, FloatArray
from pca_lens.analysis.outliers import compute_t2_limit
from pca_lens.analysis.study import Study
from pca_lens.reading import Categories

type EllipseKind = Literal["new", "mean"]  # prediction ellipse, or confidence ellipse of the mean


def compute_squared_radius(row_count: int, kind: EllipseKind, level: float, dimension: int = 2) -> float:
    """Return the exact squared Mahalanobis radius for a multivariate normal group of `row_count` rows."""
    prediction_radius = compute_t2_limit(row_count, dimension, level, for_new_rows=True)
    return prediction_radius if kind == "new" else prediction_radius / (row_count + 1)


def compute_ellipse(points: FloatArray, kind: EllipseKind, level: float) -> FloatArray | None:
    """Return the outline around `points` (m, 2 or 3), or None if they are degenerate or too few."""
    row_count, dimension = points.shape
    # With one row fewer the radius is so large that the ellipse covers the chart.
    if row_count < dimension + 2 or not _has_full_rank(points):
        return None
    return distances.compute_ellipse(points, compute_squared_radius(row_count, kind, level, dimension))


def compute_hull(points: FloatArray) -> FloatArray | None:
    """Return the closed convex hull of `points` (m, 2 or 3), or None if they are degenerate."""
    if not _has_full_rank(points):
        return None
    vertices = ConvexHull(points).vertices
    return points[np.append(vertices, vertices[0])]


def triangulate_hull(vertices: FloatArray) -> Array:
    """Return the indices (t, 3) of the triangles that form the convex hull of `vertices` (m, 3)."""
    return ConvexHull(vertices).simplices


def compute_label_associations(study: Study, n_components: int) -> pd.DataFrame:
    """Return the fraction of each component's variance that each label explains: η², or r² if numeric."""
    scores, associations = study.get_reported_scores(n_components), {}
    for name in study.matrix.grouping_labels:
        codes = study.matrix.get_categories(name).codes
        is_known = codes >= 0
        known_scores = scores if is_known.all() else scores[is_known]
        associations[name] = interpretation.compute_eta_squared(codes[is_known], known_scores)
    numeric = compute_supplementary_correlations(study, n_components) ** 2
    return pd.concat([_build_label_frame(study, associations, n_components), numeric])


def compute_supplementary_correlations(study: Study, n_components: int) -> pd.DataFrame:
    """Return the correlation of each numeric label with each component."""
    scores, correlations = study.get_reported_scores(n_components), {}
    for name, label in study.matrix.labels.items():
        if not isinstance(label, Categories) and (is_known := ~np.isnan(label)).sum() > 2:
            correlations[name] = interpretation.compute_column_correlations(label[is_known], scores[is_known])
    return _build_label_frame(study, correlations, n_components)


def _build_label_frame(study: Study, rows: dict[str, FloatArray], n_components: int) -> pd.DataFrame:
    index = pd.Index(list(rows), name="label", dtype="str")
    return pd.DataFrame(list(rows.values()), index, study.components.get_names(n_components), dtype=float)


def _has_full_rank(points: FloatArray) -> bool:
    if len(points) <= points.shape[1]:
        return False
    variances = np.linalg.eigvalsh(np.cov(points.T))
    return bool(variances[0] > 1e-14 * variances[-1])
