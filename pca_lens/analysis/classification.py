"""Evaluate a classifier on the scores. The pipeline, the PCA and the classifier see training rows only."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any, Literal

import numpy as np
import pandas as pd
lazy from sklearn.model_selection import StratifiedKFold, train_test_split

from pca_core.arrays import Array, FloatArray
from pca_core.separation import find_best_pair
from pca_lens.analysis.classifiers import Method, sample_stratified, train_classifier
from pca_lens.analysis.new_rows import NewRows, project_new_rows
from pca_lens.analysis.study import Fit, Study, cache_per_study
from pca_lens.notes import Problem, SuggestedAction, format_count, quote_items, quote_text
from pca_lens.preprocessing.named_matrix import take_rows
from pca_lens.preprocessing.subjects import TREAT_ROWS_AS_INDEPENDENT
from pca_lens.progress import track_progress

type Testing = Literal["split", "repeated", "folds", "all"]

REPEAT_COUNT, FOLD_COUNT = 30, 5
MIN_CLASS_SIZE, MAX_CLASS_COUNT, MAX_COMPONENT_COUNT = 3, 100, 100
_MAX_CURVE_ROW_COUNT = 20_000


@dataclass(frozen=True)
class Task:
    label: str
    classes: tuple[str, ...]
    n_components: int = 2  # a threshold uses only the last of them
    method: Method = "lda"
    testing: Testing = "split"
    test_ratio: float = 0.2
    seed: int = 0
    neighbour_count: int = 5
    threshold: float | None = 0.0  # None to learn it


@dataclass(frozen=True, eq=False)
class Fold:
    """One split of the task's rows, with the fit to its training rows."""

    train: Array
    test: Array
    fit: Fit


@dataclass(frozen=True, eq=False)
class Evaluation:
    task: Task
    rows: Array  # (m,) the task's rows, as indices into the study
    true_classes: Array  # (m,) indices into `task.classes`
    accuracies: FloatArray  # one for each split
    confusion: Array  # (true, predicted), summed over the splits
    # The remaining fields describe the first split, which is the one that is drawn.
    fold: Fold
    scores: FloatArray  # (m, k)
    predictions: Array  # for the test rows
    classifier: Any
    subject_count: int | None  # among the tested rows of all splits; None if rows are independent

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def majority_rate(self) -> float:
        return float(self.confusion.sum(axis=1).max() / self.confusion.sum())

    @property
    def interval(self) -> tuple[float, float]:
        """The range over repeated splits, which share rows; otherwise Wilson's 95% interval."""
        if self.task.testing == "repeated":
            return float(self.accuracies.min()), float(self.accuracies.max())
        # A subject's rows tend to be right or wrong together, so they count as one trial.
        count, accuracy = self.subject_count or int(self.confusion.sum()), self.accuracy
        weight = NormalDist().inv_cdf(0.975) ** 2 / count
        half_width = np.sqrt(weight * accuracy * (1 - accuracy) + weight**2 / 4)
        lower, upper = (accuracy + weight / 2 + np.array([-half_width, half_width])) / (1 + weight)
        return max(0.0, float(lower)), min(1.0, float(upper))

    def predict(self, scores: FloatArray) -> Array:
        return self.classifier.predict(scores[:, : self.task.n_components])

    def project_new_rows(self, rows: NewRows) -> FloatArray:
        return project_new_rows(self.fold.fit, rows, self.scores.shape[1])


@dataclass(frozen=True, eq=False)
class BaselineScores:
    """The accuracy in each split of two components, and of the best pair of raw features."""

    components: FloatArray
    features: FloatArray
    pairs: list[tuple[str, str]]


def get_classifiable_labels(study: Study) -> list[str]:
    matrix = study.matrix
    return [
        name
        for name in sorted(matrix.grouping_labels, key=lambda name: name == matrix.subject)
        if len(matrix.get_categories(name).present_levels) <= MAX_CLASS_COUNT
    ]


