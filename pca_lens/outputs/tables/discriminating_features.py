"""The features that distinguish some rows from the others."""

import numpy as np
import pandas as pd

from pca_core.arrays import divide_or_zero
from pca_core.blocks import compute_mean_and_variance
from pca_lens.analysis import Study
from pca_lens.notes import Problem, quote_text
from pca_lens.outputs.frames import build_feature_frame, select_rows
from pca_lens.outputs.spec import TableSpec


class DiscriminatingFeatures(TableSpec, frozen=True, tag="discriminating_features"):
    """Each feature's mean in `rows` and in the other rows, by decreasing standardised difference."""

    title = "Discriminating features"
    column_titles = frozendict(
        feature="Feature",
        selected_mean="Selected",
        other_mean="Others",
        standardised_difference="Difference in SD",
    )

    rows: str = "1"  # row numbers, such as "1-50, 61"

    def compute(self, study: Study) -> pd.DataFrame:
        row_count, rows = study.n_rows, select_rows(study, self.rows)
        if not len(rows):
            raise Problem(f"None of the rows {quote_text(self.rows)} is in use.")
        weights = np.zeros(row_count)
        weights[rows] = 1 / len(rows)
        selected = weights @ study.matrix.values
        mean, variance = compute_mean_and_variance(study.matrix.values)
        others = mean + (mean - selected) * len(rows) / max(row_count - len(rows), 1)
        deviations = np.sqrt(variance * row_count / (row_count - 1))
        differences = divide_or_zero(selected - others, deviations)
        columns = {"selected_mean": selected, "other_mean": others, "standardised_difference": differences}
        return build_feature_frame(study, columns).iloc[np.argsort(-np.abs(differences), kind="stable")]
