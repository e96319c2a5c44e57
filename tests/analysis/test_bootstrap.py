import numpy as np
import pandas as pd
import pytest

from pca_lens import analyse, get_table
from pca_lens.analysis.bootstrap import compute_bootstrap_intervals
from pca_lens.notes import Problem
from tests.outputs.traces import build_chart
from tests.samples import analyse_bundled, make_measurements


def test_intervals_contain_the_estimates_and_are_reproducible():
    first, second = (compute_bootstrap_intervals(analyse_bundled("wine"), 2) for _ in range(2))
    loadings = get_table(analyse_bundled("wine"), "loadings", n_components=2).to_numpy()
    assert ((first.loadings[0] < loadings) & (loadings < first.loadings[1])).all()
    np.testing.assert_array_equal(first.eigenvalues, second.eigenvalues)


def test_each_resample_refits_the_pipeline():
    # The second and third features have almost equal variances, so resamples select either.
    values = np.random.default_rng(0).normal(size=(60, 3))
    values = (values - values.mean(axis=0)) / values.std(axis=0) * [3, 1.01, 1]
    study = analyse(values, top=2, scale="none")
    assert np.isnan(compute_bootstrap_intervals(study, 2).eigenvalues[:, 1]).all()
    fixed_selection = analyse(study.matrix.values, scale="none")
    assert np.isfinite(compute_bootstrap_intervals(fixed_selection, 2).eigenvalues).all()


def test_copies_of_a_subject_do_not_narrow_the_interval():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(40, 4)) + rng.normal(size=(40, 1)), columns=list("abcd"))
    repeated = frame.assign(subject=[f"s{index}" for index in range(40)]).iloc[np.arange(240) // 6]
    single, by_subject, by_row = (
        np.ptp(compute_bootstrap_intervals(study, 1).eigenvalues)
        for study in (analyse(frame), analyse(repeated), analyse(repeated, subject=""))
    )
    assert by_subject == pytest.approx(single, rel=0.15)
    assert by_row < 0.6 * single


def test_too_few_rows_get_no_interval():
    with pytest.raises(Problem, match="needs 20 rows, and there are 12"):
        get_table(analyse(make_measurements(12)), "eigenvalue_intervals")


def test_the_caption_says_which_features_are_shown():
    chart = build_chart(analyse(make_measurements(60, 25)), "loading_intervals", n_components=1)
    assert "the 20 leading features of 25" in chart.caption


def test_widths_match_normal_theory_when_resamples_disagree_in_sign():
    # The two largest entries of PC1 are equal and opposite, so the sign rule picks either.
    eigenvalues, row_count = np.array([4, 1]), 1000
    scores = np.random.default_rng(0).normal(size=(row_count, 2))
    scores = np.linalg.qr(scores - scores.mean(axis=0))[0] * np.sqrt(eigenvalues * (row_count - 1))
    intervals = compute_bootstrap_intervals(analyse(scores @ [[1, -1], [1, 1]] / np.sqrt(2), scale="none"), 1)
    # Anderson (1963): log λ has the variance 2 / n, and the angle λ₁λ₂ / (n (λ₁ − λ₂)²).
    assert np.ptp(np.log(intervals.eigenvalues)) == pytest.approx(3.92 * np.sqrt(2 / row_count), rel=0.08)
    loading_error = np.sqrt(2) * np.sqrt((0.5 + 4 / 9) / row_count)
    assert np.ptp(intervals.loadings, axis=0) == pytest.approx(3.92 * loading_error, rel=0.1)
