"""The protocol of a preprocessing step."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from pca_core.arrays import Array
from pca_lens.notes import Problem, SuggestedAction, quote_text
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.specs import Spec

type State = Mapping[str, Any]  # numbers, strings and arrays that were estimated from the training rows


class InvalidRowsError(Problem):
    """A step is undefined for the rows where `row_mask` (n,) is true."""

    def __init__(self, message: str, row_mask: Array, action: SuggestedAction | None = None) -> None:
        super().__init__(message, action)
        self.row_mask = row_mask


def check_non_negative(matrix: NamedMatrix, step_title: str) -> None:
    """Raise an InvalidRowsError if `matrix` has a negative value."""
    if (is_negative := matrix.values < 0).any():
        column = quote_text(matrix.columns[is_negative.any(axis=0).argmax()])
        message = f"{step_title} needs values of 0 or more, and {column} holds a negative one."
        raise InvalidRowsError(message, is_negative.any(axis=1))


class Step(Spec, frozen=True):
    """One transformation of the features. Its fields are its parameters."""

    title: ClassVar[str]
    accepts_missing: ClassVar[bool] = True  # if not, imputation precedes the step
    imputes: ClassVar[bool] = False
    creates_missing: ClassVar[bool] = False
    scales_columns: ClassVar[bool] = False  # standardising afterwards would undo the step
    yields_common_unit: ClassVar[bool] = False  # so by default the result is only centred
    mixes_columns: ClassVar[bool] = False  # an output column depends on other input columns
    preserves_units: ClassVar[bool] = False

    def estimate(self, matrix: NamedMatrix) -> State:
        """Return what the step learns from the training rows `matrix`."""
        return {}

    def apply(self, matrix: NamedMatrix, state: State) -> NamedMatrix:
        """Transform each row of `matrix` independently of the other rows."""
        raise NotImplementedError

    def describe(self, state: State) -> str | None:
        """Return a sentence for the notes and the methods text, or None if the step had no effect."""
        raise NotImplementedError

    def build_python_lines(self, state: State) -> list[str]:
        """Return Python that fits and applies the step to the DataFrame `X`, with `np` and `pd` imported.

        In both languages, `labels` maps the name of each used label to its value in each row of `X`.
        """
        raise NotImplementedError

    def build_r_lines(self, state: State) -> list[str]:
        """Return R that fits and applies the step to the matrix `X`, or raise a Problem if R cannot."""
        raise NotImplementedError

    def get_used_labels(self) -> tuple[str, ...]:
        """Return the labels that the step reads from `NamedMatrix.labels`."""
        return ()

    def fit(self, matrix: NamedMatrix) -> FittedStep:
        return FittedStep(self, self.estimate(matrix))

    def fit_transform(self, matrix: NamedMatrix) -> tuple[FittedStep, NamedMatrix]:
        fitted_step = self.fit(matrix)
        return fitted_step, fitted_step.transform(matrix)


@dataclass(frozen=True, eq=False)
class FittedStep:
    step: Step
    state: State

    def transform(self, matrix: NamedMatrix) -> NamedMatrix:
        return self.step.apply(matrix, self.state)

    def describe(self) -> str | None:
        return self.step.describe(self.state)
