"""Where values are missing, including in the rows and columns that were dropped for it."""

import numpy as np
import pandas as pd

from pca_lens.analysis import Study
from pca_lens.analysis.features import find_largest
from pca_lens.notes import Problem, truncate_text
from pca_lens.outputs.plotting import basic
from pca_lens.outputs.plotting.chart import Chart
from pca_lens.outputs.spec import DrawingContext, FigureSpec
from pca_lens.preprocessing.feature_matrix import read_features
from pca_lens.preprocessing.steps.zero_as_missing import ZeroAsMissing

_MAX_FEATURE_COUNT, _BAND_COUNT = 40, 120


class MissingValueMap(FigureSpec, frozen=True, tag="missing_values"):
    def draw(self, study: Study, context: DrawingContext) -> Chart:
        raw, _ = read_features(study.matrix.table, study.matrix.roles, study.options.preprocessing)
        is_missing = np.isnan(raw.values)
        if ZeroAsMissing() in study.matrix.steps:
            is_missing |= raw.values == 0
        counts = is_missing.sum(axis=0)
        if not (incomplete_count := int(np.count_nonzero(counts))):
            raise Problem("No feature has a missing value.")
        shown = np.sort(find_largest(counts, min(_MAX_FEATURE_COUNT, incomplete_count)))
        starts = np.unique(np.linspace(0, len(is_missing), _BAND_COUNT, endpoint=False).astype(int))
        band_sizes = np.diff(np.append(starts, len(is_missing)))
        fractions = np.add.reduceat(is_missing[:, shown], starts, axis=0, dtype=np.int32).T / band_sizes
        table = pd.DataFrame(
            np.where(fractions > 0, 0.3 + 0.7 * fractions, 0),  # a single missing value stays visible
            [f"{truncate_text(raw.columns[index], 18)} ({counts[index]:,})" for index in shown],
            [f"{start + 1:,}" for start in starts],
        )
        traces, layout = basic.build_heatmap(
            table, "Missing value map", is_signed=False, limit=1, x_title="Row"
        )
        traces[0] |= {"showscale": False, "texttemplate": "", "hovertemplate": "%{hovertext}<extra></extra>"}
        caption = (
            f"Blue marks the ranges of rows with missing values, darker for more: {counts.sum():,} in all, "
            f"in {incomplete_count:,} of {len(counts):,} features."
        )
        return Chart("missing-values", traces, layout, caption)
