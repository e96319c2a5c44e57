"""Parts of a whole, such as percentages, of which only the ratios are informative."""

import numpy as np

from pca_lens.preprocessing.preset import Evidence, Preset
from pca_lens.preprocessing.steps.clr import CentredLogRatio

_USUAL_TOTALS = (1, 100, 1000, 1e6)


class Composition(Preset, frozen=True, tag="composition"):
    title = "Compositions"
    summary = (
        "Treated the rows as compositions: centred log-ratios after replacing zeros, because parts of a "
        "fixed total are negatively correlated by construction."
    )
    steps = (CentredLogRatio(),)
    lead_outputs = ("figure:scores:arrows=10",)

    def build_question(self, evidence: Evidence) -> str | None:
        values = evidence.values[~np.isnan(evidence.values).any(axis=1)]
        if len(values) < 3 or values.shape[1] < 3 or (values < 0).any():
            return None
        if evidence.table.preset_hint or np.isin(values, (0, 1)).all():
            return None
        low, total, high = np.quantile(values.sum(axis=1), [0.1, 0.5, 0.9])
        tolerance = 0.05 if np.isclose(total, _USUAL_TOTALS, rtol=0.03).any() else 0.001
        # Independent features would give the totals a spread of about 2.6 times this deviation.
        if high - low >= tolerance * total or high - low >= np.sqrt(values.var(axis=0).sum()):
            return None
        return (
            f"Are the features parts of a whole? The rows sum to about {total:,.4g}, which forces negative "
            "correlations unless log-ratios are analysed."
        )