@cache_per_study
def evaluate_classifier(study: Study, task: Task) -> Evaluation:
    rows, classes = select_rows(study, task)
    class_count, count = len(task.classes), task.n_components
    confusions, first_split, is_tested = [], None, np.zeros(len(rows), dtype=bool)
    for fold, values in _fit_folds(study, task, max(count, 2)):
        scores = fold.fit.model.transform(values)
        classifier = _train(task, scores[fold.train, :count], classes[fold.train])
        predictions = classifier.predict(scores[fold.test, :count])
        cells = np.bincount(classes[fold.test] * class_count + predictions, minlength=class_count**2)
        confusions.append(cells.reshape(class_count, class_count))
        is_tested[fold.test] = True
        first_split = first_split or (fold, scores, predictions, classifier)
    assert first_split is not None
    accuracies = np.array([confusion.trace() / confusion.sum() for confusion in confusions])
    subjects = get_subjects(study, task)
    subject_count = None if subjects is None else len(np.unique(subjects[is_tested]))
    return Evaluation(
        task, rows, classes, accuracies, np.sum(confusions, axis=0), *first_split, subject_count
    )


@cache_per_study
def compute_accuracy_curve(study: Study, task: Task) -> pd.Series:
    """Return the mean accuracy over the splits, indexed by a range of component counts.

    For a threshold, which uses one component, the index is that component's number.
    """
    _, classes = select_rows(study, task)
    max_count = get_max_component_count(study, task)
    spaced_counts = np.geomspace(1, max_count, 8).round().astype(int).tolist()
    counts = sorted({*range(1, min(max_count, 8) + 1), *spaced_counts})
    if task.method == "threshold":
        max_count = min(max_count, 12)
        counts = list(range(1, max_count + 1))
    accuracies = []
    for fold, values in _fit_folds(study, task, max_count):
        scores = fold.fit.model.transform(values)
        accuracies.append([_compute_accuracy(task, scores[:, :count], classes, fold) for count in counts])
    return pd.Series(np.mean(accuracies, axis=0), index=counts)


@cache_per_study
def compare_with_raw_features(study: Study, task: Task) -> BaselineScores:
    _, classes = select_rows(study, task)
    task = replace(task, method="lda") if task.method == "threshold" else task
    by_components, by_features, pairs = [], [], []
    for fold, values in _fit_folds(study, task, 2):
        model, names = fold.fit.model, fold.fit.pipeline.output_columns
        pair = list(find_best_pair(take_rows(values, fold.train), classes[fold.train]))
        scaled_pair = (values[:, pair] - model.mean[pair]) / model.scale[pair]
        by_components.append(_compute_accuracy(task, model.transform(values), classes, fold))
        by_features.append(_compute_accuracy(task, scaled_pair, classes, fold))
        pairs.append((names[pair[0]], names[pair[1]]))
    return BaselineScores(np.array(by_components), np.array(by_features), pairs)


def select_rows(study: Study, task: Task) -> tuple[Array, Array]:
    """Return the indices of the rows in `task.classes` and their classes, or raise a Problem."""
    categories = study.matrix.get_categories(task.label)
    class_indices = {level: index for index, level in enumerate(task.classes)}
    classes = np.array([*(class_indices.get(level, -1) for level in categories.levels), -1])[categories.codes]
    _check_class_sizes(task, np.bincount(classes[classes >= 0], minlength=len(task.classes)))
    return np.flatnonzero(classes >= 0), classes[classes >= 0]


@cache_per_study
def get_max_component_count(study: Study, task: Task) -> int:
    classes, subjects = select_rows(study, task)[1], get_subjects(study, task)
    if subjects is not None:
        training_count = min(len(train) for train, _ in split_subjects(task, classes, subjects))
    else:
        training_count = len(classes) - (0 if task.testing == "all" else _get_test_size(task, len(classes)))
    return max(1, min(study.model.rank, training_count - 1, MAX_COMPONENT_COUNT))


def get_subjects(study: Study, task: Task) -> Array | None:
    """Return the subject (m,) of each of the task's rows, or None if splits may separate any rows."""
    codes = study.matrix.subject_codes
    if codes is None or task.label == study.matrix.subject or task.testing == "all":
        return None
    return codes[select_rows(study, task)[0]]


def choose_testing(study: Study, label: str) -> Testing:
    """One split tests too few subjects for a stable accuracy, so repeated rows get repeated splits."""
    return "split" if study.matrix.subject in (None, label) else "repeated"


