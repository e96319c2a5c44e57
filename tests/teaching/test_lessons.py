"""The answers to four university exercises, which were worked out with plain NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_lens import get_table
from pca_lens.teaching import walkthrough
from pca_lens.teaching.course import get_lessons
from pca_lens.ui.lesson_steps import check_lesson, explain_step
from tests.samples import analyse_bundled, analyse_content

ANSWERS = {
    ("iris", 0): ["0.124249, 0.143690, 0.030159, 0.011106"],
    ("iris", 1): ["17.6100"],
    ("iris", 2): ["0.236456, 0.036919, 0.026796, 0.009033", "76.47%"],
    ("iris", 4): ["349 rows", "521 of 569", "0.9156", "-2.2060, 3.7148"],
    ("svd", 0): ["5.8433, 3.0540, 3.7587, 1.1987"],
    ("svd", 1): ["25.0899, 6.0079, 3.4205, 1.8785", "680.8244"],
    ("svd", 2): ["97.763%", "99.482%"],
    ("svd", 3): ["versicolor"],
    ("by-hand", 0): ["0.686778, 0.606667, 0.606667, 0.597778"],
    ("by-hand", 1): ["1.250574, 0.033981", "0.732515, 0.680751", "-0.402004, 1.785970, 0.294276"],
    ("digits", 1): ["15.977678, 8.542448, 4.914296, 1.984259, 0.768094", "zero from 61"],
    ("digits", 2): ["99.2%"],
}


@pytest.mark.parametrize(("lesson", "step"), ANSWERS)
def test_lesson_answers(lesson, step):
    answer = explain_step(get_lessons()[lesson].steps[step])
    assert [part for part in ANSWERS[lesson, step] if part not in answer] == []


def test_mean_scores_under_the_r_convention():
    table = get_table(analyse_bundled("breast-cancer"), "class_summary", method="threshold", testing="all")
    assert_allclose(table["mean_PC1"], [-2.2040, 3.7115], atol=5e-5)


def test_iris_versions_differ_in_two_rows():
    ours, uci = analyse_bundled("iris"), analyse_bundled("iris-uci")
    assert np.flatnonzero((ours.matrix.values != uci.matrix.values).any(axis=1)).tolist() == [34, 37]
    assert_allclose(ours.model.singular_values, [25.1000, 6.0131, 3.4137, 1.8845], atol=5e-5)


def test_walkthrough_covariance_of_four_rows():
    variables = walkthrough.run_walkthrough(
        analyse_content("2, 0, -1.4\n2.2, 0.2, -1.5\n2.4, 0.1, -1\n1.9, 0, -1.2", scale="none")
    )
    expected = [0.049167, 0.014167, 0.019167, 0.009167, -0.005833, 0.049167]
    assert_allclose(variables["C"][0][np.triu_indices(3)], expected, atol=5e-7)


@pytest.mark.parametrize("scale", ["none", "standard", "pareto"])
@pytest.mark.parametrize(("name", "convention"), [("iris", "r"), ("wine", "sklearn"), ("digits", "r")])
def test_walkthrough_code_reproduces_the_model(name, convention, scale):
    study = analyse_bundled(name, scale=scale, convention=convention)
    variables = {"X": study.matrix.values}
    exec("\n".join(stage.code for stage in walkthrough.get_stages(study)), variables)
    assert_allclose(variables["eigenvalues"], study.model.explained_variance, rtol=1e-7, atol=1e-9)
    assert_allclose(variables["vectors"].T[:4], study.model.components[:4], atol=1e-8)
    assert_allclose(variables["components"], study.model.components[:4], atol=1e-8)
    assert max(variables[f"{route}_difference"] for route in ("cov", "route", "score")) < 1e-8
    assert abs(variables["cosine"]) == pytest.approx(1)


@pytest.mark.parametrize("name", get_lessons())
def test_built_in_lesson_is_valid(name):
    check_lesson(get_lessons()[name])


def test_product_moments_of_setosa():
    table = get_table(analyse_bundled("iris", rows="1-50"), "product_moments")
    assert_allclose(table.iloc[0, 1:3], [17.61, 7.484490], atol=5e-7)
