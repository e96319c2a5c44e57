"""Each slip is made here with plain NumPy, as a student would make it."""

from functools import cache, partial

import numpy as np
import pytest

from pca_lens import analyse
from pca_lens.reading import Source
from pca_lens.teaching import slips
from pca_lens.teaching.answers import TableQuery
from pca_lens.teaching.grading import grade_answer

X = np.random.default_rng(1).normal(size=(12, 3)) @ [[3, 1, 0.5], [0, 1, 0.3], [0, 0, 9]] + [5, 20, -7]
CENTRED = X - X.mean(axis=0)
Z = CENTRED / X.std(axis=0, ddof=1)
get_study = cache(partial(analyse, Source.from_data(X)))

EIGENVALUES = TableQuery("eigenvalues", column="eigenvalue")
RATIO = TableQuery("eigenvalues", "PC1", "variance_ratio")
SCORES = TableQuery("scores", 0, ("PC1", "PC2"))
VARIANCES = TableQuery("feature_summary", column="variance")
COVARIANCES = TableQuery("covariance_matrix")


def compute_eigenvalues(values, divisor=11):
    return np.linalg.svd(values).S ** 2 / divisor


def compute_axes(values):
    axes = np.linalg.svd(values).Vh[:2]
    return axes.T * np.sign(axes[[0, 1], abs(axes).argmax(axis=1)])


def grade(answer, query, tolerance=None, **options):
    text = answer if isinstance(answer, str) else " ".join(f"{value:.3g}" for value in np.ravel(answer))
    study = get_study(analyse(X, **options).options)
    return grade_answer(text, query, tolerance, study, get_study)


@pytest.mark.parametrize(
    ("answer", "query", "options", "expected"),
    [
        (compute_eigenvalues(CENTRED, 12), EIGENVALUES, {"scale": "none"}, slips.N_FOR_N_MINUS_1),
        (X.var(axis=0), VARIANCES, {}, slips.N_FOR_N_MINUS_1),
        (np.cov(X.T, bias=True), COVARIANCES, {}, slips.N_FOR_N_MINUS_1),
        (CENTRED[0] / X.std(axis=0) @ compute_axes(Z), SCORES, {}, slips.N_FOR_N_MINUS_1),
        (Z[0] @ compute_axes(Z), SCORES, {"convention": "sklearn"}, slips.N_MINUS_1_FOR_N),
        (np.cov(X.T), COVARIANCES, {"convention": "factominer"}, slips.N_MINUS_1_FOR_N),
        (compute_eigenvalues(CENTRED), EIGENVALUES, {}, slips.NOT_STANDARDISED),
        (-CENTRED[0] @ compute_axes(CENTRED), SCORES, {}, slips.NOT_STANDARDISED),
        (compute_eigenvalues(Z), EIGENVALUES, {"scale": "none"}, "for standardised features"),
        (compute_eigenvalues(X), EIGENVALUES, {"scale": "none"}, slips.NOT_CENTRED),
        (
            compute_eigenvalues(X)[0] / compute_eigenvalues(X).sum(),
            RATIO,
            {"scale": "none"},
            slips.NOT_CENTRED,
        ),
        (compute_eigenvalues(X / X.std(axis=0, ddof=1)), EIGENVALUES, {}, slips.NOT_CENTRED),
        (X[0] @ compute_axes(CENTRED), SCORES, {"scale": "none"}, slips.NOT_CENTRED),
        (X.T @ X / 11, COVARIANCES, {}, slips.NOT_CENTRED),
        ((X**2).sum(axis=0) / 11, VARIANCES, {}, slips.NOT_CENTRED),
        (-compute_eigenvalues(Z), EIGENVALUES, {}, "a sign is flipped"),
        (
            compute_axes(Z)[:, 0] * [1, -1, 1],
            TableQuery("eigenvectors", column="PC1"),
            {},
            "a sign is flipped",
        ),
        ([1, 2, 3], EIGENVALUES, {}, "Check the view"),
        # The divisor cancels in a ratio, so it cannot explain this error.
        (compute_eigenvalues(Z)[0] / 3 * 11 / 12, RATIO, {}, "Check the view"),
    ],
)
def test_wrong_answer_names_its_slip(answer, query, options, expected):
    verdict = grade(answer, query, **options)
    assert not verdict.is_correct
    assert expected in verdict.message


@pytest.mark.parametrize("signs", [(1, 1), (-1, 1), (1, -1), (-1, -1)])
def test_either_direction_of_each_component_is_correct(signs):
    verdict = grade(Z[0] @ compute_axes(Z) * signs, SCORES)
    assert verdict.is_correct
    assert ("flipped sign" in verdict.message) == (signs != (1, 1))


@pytest.mark.parametrize("template", ["{0:.3f}", "{0:.1%}", "{1:.2f}", "{1:.1f} %", "({0:.3e})"])
@pytest.mark.parametrize("decimal_mark", ".,")
def test_fraction_is_accepted_in_each_notation(template, decimal_mark):
    ratio = compute_eigenvalues(Z)[0] / 3
    assert grade(template.format(ratio, 100 * ratio).replace(".", decimal_mark), RATIO).is_correct


def test_tolerance_is_absolute():
    query, value = TableQuery("eigenvalues", "PC1", "eigenvalue"), compute_eigenvalues(Z)[0]
    verdicts = [
        grade(str(value + error), query, 0.05).is_correct for error in (-0.049, 0.049, 0.051, 99 * value)
    ]
    assert verdicts == [True, True, False, False]


@pytest.mark.parametrize("text", ["", "nan", "inf inf inf", "1 2", "1+1 2 3", "١ ٢ ٣"])
def test_unreadable_answer_says_what_to_enter(text):
    assert grade(text, EIGENVALUES).message == "Enter 3 numbers, separated by spaces."


def test_name_is_compared_without_case():
    query, names = TableQuery("feature_summary", column="variance", reduce="argmax"), analyse(X).features
    assert [grade(name.upper(), query).is_correct for name in names] == [False, False, True]
