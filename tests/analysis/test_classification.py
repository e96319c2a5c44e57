from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pca_lens.analysis import classification
from pca_lens.analysis.classification import Task
from pca_lens.notes import Problem
from tests.samples import analyse_bundled, analyse_content, make_measurements

SITES = Task("site", ("east", "north", "south"))


@pytest.mark.parametrize(
    ("method", "steps"),
    [
        ("lda", [LinearDiscriminantAnalysis()]),
        ("centre", [NearestCentroid()]),
        ("logistic", [StandardScaler(), LogisticRegression()]),
        ("neighbours", [KNeighborsClassifier()]),
    ],
)
def test_cross_validation_agrees_with_a_scikit_learn_pipeline(method, steps):
    study = analyse_bundled("breast-cancer")
    task = Task("diagnosis", ("benign", "malignant"), 3, method, "folds")
    pipeline, folds = (
        make_pipeline(StandardScaler(), PCA(3), *steps),
        StratifiedKFold(shuffle=True, random_state=0),
    )
    expected = cross_val_score(
        pipeline, study.matrix.values, study.matrix.get_categories("diagnosis").codes, cv=folds
    )
    np.testing.assert_allclose(classification.evaluate_classifier(study, task).accuracies, expected)
    assert classification.compute_accuracy_curve(study, task)[3] == pytest.approx(expected.mean())


@pytest.mark.parametrize("missing", ["mean", "pca"])
def test_test_rows_do_not_leak_into_the_fit(missing):
    frame = make_measurements(90, 12)
    frame.iloc[::7, 2] = frame.iloc[::5, 6] = np.nan
    options = {"missing": missing, "top": 6, "normalise": "total"}
    before = classification.evaluate_classifier(analyse_content(frame, **options), SITES)
    perturbed = frame.copy()
    perturbed.iloc[before.fold.test, :12] *= np.random.default_rng(0).uniform(1, 500, (18, 12))
    after = classification.evaluate_classifier(analyse_content(perturbed, **options), SITES)

    train = before.fold.train
    np.testing.assert_array_equal(after.fold.fit.model.components, before.fold.fit.model.components)
    np.testing.assert_allclose(after.scores[train], before.scores[train], atol=1e-3)
    np.testing.assert_allclose(after.classifier.coef_, before.classifier.coef_, atol=1e-3)
    assert not np.allclose(after.scores[before.fold.test], before.scores[before.fold.test], atol=1)


def test_best_pair_of_noise_features_has_chance_accuracy():
    frame = (
        pd.DataFrame(np.random.default_rng(0).normal(size=(60, 300)))
        .add_prefix("f")
        .assign(kind=["a", "b"] * 30)
    )
    baseline = classification.compare_with_raw_features(
        analyse_content(frame), Task("kind", ("a", "b"), testing="repeated")
    )
    assert baseline.features.mean() < 0.65


def test_split_is_stratified_with_a_wilson_interval():
    evaluation = classification.evaluate_classifier(
        analyse_bundled("iris"), Task("species", ("setosa", "versicolor", "virginica"))
    )
    assert evaluation.confusion.sum(axis=1).tolist() == [10, 10, 10]
    for end in evaluation.interval:
        assert abs(evaluation.accuracy - end) == pytest.approx(
            1.959964 * np.sqrt(end * (1 - end) / 30), abs=1e-6
        )


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (replace(SITES, classes=("east",)), "two classes"),
        (replace(SITES, method="threshold"), "separates two classes"),
        (replace(SITES, classes=("east", "north", "west")), "“west” has fewer"),
    ],
)
def test_invalid_task_gives_a_reason_and_an_action(task, message):
    frame = make_measurements()
    frame.loc[1, "site"] = "west"
    with pytest.raises(Problem, match=message) as error:
        classification.evaluate_classifier(analyse_content(frame), task)
    assert error.value.action
