import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_lens import analyse, get_figure, get_findings, get_table
from pca_lens.analysis.bootstrap import compute_bootstrap_intervals
from pca_lens.notes import Problem
from pca_lens.outputs.tables.rotation import RotatedLoadingTable
from tests.multivariate_reference import REFERENCE, WINE, WINE_FEATURES, find_alignment

STUDY = analyse(WINE)
ROTATED = analyse(WINE, rotation="oblimin", n_rotated=3, flip=[2, 4], component_names=["", "Body"])


# R's promax stops its varimax at a relative change of 1e-5.
@pytest.mark.parametrize(("rotation", "tolerance"), [("varimax", 1e-6), ("oblimin", 1e-6), ("promax", 5e-3)])
def test_pattern_matrix_matches_r(rotation, tolerance):
    table = get_table(STUDY, "loadings", n_components=3, rotation=rotation)
    expected = np.array(REFERENCE["pattern"][rotation])
    assert list(table) == ["RC1", "RC2", "RC3"]
    assert_allclose(table, expected @ find_alignment(table, expected), atol=tolerance)
    pd.testing.assert_frame_equal(get_table(analyse(WINE, rotation=rotation, n_rotated=3), "loadings"), table)


def test_component_correlations_and_communalities_match_r():
    alignment = find_alignment(get_table(ROTATED, "loadings"), REFERENCE["pattern"]["oblimin"])
    expected = alignment.T @ REFERENCE["oblimin_correlations"] @ alignment
    assert_allclose(get_table(ROTATED, "component_correlations"), expected, atol=1e-6)
    assert_allclose(get_table(ROTATED, "rotated_loadings").communality, REFERENCE["communalities"])


def test_scores_agree_with_the_pattern_structure_and_correlations():
    scores = get_table(ROTATED, "scores", n_components=3)
    standardised = (WINE_FEATURES - WINE_FEATURES.mean()) / WINE_FEATURES.std()
    assert list(scores) == ["RC1", "Body", "RC3"]
    assert_allclose(scores.cov(), get_table(ROTATED, "component_correlations"))
    assert_allclose(np.linalg.lstsq(scores, standardised)[0].T, get_table(ROTATED, "loadings"))
    for name in ("structure", "correlations"):
        assert_allclose(np.corrcoef(standardised.T, scores.T)[:13, 13:], get_table(ROTATED, name))


def test_flips_negate_rotated_and_unrotated_components():
    unflipped = analyse(WINE, rotation="oblimin", n_rotated=3)
    assert_allclose(ROTATED.scores(5), unflipped.scores(5) * [1, -1, 1, -1, 1])


def test_new_rows_and_figures_use_the_rotated_components():
    assert_allclose(ROTATED.transform(WINE.head())[["RC1", "Body", "RC3", "PC4"]], ROTATED.scores(4)[:5])
    figure = get_figure(ROTATED, "scores", colour="")
    assert figure.layout.yaxis.title.text.startswith("Body (")
    assert_allclose(np.sort(figure.data[0].y), np.sort(ROTATED.scores(2)[:, 1]), atol=1e-5)
    assert get_figure(ROTATED, "correlation_circle").layout.yaxis.title.text.startswith("Body (")
    assert any(finding.text.startswith("Body (") for finding in get_findings(ROTATED))


@pytest.mark.parametrize("name", ["eigenvalues", "retention", "outliers", "reconstructed_data"])
def test_rotation_does_not_change_the_fit(name):
    pd.testing.assert_frame_equal(get_table(ROTATED, name), get_table(STUDY, name))


def test_bootstrap_rotates_each_resample():
    """Two factors of equal variance: their principal axes are arbitrary, but their rotated axes are not."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(300, 2)).repeat(3, axis=1) + 0.5 * rng.normal(size=(300, 6))
    study = analyse(values, rotation="oblimin", n_rotated=2, flip=[1])
    lower, upper = compute_bootstrap_intervals(study, 2).loadings
    loadings = get_table(study, "loadings").to_numpy()
    assert ((lower < loadings) & (loadings < upper)).all()
    assert (upper - lower).max() < 0.15
    assert np.isnan(compute_bootstrap_intervals(analyse(values), 2).loadings).all()


@pytest.mark.parametrize("unit", [1, 1000])
def test_display_is_sorted_and_blanks_small_loadings_in_any_unit(unit):
    study, spec = analyse(unit * WINE_FEATURES / WINE_FEATURES.std(), scale="none"), RotatedLoadingTable()
    table = spec.build(study)
    shown = spec.format_for_display(table).set_index("Feature").iloc[:, :-2]
    magnitudes = table.loc[shown.index, shown.columns].abs() / unit
    assert table.notna().all(axis=None)
    assert (shown.isna() == (magnitudes < 0.3)).all(axis=None)
    keys = list(zip(magnitudes.idxmax(axis=1), -magnitudes.max(axis=1), strict=True))
    assert keys == sorted(keys)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rotation": "varimax", "n_rotated": 14}, "Cannot rotate 14 components"),
        ({"component_names": ["PC2"]}, "already named “PC2”"),
        ({"component_names": ["q"]}, "already named “q”"),
        ({"component_names": list("abcdefghijklmn")}, "has 14 entries"),
    ],
)
def test_invalid_options_raise_a_problem_with_a_remedy(options, message):
    with pytest.raises(Problem, match=message) as error:
        analyse(WINE, **options)
    assert analyse(WINE, **options | dict(error.value.action.changes)).components.get_name(0) == "PC1"
