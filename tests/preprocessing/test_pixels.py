import numpy as np
import pandas as pd

from pca_lens.reading import ImageShape
from pca_lens.reading.bundled import load_bundled_source
from tests.reading.helpers import apply_action, read_content

RNG = np.random.default_rng(0)


def test_unnamed_pixels_are_detected_beside_a_class_column():
    digits = read_content(load_bundled_source("digits"))
    frame = pd.DataFrame(np.column_stack([digits.table.get_column("digit"), digits.matrix]))
    roles = read_content(frame.to_csv(header=False, index=False)).roles
    assert (roles.image, roles.labels) == (ImageShape(8, 8), ("V1",))


def test_spectra_with_a_square_feature_count_are_not_images():
    spectra = pd.DataFrame(RNG.normal(size=(80, 64)).cumsum(axis=1)).add_prefix("band")
    assert read_content(spectra).roles.image is None
    assert apply_action(spectra, "Treat as images").roles.image == ImageShape(8, 8)
