"""Features in any units: the preset of a table that no other preset matches."""

from pca_lens.preprocessing.preset import Preset


class Measurements(Preset, frozen=True, tag="measurements"):
    title = "Measurements"
    summary = "Standardised the features, so that their units do not matter."
    scale = "standard"
