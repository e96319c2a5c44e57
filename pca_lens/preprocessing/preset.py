"""The protocol of a preset: a kind of data, the evidence for it, and how its field preprocesses it."""

from dataclasses import dataclass
from typing import ClassVar

from pca_core import Scale
from pca_core.arrays import FloatArray
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.options import MissingMethod
from pca_lens.preprocessing.step import Step
from pca_lens.reading import Table
from pca_lens.specs import Spec


@dataclass(frozen=True, eq=False)
class Evidence:
    """What detection sees of a table. Its size does not grow with the row count."""

    table: Table
    columns: tuple[str, ...]  # (p,) the candidate features
    values: FloatArray  # (m, p) evenly spaced rows, NaN where missing


class Preset(Spec, frozen=True):
    title: ClassVar[str]
    summary: ClassVar[str]  # one sentence on what the preset does and why
    steps: ClassVar[tuple[Step, ...]] = ()
    scale: ClassVar[Scale] = "none"
    missing_method: ClassVar[MissingMethod | None] = None  # None lets the missing values decide
    lead_outputs: ClassVar[tuple[str, ...]] = ()  # such as "figure:scores:arrows=8" or "table:adequacy"

    def matches(self, evidence: Evidence) -> bool:
        """Return whether the evidence is clear enough to apply the preset without asking."""
        return False

    def build_question(self, evidence: Evidence) -> str | None:
        """Return the question that suggests the preset, if the table resembles its kind of data."""
        return None

    def find_label_columns(self, evidence: Evidence) -> list[str]:
        """Return the candidate features that only describe the rows in this kind of data."""
        return []

    def get_steps(self, raw: NamedMatrix) -> tuple[Step, ...]:
        """Return the steps for the features `raw`."""
        return self.steps
