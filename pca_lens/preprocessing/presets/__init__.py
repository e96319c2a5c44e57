"""The registry of presets. Detection and suggestions try them in this order."""

from pca_lens.preprocessing.preset import Preset
from pca_lens.preprocessing.presets.community import Community
from pca_lens.preprocessing.presets.composition import Composition
from pca_lens.preprocessing.presets.counts import Counts
from pca_lens.preprocessing.presets.genotypes import Genotypes
from pca_lens.preprocessing.presets.images import Images
from pca_lens.preprocessing.presets.intensities import Intensities
from pca_lens.preprocessing.presets.measurements import Measurements
from pca_lens.preprocessing.presets.questionnaire import Questionnaire
from pca_lens.preprocessing.presets.spectra import Spectra
from pca_lens.specs import parse_spec

PRESETS: tuple[type[Preset], ...] = (
    Measurements,
    Images,
    Intensities,
    Spectra,
    Genotypes,
    Counts,
    Composition,
    Community,
    Questionnaire,
)


def parse_preset(text: str) -> Preset:
    return parse_spec(text, PRESETS, "preset")
