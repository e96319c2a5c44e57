import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import r2_score

from pca_lens import analyse, get_figure, get_table, predict_response
from pca_lens.analysis.regression import cross_validate
from pca_lens.export import spreadsheets
from pca_lens.export.report import build_report
from pca_lens.notes import Problem
from pca_lens.project import Project
from tests.multivariate_reference import REFERENCE, WINE_FEATURES

EXPECTED, TRAINING = REFERENCE["regression"], WINE_FEATURES.head(60)
STUDY = analyse(TRAINING, labels=["alcohol"])


@pytest.mark.parametrize("study", [STUDY, analyse(TRAINING)], ids=["label", "feature"])
def test_errors_and_predictions_match_pls(study):
    table = get_table(study, "regression", response="alcohol", n_components=6)
    assert list(table.index) == [1, 2, 3, 4, 5, 6]
    assert_allclose(table.rmse_cv, EXPECTED["rmse_cv"][1:])
    assert_allclose(table.rmse_training, EXPECTED["rmse_training"][1:])
    new_rows = WINE_FEATURES.iloc[60:65].drop(columns="alcohol")
    assert_allclose(
        predict_response(study, new_rows, response="alcohol", n_components=3), EXPECTED["predictions"]
    )


def test_figures_show_the_cross_validated_values():
    points = get_figure(STUDY, "predicted_vs_measured", n_components=3).data[1]
    assert_allclose(points.x, TRAINING.alcohol)
    assert_allclose(points.y[:5], EXPECTED["cross_validated"])
    assert_allclose(get_figure(STUDY, "error_by_k").data[0].y[:7], EXPECTED["rmse_cv"])


def test_all_components_give_ordinary_least_squares():
    design = np.column_stack([np.ones(60), TRAINING.drop(columns="alcohol")])
    table = get_table(STUDY, "regression_coefficients", n_components=12)
    assert_allclose(table.coefficient, np.linalg.lstsq(design, TRAINING.alcohol)[0])


def test_rows_without_a_response_are_predicted_and_not_fitted():
    frame = WINE_FEATURES.head(65)
    study = analyse(frame.assign(alcohol=frame.alcohol[:60]), labels=["alcohol"])
    table = get_table(study, "predictions", n_components=3)
    assert_allclose(table.predicted[60:], EXPECTED["predictions"])
    assert_allclose(table.cross_validated[:5], EXPECTED["cross_validated"])
    assert table[["measured", "cross_validated"]][60:].isna().all(axis=None)


def test_each_fold_repeats_the_preprocessing():
    frame, options = TRAINING.head(15), {"labels": ["alcohol"], "steps": ["msc", "top:count=4"]}
    expected = predict_response(analyse(frame[1:], **options), frame[:1], n_components=2)
    table = get_table(analyse(frame, **options), "predictions", n_components=2)
    assert table.cross_validated.iloc[0] == pytest.approx(expected.iloc[0])


@pytest.mark.parametrize(("weight", "expected_count"), [(0, 0), (1, 2)])
def test_recommended_count_is_the_number_of_predictive_components(weight, expected_count):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(300, 8)) * [9, 5, 2, 1, 1, 1, 1, 1]
    frame = pd.DataFrame(values, columns=list("abcdefgh")).assign(
        y=weight * values[:, 1] + rng.normal(size=300)
    )
    validation = cross_validate(analyse(frame, labels=["y"], scale="none"), "y")
    assert (validation.recommended_count, validation.description) == (
        expected_count,
        "10-fold cross-validation",
    )


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (analyse(TRAINING), "needs a response"),
        (analyse(TRAINING.head(4), labels=["alcohol"]), "at least 5 rows"),
    ],
)
def test_unusable_response_raises_a_problem(study, message):
    with pytest.raises(Problem, match=message):
        get_table(study, "regression")


def test_report_and_workbook_include_the_regression():
    report = build_report(STUDY)
    assert "<h2>Regression error</h2>" in report
    assert "leave-one-out cross-validation" in report
    workbook = spreadsheets.build_workbook(STUDY, spreadsheets.get_export_specs(STUDY, Project()))
    sheet = pd.read_excel(io.BytesIO(workbook), "Regression error", engine="calamine")
    assert_allclose(sheet.rmse_cv[:6], EXPECTED["rmse_cv"][1:])


def test_replicates_of_a_subject_share_a_fold():
    """The response is noise, so only a subject's own replicates could predict it."""
    rng = np.random.default_rng(0)
    subjects = pd.DataFrame(rng.normal(size=(15, 41)).repeat(3, axis=0)).add_prefix("x")
    frame = subjects + 0.01 * rng.normal(size=subjects.shape)
    frame["donor"] = np.repeat([f"donor {number}" for number in range(15)], 3)
    grouped, leaking = (
        get_table(analyse(frame, labels=["x0", "donor"], subject=subject), "regression").r2_cv.max()
        for subject in ("donor", "")
    )
    assert grouped < 0.5 < 0.95 < leaking


def test_r2_is_the_coefficient_of_determination_of_the_held_out_predictions():
    validation = cross_validate(STUDY, "alcohol")
    assert_allclose(
        validation.r2, [r2_score(TRAINING.alcohol, column) for column in validation.predictions.T]
    )


def test_recommended_count_follows_the_one_standard_error_rule():
    # The mean squared errors are 16, 3.61, 2.25 and 2, and the last has a standard error of 2 / √19.
    errors = np.column_stack([np.full((20, 3), [4, 1.9, 1.5]), np.resize([0, 2], 20)])
    validation = replace(
        cross_validate(STUDY, "alcohol"), rows=np.arange(20), measured=np.zeros(20), predictions=errors
    )
    assert validation.recommended_count == 2