def split_subjects(task: Task, classes: Array, subjects: Array) -> list[tuple[Array, Array]]:
    """Like `split_rows`, but keep the rows of each of `subjects` (m,) on one side of every split."""
    _, first_rows, units = np.unique(subjects, return_index=True, return_inverse=True)
    # Subjects are stratified by class, unless a subject's rows can differ in class.
    is_constant = (classes == classes[first_rows][units]).all()
    strata = classes[first_rows] if is_constant else np.zeros_like(first_rows)
    min_count = FOLD_COUNT if task.testing == "folds" else MIN_CLASS_SIZE
    if (count := np.bincount(strata).min()) < min_count:
        raise Problem(
            f"This test needs {min_count} subjects a class, and one class has {count}. Rows of one subject "
            "cannot both train and test a classifier.",
            TREAT_ROWS_AS_INDEPENDENT,
        )
    unit_task = task if is_constant else replace(task, classes=task.classes[:1])
    masks = (np.isin(units, test) for _, test in split_rows(unit_task, strata))
    splits = [(np.flatnonzero(~is_tested), np.flatnonzero(is_tested)) for is_tested in masks]
    if not all(np.ptp(classes[train]) for train, _ in splits):
        raise Problem(
            "Without the test subjects, only one class is left to train on.", TREAT_ROWS_AS_INDEPENDENT
        )
    return splits


def split_rows(task: Task, classes: Array) -> list[tuple[Array, Array]]:
    """Return seeded, stratified (train, test) indices into `classes`."""
    rows = np.arange(len(classes))
    if task.testing == "all":
        return [(rows, rows)]
    if task.testing == "folds":
        return list(StratifiedKFold(FOLD_COUNT, shuffle=True, random_state=task.seed).split(rows, classes))
    repeat_count = 1 if task.testing == "split" else REPEAT_COUNT if len(rows) <= 100_000 else FOLD_COUNT
    size, seeds = _get_test_size(task, len(rows)), range(task.seed, task.seed + repeat_count)
    splits = (train_test_split(rows, test_size=size, stratify=classes, random_state=seed) for seed in seeds)
    return [(np.sort(train), np.sort(test)) for train, test in splits]


def _check_class_sizes(task: Task, sizes: Array) -> None:
    if len(sizes) < 2:
        action = SuggestedAction("Use all classes", {"decision_regions.classes": None})
        raise Problem(f"Classification needs at least two classes of {quote_text(task.label)}.", action)
    if task.method == "threshold" and len(sizes) > 2:
        action = SuggestedAction(
            f"Use {quote_items(task.classes[:2])}", {"decision_regions.classes": task.classes[:2]}
        )
        raise Problem(f"A threshold separates two classes, and {len(sizes)} are selected.", action)
    min_size = {"all": 2, "folds": FOLD_COUNT}.get(task.testing, MIN_CLASS_SIZE)
    if small := [name for name, size in zip(task.classes, sizes, strict=True) if size < min_size]:
        remaining = tuple(name for name in task.classes if name not in small)
        if len(remaining) > 1:
            action = SuggestedAction("Exclude them", {"decision_regions.classes": remaining})
        else:
            action = SuggestedAction("Score on all rows", {"decision_regions.testing": "all"})
        raise Problem(
            f"This test needs {format_count(min_size, 'row')} a class, and {quote_items(small)} has fewer.",
            action,
        )


def _get_test_size(task: Task, row_count: int) -> int:
    ratio, class_count = 1 / FOLD_COUNT if task.testing == "folds" else task.test_ratio, len(task.classes)
    return int(np.clip(np.ceil(ratio * row_count - 1e-9), class_count, row_count - 2 * class_count))


def _fit_folds(study: Study, task: Task, n_components: int) -> Iterator[tuple[Fold, FloatArray]]:
    """Yield each fold, with all the task's rows transformed by the fold's pipeline."""
    rows, classes = select_rows(study, task)
    raw = study.matrix.raw.take_rows(rows) if len(rows) < study.n_rows else study.matrix.raw
    subjects = get_subjects(study, task)
    splits = split_rows(task, classes) if subjects is None else split_subjects(task, classes, subjects)
    for train, test in track_progress("Training and testing", splits, len(splits)):
        fit = study.refit(rows[train], n_components)
        yield Fold(train, test, fit), fit.pipeline.transform(raw)


def _train(task: Task, values: FloatArray, classes: Array) -> Any:
    return train_classifier(task.method, values, classes, task.neighbour_count, task.threshold)


def _compute_accuracy(task: Task, values: FloatArray, classes: Array, fold: Fold) -> float:
    train, test = (
        sample_stratified(rows, classes[rows], _MAX_CURVE_ROW_COUNT) for rows in (fold.train, fold.test)
    )
    return float((_train(task, values[train], classes[train]).predict(values[test]) == classes[test]).mean())
