"""One image in each row. The column roles detect it, since they depend on it."""

from pca_lens.preprocessing.preset import Preset


class Images(Preset, frozen=True, tag="images"):
    title = "Images"
    summary = "Kept every pixel and only centred it, because pixels share one unit."
