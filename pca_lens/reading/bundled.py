"""The bundled data sets, each with the scaling that textbooks use for it."""

from dataclasses import dataclass
from functools import cache

from pca_core import Scale
from pca_lens.paths import APP_DIRECTORY
from pca_lens.reading.source import Source


@dataclass(frozen=True)
class Dataset:
    title: str
    scale: Scale | None  # None for the preset's
    about: str


DATASETS = {
    "iris": Dataset("Iris", "none", "Four measurements of 150 flowers of three species (Anderson; Fisher)."),
    "breast-cancer": Dataset(
        "Breast cancer",
        None,
        "30 features of cell nuclei in 569 tumours (Wolberg, Street, Mangasarian).",
    ),
    "digits": Dataset("Digits", None, "1,797 handwritten digits of 8 × 8 pixels (Alpaydin, Kaynak)."),
    "wine": Dataset("Wine", None, "13 chemical measurements of 178 wines of three cultivars (Forina)."),
    "iris-uci": Dataset(
        "Iris, UCI copy", "none", "Iris as the UCI repository has it: rows 35 and 38 differ."
    ),
    "rings": Dataset(
        "Rings",
        "none",
        "Two simulated concentric rings. No straight axis separates them; choose Kernel under Variant in "
        "the sidebar.",
    ),
    "ten-points": Dataset("Ten points", "none", "Ten points in a plane, few enough to work by hand."),
    "simulated-counts": Dataset(
        "RNA-seq counts (simulated)",
        None,
        "Simulated read counts of 2,000 genes in 4 control and 4 treated samples.",
    ),
    "simulated-spectra": Dataset(
        "NIR spectra (simulated)", None, "Simulated spectra of 60 wheat samples, with their protein content."
    ),
    "simulated-questionnaire": Dataset(
        "Questionnaire (simulated)", None, "Simulated answers of 300 people to 12 items on three traits."
    ),
}


@cache
def load_bundled_source(name: str) -> Source:
    """Load the data set `name`, a key of DATASETS."""
    return Source.at(APP_DIRECTORY / "data" / f"{name}.csv")
