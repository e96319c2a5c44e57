"""Mass-spectrometry intensities of proteins or metabolites."""

import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.preset import Evidence, Preset
from pca_lens.preprocessing.step import Step
from pca_lens.preprocessing.steps.elementwise import Log2
from pca_lens.preprocessing.steps.impute_low import ImputeLow
from pca_lens.preprocessing.steps.median import MedianNormalisation
from pca_lens.preprocessing.steps.missing_filter import MissingFilter
from pca_lens.preprocessing.steps.zero_as_missing import ZeroAsMissing

_MAX_LOGGED_VALUE = 50  # 2**50 exceeds any detector's range


class Intensities(Preset, frozen=True, tag="intensities"):
    title = "Mass-spectrometry intensities"
    summary = (
        "Treated the table as intensities: median-normalised on a log scale and centred, with zeros imputed "
        "as low values, because an undetected feature is usually below the detection limit."
    )
    steps = (ZeroAsMissing(), Log2(), MedianNormalisation(), MissingFilter(), ImputeLow(shift=1.0))
    lead_outputs = ("figure:scores", "figure:missing_by_sample")

    def matches(self, evidence: Evidence) -> bool:
        return evidence.table.preset_hint == "intensities"

    def get_steps(self, raw: NamedMatrix) -> tuple[Step, ...]:
        return tuple(step for step in self.steps if step != Log2() or not _is_logged(raw.values))


def _is_logged(values: FloatArray) -> bool:
    """Whether `values` are small, and lack the long right tail of small relative intensities."""
    maximum = np.fmax.reduce(values, axis=None)
    if not 0 < maximum <= _MAX_LOGGED_VALUE:
        return bool(maximum <= 0)
    return bool((values < 0).any() or maximum < 10 * np.median(values[values > 0]))
