"""Principal component regression. In each fold the pipeline, PCA and regression see training rows only."""

from dataclasses import dataclass
from functools import cached_property

import msgspec
import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_core.regression import fit_nested_regressions
from pca_lens.analysis.new_rows import NewRows, project_new_rows
from pca_lens.analysis.study import Fit, Study, cache_per_study, fit_study
from pca_lens.notes import Problem, format_count, quote_text
from pca_lens.preprocessing import build_feature_matrix
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.subjects import TREAT_ROWS_AS_INDEPENDENT
from pca_lens.progress import track_progress
from pca_lens.reading import Categories

MAX_COMPONENT_COUNT, MAX_LEAVE_ONE_OUT_COUNT, FOLD_COUNT = 30, 100, 10
_MIN_ROW_COUNT, _MIN_SUBJECT_COUNT = 5, 3


@dataclass(frozen=True, eq=False)
class Regression:
    """The regressions on the first 0 to K components of one fit. Column k of a result uses k components."""

    fit: Fit
    coefficients: FloatArray  # (j, K + 1), for the j ≤ K components of `fit` with non-zero variance
    intercepts: FloatArray  # (K + 1,)

    def predict(self, raw: NamedMatrix) -> FloatArray:
        """Return the predictions (m, K + 1) for rows that have not been preprocessed."""
        return self.fit.project(raw, len(self.coefficients)) @ self.coefficients + self.intercepts

    def predict_new_rows(self, rows: NewRows, n_components: int) -> FloatArray:
        scores = project_new_rows(self.fit, rows, len(self.coefficients))
        return scores @ self.coefficients[:, n_components] + self.intercepts[n_components]


@dataclass(frozen=True, eq=False)
class CrossValidation:
    study: Study  # whose features are the predictors
    rows: Array  # (m,) the rows of `study` with a known response
    measured: FloatArray  # (m,)
    predictions: FloatArray  # (m, K + 1), each from the fold that held its row out
    regression: Regression  # on all m rows
    description: str  # of the folds

    @property
    def max_count(self) -> int:
        return self.predictions.shape[1] - 1

    @cached_property
    def rmse(self) -> FloatArray:
        """The cross-validated root mean squared error (K + 1,), in the response's units."""
        return self._compute_rmse(self.predictions)

    @cached_property
    def training_rmse(self) -> FloatArray:
        return self._compute_rmse(self.regression.predict(self.study.matrix.raw)[self.rows])

    @property
    def r2(self) -> FloatArray:
        """The fraction (K + 1,) of the response's variance that is predicted: 1 − PRESS / TSS."""
        return 1 - self.rmse**2 / self.measured.var()

    @cached_property
    def recommended_count(self) -> int:
        """The fewest components whose mean squared error is within one standard error of the minimum."""
        squared_errors = (self.predictions[:, self.rmse.argmin()] - self.measured) ** 2
        limit = self.rmse.min() ** 2 + squared_errors.std(ddof=1) / np.sqrt(len(self.rows))
        return int((self.rmse**2 <= limit).argmax())

    def _compute_rmse(self, predictions: FloatArray) -> FloatArray:
        return np.array([np.sqrt(np.mean((column - self.measured) ** 2)) for column in predictions.T])


def get_numeric_labels(study: Study) -> list[str]:
    """Return the labels that can be a response: the continuous ones, then numbers that serve as groups."""
    matrix = study.matrix
    continuous = [name for name, label in matrix.labels.items() if not isinstance(label, Categories)]
    coded = [
        name
        for name in matrix.grouping_labels
        if name in matrix.table.names and name not in matrix.table.text_columns
    ]
    return [*continuous, *coded]


@cache_per_study
def cross_validate(study: Study, response: str) -> CrossValidation:
    """Cross-validate the regressions of `response`, a numeric label or a feature, on the other features."""
    study = study if response in study.matrix.labels else _convert_to_label(study, response)
    values = _get_response_values(study, response)
    rows = np.flatnonzero(~np.isnan(values))
    if len(rows) < _MIN_ROW_COUNT or not np.ptp(values[rows]):
        raise Problem(
            f"Regression needs at least {_MIN_ROW_COUNT} rows with a value of {quote_text(response)}, and "
            f"values that differ. It is known in {format_count(len(rows), 'row')}."
        )
    folds, description = _assign_folds(study, rows)
    min_training_count = len(rows) - np.bincount(folds).max()
    max_count = int(np.clip(min_training_count - 2, 1, min(study.model.rank, MAX_COMPONENT_COUNT)))
    predictions, fold_count = np.empty((len(rows), max_count + 1)), folds.max() + 1
    for fold in track_progress("Cross-validating", range(fold_count), fold_count):
        regression = _fit_regression(study, rows[folds != fold], values, max_count)
        predictions[folds == fold] = regression.predict(study.matrix.raw.take_rows(rows[folds == fold]))
    regression = _fit_regression(study, rows, values, max_count)
    return CrossValidation(study, rows, values[rows], predictions, regression, description)


def _convert_to_label(study: Study, feature: str) -> Study:
    """Return the study in which `feature` is a label, so that it does not predict itself."""
    previous = study.options.preprocessing
    preprocessing = msgspec.structs.replace(
        previous,
        labels=(*previous.labels, feature),
        features=tuple(name for name in previous.features if name != feature),
    )
    options = msgspec.structs.replace(study.unflipped.options, preprocessing=preprocessing)
    return fit_study(study.source, build_feature_matrix(study.matrix.table, preprocessing), options)


def _get_response_values(study: Study, response: str) -> FloatArray:
    label = study.matrix.labels[response]
    if not isinstance(label, Categories):
        return label
    numbers = study.matrix.table.get_numbers([response])[study.matrix.row_indices, 0]
    return np.where(label.codes < 0, np.nan, numbers)


def _assign_folds(study: Study, rows: Array) -> tuple[Array, str]:
    """Return the fold (m,) of each of `rows`, from 0, and a description. A subject's rows share a fold."""
    subjects = study.matrix.subject_codes
    units = np.arange(len(rows)) if subjects is None else np.unique(subjects[rows], return_inverse=True)[1]
    if (unit_count := units.max() + 1) < _MIN_SUBJECT_COUNT:
        raise Problem(
            f"Cross-validation needs at least {_MIN_SUBJECT_COUNT} subjects, and there are {unit_count}.",
            TREAT_ROWS_AS_INDEPENDENT,
        )
    grouping = "" if subjects is None else f" by {quote_text(study.matrix.subject)}"
    if len(rows) <= MAX_LEAVE_ONE_OUT_COUNT or unit_count <= FOLD_COUNT:
        return units, f"leave-one-out cross-validation{grouping}"
    folds = np.random.default_rng(0).permutation(unit_count) % FOLD_COUNT
    return folds[units], f"{FOLD_COUNT}-fold cross-validation{grouping}"


def _fit_regression(study: Study, rows: Array, values: FloatArray, max_count: int) -> Regression:
    """Fit `rows`. Beyond the rank of their fit, further components leave the regression unchanged."""
    fit = study.refit(rows, max_count)
    count = min(fit.model.rank, max_count)
    scores = fit.project(study.matrix.raw.take_rows(rows), count)
    coefficients, intercepts = fit_nested_regressions(scores, values[rows])
    columns = np.arange(max_count + 1).clip(max=count)
    return Regression(fit, coefficients[:, columns], intercepts[columns])
