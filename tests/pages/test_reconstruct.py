import numpy as np
import pytest

from pca_lens.reading import Source
from pca_lens.ui import images
from tests.samples import encode_image

RNG = np.random.default_rng(0)


@pytest.mark.parametrize("image_count", [5, 10])
def test_each_eigenimage_of_a_few_images_is_shown_once(app, monkeypatch, image_count):
    captions = []
    monkeypatch.setattr(
        images, "show_images", lambda _, tiles, **__: captions.extend(text for _, text in tiles)
    )
    files = [(f"{index}.png", encode_image(RNG.integers(0, 256, (12, 10)))) for index in range(image_count)]
    app.session.open_upload(Source(tuple(files)))
    app.open_page("reconstruct", reconstruct_tab="Eigenimages")
    assert [text.split()[0] for text in captions] == ["mean", *(f"PC{k}" for k in range(1, image_count))]


def test_downsized_photo_says_so(app):
    app.upload_table(encode_image(RNG.integers(0, 256, (20, 1536))))
    assert "Scaled down from 1536 × 20 to 768 × 10 pixels" in app.open_page("reconstruct").text
