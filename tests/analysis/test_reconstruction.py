import numpy as np
import pytest

from pca_lens.analysis import reconstruction
from tests.samples import analyse_bundled


@pytest.mark.parametrize("noise", [0, 0.2])
@pytest.mark.parametrize("name", ["digits", "wine"])
def test_errors_match_the_reconstructed_rows(name, noise):
    decomposition = reconstruction.decompose_rows(analyse_bundled(name), 7, noise)
    direct = [np.mean((decomposition.reconstruct(k) - decomposition.original) ** 2) for k in range(13)]
    np.testing.assert_allclose(decomposition.compute_errors()[:13], direct, rtol=1e-7)


def test_denoising_and_storage_ratio():
    study = analyse_bundled("digits")
    decomposition = reconstruction.decompose_rows(study, None, 0.3)
    assert decomposition.compute_errors()[20] < 0.5 * np.mean(
        (decomposition.noisy - decomposition.original) ** 2
    )
    assert reconstruction.compute_storage_ratios(study, 10)[10] == (1797 * 10 + 10 * 64 + 64) / (1797 * 64)


def test_storage_of_a_scaled_fit_includes_the_divisors():
    assert reconstruction.compute_storage_ratios(analyse_bundled("wine"), 2)[2] == (
        178 * 2 + 2 * 13 + 2 * 13
    ) / (178 * 13)
