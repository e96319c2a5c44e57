"""Descriptive statistics of each feature as it enters the fit, before centring and scaling."""

import numpy as np
import pandas as pd

from pca_lens.analysis import Study
from pca_lens.outputs.frames import build_feature_frame
from pca_lens.outputs.spec import TableSpec


class FeatureSummary(TableSpec, frozen=True, tag="feature_summary"):
    """`count` is the number of values that were measured. Variances divide by n - 1."""

    title = "Feature summary"
    column_titles = frozendict(
        feature="Feature",
        count="Count",
        mean="Mean",
        variance="Variance",
        standard_deviation="Standard deviation",
        minimum="Minimum",
        maximum="Maximum",
    )

    def compute(self, study: Study) -> pd.DataFrame:
        matrix = study.matrix
        variances = np.array(
            [column.var(ddof=1) for column in matrix.values.T]
        )  # without a copy of the table
        counts, indices = np.full(len(study.features), study.n_rows), matrix.pipeline.output_indices
        counts[: len(indices)] -= np.isnan(matrix.raw.values).sum(axis=0)[indices]
        columns = {
            "count": counts,
            "mean": matrix.values.mean(axis=0),
            "variance": variances,
            "standard_deviation": np.sqrt(variances),
            "minimum": matrix.values.min(axis=0),
            "maximum": matrix.values.max(axis=0),
        }
        return build_feature_frame(study, columns)
