import numpy as np
import pytest

from pca_lens.notes import Problem
from tests.samples import analyse_content, get_note_text, make_measurements

CLEAN = make_measurements()
FEATURES = ("length", "width", "depth", "mass")
VALUES = CLEAN[list(FEATURES)].to_numpy()
RNG = np.random.default_rng(0)


def test_incomplete_rows_are_dropped_with_their_labels():
    frame = CLEAN.copy()
    frame.loc[[3, 10], "mass"] = np.nan
    frame.loc[4, "site"] = None
    study = analyse_content(frame.assign(sparse=np.where(np.arange(40) < 10, 1.5 + np.arange(40), np.nan)))
    assert study.features == FEATURES
    assert list(study.matrix.get_categories("site").to_strings()) == list(frame.site.fillna("").drop([3, 10]))
    assert "2 rows (4 and 11)" in get_note_text(study)
    assert "more than half empty: “sparse”" in get_note_text(study)


def test_imputation_is_the_default_if_most_rows_are_incomplete():
    complete = make_measurements(200, 6).drop(columns="site")
    is_missing = np.arange(200)[:, None] % 8 == np.arange(6)
    by_pca, by_mean = (
        analyse_content(complete.mask(is_missing)),
        analyse_content(complete.mask(is_missing), missing="mean"),
    )
    assert "150 missing values in 150 rows were imputed by regularised iterative PCA" in get_note_text(by_pca)
    np.testing.assert_allclose(
        by_mean.matrix.values, complete.mask(is_missing).fillna(complete.mask(is_missing).mean())
    )
    errors = [
        ((each.matrix.values - complete) / complete.std()).pow(2).sum().sum() for each in (by_pca, by_mean)
    ]
    assert errors[0] < 0.5 * errors[1]


def test_constant_features_are_detected_after_rows_are_dropped():
    frame = CLEAN.assign(dose=[2.5] + [1.5] * 39)
    assert "dose" in analyse_content(frame).features
    assert "constant feature was excluded: “dose”" in get_note_text(analyse_content(frame, leave_out="1"))


def test_row_filters_combine():
    study = analyse_content(
        CLEAN,
        rows="rows 1-30",
        keep=[["site", ["north", "east"]]],
        ranges=[["mass", 0, float(CLEAN.mass.median())]],
        leave_out="1",
    )
    expected = CLEAN[1:30].query("site != 'south' and mass <= @CLEAN.mass.median()")
    assert study.matrix.row_indices.tolist() == list(expected.index)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"transform": "log"}, np.log(VALUES)),
        ({"transform": "sqrt"}, VALUES**0.5),
        ({"normalise": "total"}, VALUES / VALUES.sum(axis=1)[:, None] * VALUES.sum() / 40),
        ({"normalise": "snv"}, ((VALUES.T - VALUES.mean(axis=1)) / VALUES.std(axis=1, ddof=1)).T),
        ({"top": 2}, VALUES[:, np.sort(VALUES.var(axis=0).argsort()[2:])]),
    ],
)
def test_transforms(options, expected):
    np.testing.assert_allclose(analyse_content(CLEAN, **options).matrix.values, expected)


def test_domain_error_names_the_column_and_the_value():
    frame = CLEAN.copy()
    frame.loc[3, "depth"] = -1.5
    with pytest.raises(Problem, match=r"“depth” holds -1\.5"):
        analyse_content(frame, transform="log")


def test_a_missing_code_is_masked_in_a_numeric_label():
    frame = CLEAN.assign(mass=CLEAN.mass.mask(CLEAN.index < 2, -999), age=[-999, *(20.5 + np.arange(39))])
    labels = analyse_content(frame, labels=["age"], missing="mean").matrix.labels
    np.testing.assert_array_equal(labels["age"][:2], [np.nan, 20.5])
