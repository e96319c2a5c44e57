"""Compare a student's typed answer with the computed one, and name the slip that explains a wrong one."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_lens.analysis import Study
from pca_lens.notes import Problem, format_count
from pca_lens.teaching.answers import TableQuery, compute_values
from pca_lens.teaching.slips import StudyProvider, iterate_slips

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.ASCII)
_FRACTION_NAME = re.compile(r"_ratio|_rate|accuracy")  # of the cells that pages show as percentages
_MAX_FLIPPED_COMPONENT = 4  # up to this one, every combination of signs is recognised


@dataclass(frozen=True)
class Verdict:
    is_correct: bool
    message: str


def grade_answer(
    text: str, query: TableQuery, tolerance: float | None, study: Study, get_study: StudyProvider
) -> Verdict:
    """Grade `text` against the values of `query` in `study`.

    `tolerance` is the largest absolute error of each number, or None for three significant digits.
    `get_study` fits the data of `study` with other options.
    """
    expected = compute_values(study, query)
    if expected.dtype.kind == "U":
        readings = [np.array([_normalise_text(text)])]
    else:
        is_fraction = _FRACTION_NAME.search(f"{query.table.partition(':')[0]} {query.row} {query.column}")
        readings = [numbers for numbers in parse_numbers(text) if len(numbers) == len(expected)]
        readings += [numbers / 100 for numbers in readings if is_fraction or "%" in text]
        if not readings:
            return Verdict(False, f"Enter {describe_expected(expected)}.")

    def matches(values: Array, ignores_signs: bool = False) -> bool:
        return any(_is_close(reading, values, tolerance, ignores_signs) for reading in readings)

    if matches(expected):
        return Verdict(True, "Correct.")
    if matches(expected, ignores_signs=True):
        if any(matches(compute_values(other, query)) for other in _iterate_flips(study, get_study)):
            return Verdict(True, "Correct, with a flipped sign: a component's direction is arbitrary.")
        return Verdict(False, "Not yet. The magnitude is right, but a sign is flipped.")
    for slip in iterate_slips(study, query.spec, get_study):
        with suppress(Problem):  # the table does not exist with this slip
            if matches(query.reduce_cells(query.select_cells(slip.build_table())), ignores_signs=True):
                return Verdict(False, f"Not yet. {slip.message}")
    if tolerance is None and expected.dtype.kind == "f":
        return Verdict(False, "Not yet. Check the view, and give at least three significant digits.")
    return Verdict(False, "Not yet. Check the view, and try again.")


def describe_expected(expected: Array) -> str:
    if expected.dtype.kind == "U":
        return format_count(len(expected), "name") if len(expected) > 1 else "a name"
    return f"{len(expected)} numbers, separated by spaces" if len(expected) > 1 else "a number"


def parse_numbers(text: str) -> list[FloatArray]:
    """Return the valid readings of `text`, in which a comma is a separator, a decimal or a thousands mark."""
    text = re.sub(r"[%°;()\[\]]|,\s", " ", text.lower().replace("−", "-"))
    spellings = (text.replace(",", " "), text.replace(",", "."), re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))
    token_lists = [spelling.split() for spelling in dict.fromkeys(spellings)]
    return [np.array(tokens, dtype=float) for tokens in token_lists if all(map(_NUMBER.fullmatch, tokens))]


def _normalise_text(text: str) -> str:
    """Drop letter case, punctuation and a unit in parentheses."""
    return re.sub(r"(?<=\S)\s*\([^)]*\)|[\W_]", "", text.casefold()) or text.strip()


def _is_close(reading: Array, expected: Array, tolerance: float | None, ignores_signs: bool) -> bool:
    if expected.dtype.kind == "U":
        return bool(reading[0] == _normalise_text(" ".join(expected)))
    if reading.shape != expected.shape:
        return False
    errors = abs(abs(reading) - abs(expected)) if ignores_signs else abs(reading - expected)
    limits: float | FloatArray = tolerance or 0
    if tolerance is None and expected.dtype.kind == "f":
        # Half a unit of the third digit. A value that is rounding error beside the others counts as zero.
        magnitudes = np.maximum(abs(expected), 1e-9 * abs(expected).max() or 1e-9)
        limits = 0.5 * 10 ** (np.floor(np.log10(magnitudes)) - 2)
    return bool(np.all(errors <= limits * (1 + 1e-9)))


def _iterate_flips(study: Study, get_study: StudyProvider) -> Iterator[Study]:
    """Yield `study` with each subset of the leading components flipped, and with all."""
    numbers = range(1, study.model.n_components + 1)
    leading = numbers[:_MAX_FLIPPED_COMPONENT]
    subsets = [subset for size in leading for subset in combinations(leading, size)]
    for subset in (tuple(numbers), *subsets):
        yield get_study(study.options.update({"flip": sorted({*study.options.fitting.flip} ^ {*subset})}))
