"""Abundances of species at sites."""

import numpy as np

from pca_lens.preprocessing.preset import Evidence, Preset
from pca_lens.preprocessing.steps.hellinger import Hellinger


class Community(Preset, frozen=True, tag="community"):
    title = "Species abundances"
    summary = (
        "Treated the table as species abundances: Hellinger-transformed and centred, so that sites do not "
        "look alike merely because they lack the same species."
    )
    steps = (Hellinger(),)
    lead_outputs = ("figure:scores:arrows=10,outline=hulls", "table:group_tests")

    def build_question(self, evidence: Evidence) -> str | None:
        values = evidence.values
        zero_fraction = float((values == 0).mean())
        # Indicator columns beside a few measurements have as many zeros, but only two values each.
        is_graded = np.fmax.reduce(values) > np.where(values > 0, values, np.inf).min(axis=0)
        resembles = len(evidence.columns) >= 8 and zero_fraction >= 0.3 and is_graded.mean() >= 0.5
        resembles = resembles and (values == 0).mean(axis=0).std() > 0.1  # some species are much rarer
        if not (resembles or evidence.table.preset_hint == "community"):
            return None
        return (
            f"Are these species abundances? {zero_fraction:.0%} of the values are zero, and ecologists "
            "apply the Hellinger transform so that shared absences do not count as similarity."
        )
