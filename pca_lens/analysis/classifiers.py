"""The classifiers that predict a label from scores."""

import warnings
from typing import Any, Literal, Self

import numpy as np
lazy from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
lazy from sklearn.linear_model import LogisticRegression
lazy from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
lazy from sklearn.pipeline import make_pipeline
lazy from sklearn.preprocessing import StandardScaler
lazy from sklearn.tree import DecisionTreeClassifier

from pca_core.arrays import Array, FloatArray

type Method = Literal["lda", "centre", "logistic", "neighbours", "threshold"]

# With more rows than this, these methods gain little accuracy for their time, so they train on a sample.
MAX_TRAINING_ROW_COUNTS: dict[Method, int] = {"neighbours": 10_000, "logistic": 50_000}


class ThresholdClassifier:
    """Separates classes 0 and 1 at one value of the last column. A `threshold` of None is learnt."""

    def __init__(self, threshold: float | None) -> None:
        self.learns_threshold, self.threshold, self.upper_class = threshold is None, threshold or 0.0, 1

    def fit(self, scores: FloatArray, classes: Array) -> Self:
        if self.learns_threshold:
            stump = DecisionTreeClassifier(max_depth=1).fit(scores[:, -1:], classes)
            self.threshold = float(stump.tree_.threshold[0])
        self.upper_class = int(scores[classes == 1, -1].mean() > scores[classes == 0, -1].mean())
        return self

    def predict(self, scores: FloatArray) -> Array:
        return np.where(scores[:, -1] >= self.threshold, self.upper_class, 1 - self.upper_class)


def train_classifier(
    method: Method, values: FloatArray, classes: Array, neighbour_count: int, threshold: float | None
) -> Any:
    """Return a fitted classifier, with a `predict` method, for `values` (n, k) and `classes` (n,) from 0."""
    rows = sample_stratified(
        np.arange(len(classes)), classes, MAX_TRAINING_ROW_COUNTS.get(method, len(classes))
    )
    values, classes = values[rows], classes[rows]
    match method:
        case "threshold":
            classifier: Any = ThresholdClassifier(threshold)
        case "logistic":
            classifier = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
        case "neighbours":
            classifier = KNeighborsClassifier(min(neighbour_count, len(classes)))
        # LDA divides by the variance within classes. As that tends to 0 it becomes the nearest centroid.
        case "lda" if any(np.ptp(values[classes == code], axis=0).any() for code in np.unique(classes)):
            classifier = LinearDiscriminantAnalysis()
        case _:
            classifier = NearestCentroid()
    with warnings.catch_warnings(action="ignore"):  # about directions without variance, which are harmless
        return classifier.fit(values, classes)


def sample_stratified(rows: Array, classes: Array, max_count: int) -> Array:
    """Return about `max_count` of `rows` at most, with every one of their `classes` in proportion."""
    if len(rows) <= max_count:
        return rows
    rng = np.random.default_rng(0)
    strata = [rows[classes == code] for code in np.unique(classes)]
    return np.concatenate(
        [rng.choice(stratum, -(-len(stratum) * max_count // len(rows)), replace=False) for stratum in strata]
    )
