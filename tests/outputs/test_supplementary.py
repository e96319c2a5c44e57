import numpy as np
from numpy.testing import assert_allclose

from pca_lens import analyse, get_table
from tests.multivariate_reference import REFERENCE, WINE, find_alignment


def test_supplementary_variables_match_factominer():
    study, expected = analyse(WINE, labels=["alcohol"], convention="factominer"), REFERENCE["supplementary"]
    signs = find_alignment(get_table(study, "loadings", n_components=3), expected["loadings"])
    for name, key in {
        "supplementary_correlations": "correlations",
        "centroids": "centroids",
        "v_tests": "v_tests",
    }.items():
        assert_allclose(get_table(study, name, n_components=3), expected[key] @ signs, atol=1e-8)


def test_centroids_follow_the_rotation_and_skip_unlabelled_rows():
    groups = WINE.cultivar.mask(np.arange(len(WINE)) % 5 == 0)
    study = analyse(WINE.assign(cultivar=groups), rotation="promax", n_rotated=3)
    table, expected = get_table(study, "centroids"), get_table(study, "scores", n_components=5)
    assert table.index.str.startswith("cultivar = ").all()
    assert_allclose(table, expected.groupby(groups.to_numpy()).mean())


def test_centroids_skip_a_level_whose_rows_are_excluded():
    study = analyse(WINE, rows="60-178")
    expected = get_table(study, "scores", n_components=5).groupby(WINE.cultivar[59:].to_numpy()).mean()
    assert_allclose(get_table(study, "centroids"), expected)
