"""Convert answers in words, factors and labelled values to their ordered scale."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa

from pca_core.arrays import FloatArray
from pca_lens.notes import Note, SuggestedAction, format_count, quote_items
from pca_lens.reading import vocabulary
from pca_lens.reading.raw_table import RawColumn
from pca_lens.reading.table import Categories, format_number

MAX_LEVEL_COUNT = 30  # of a column of answers, with spelling variants and non-answers

_SCALES = vocabulary.BIPOLAR_SCALES | vocabulary.UNIPOLAR_SCALES
_NUMBERED_ANSWER = re.compile(r"(\d{1,2})(?:\s*[-=.:)]?\s+\D+|[-=:]\D+)?|\D+ \((\d{1,2})\)")
_MIN_BATTERY_SIZE = 3  # items that share their levels
_MAX_TYPO_FRACTION = 0.03  # of the known answers in a column

type AnswerCodes = Mapping[str, Mapping[str, float]]  # column name -> answer -> value


@dataclass(frozen=True)
class DeclaredLevels:
    """The levels of a factor, in the file's order."""

    levels: tuple[str, ...]
    is_ordered: bool


def is_answer(text: str) -> bool:
    """Return whether `text` is a position on a known scale."""
    return len(text) < 50 and bool(_get_any_answer_pattern().fullmatch(_normalise_answer(text)))


def find_answer_codes(
    columns: Mapping[str, Categories], declared: Mapping[str, DeclaredLevels], fitted: AnswerCodes
) -> AnswerCodes:
    """Return the value of each answer in the `columns` that are on an ordered scale.

    `declared` holds the levels of the factors among them. `fitted` codes, from the file that a model was
    fitted on, take precedence, so that new rows get the same values even if they lack some answers.
    """
    answers = {
        name: _drop_non_answers(declared[name].levels if name in declared else _drop_typos(column))
        for name, column in columns.items()
        if len(column.levels) <= MAX_LEVEL_COUNT
    }
    codes = _code_worded_scales(answers)
    if len(codes) == 1 and not codes.keys() & declared.keys():
        codes = {}  # one text column among measurements describes the rows
    numbered = {name: each for name, levels in answers.items() if (each := _parse_numbered_answers(levels))}
    if len(numbered) >= _MIN_BATTERY_SIZE:
        codes |= numbered
    battery_sizes = Counter(tuple(answers[name]) for name in declared if name in answers)
    for name in (answers.keys() & declared.keys()) - codes.keys():
        if declared[name].is_ordered and _is_battery(answers[name], battery_sizes[tuple(answers[name])]):
            codes[name] = {_normalise_answer(level): rank for rank, level in enumerate(answers[name], 1)}
    return {name: each for name in columns if (each := fitted.get(name) or codes.get(name))}


def encode_answers(column: Categories, codes: Mapping[str, float]) -> FloatArray:
    """Return the value of each row's answer, shape (n_rows,); NaN if it has no code."""
    level_values = [codes.get(_normalise_answer(level), np.nan) for level in column.levels]
    return np.array([*level_values, np.nan])[column.codes]


def describe_answer_codes(codes: AnswerCodes) -> list[Note]:
    """Return one note for each distinct coding."""
    names_by_coding = defaultdict(list)
    for name, coding in codes.items():
        names_by_coding[tuple(sorted(coding.items(), key=lambda item: item[1]))].append(name)
    return [
        Note(
            f"Read the answers in {format_count(len(names), 'column')} ({quote_items(names, 3)}) as a scale: "
            f"{', '.join(f'{value:g} = {answer}' for answer, value in coding)}. Any other answer is missing.",
            SuggestedAction("Keep answers as text", {"answer_scales": False}),
        )
        for coding, names in names_by_coding.items()
    ]


def apply_value_labels(
    columns: Mapping[str, FloatArray], labels: Mapping[str, Mapping[float, str]]
) -> dict[str, RawColumn]:
    """Return the `columns` that have value `labels`, as categories or, if they are a scale, as numbers.

    A column with unlabelled values is a measurement, or a scale with labelled ends. Among numbers, a value
    that is labelled as a non-answer becomes NaN.
    """
    answers = {name: _drop_non_answers(text for _, text in sorted(labels[name].items())) for name in columns}
    battery_sizes = Counter(map(tuple, answers.values()))
    converted: dict[str, RawColumn] = {}
    for name, values in columns.items():
        present = Categories.from_numbers(values)
        texts = {format_number(value): text for value, text in labels[name].items()}
        unlabelled_count = sum(level not in texts for level in present.levels)
        is_scale = _code_worded_scales({name: answers[name]}) or _is_battery(
            answers[name], battery_sizes[tuple(answers[name])]
        )
        if is_scale or (unlabelled_count and (len(answers[name]) <= 3 or unlabelled_count > len(texts))):
            non_answers = [value for value, text in labels[name].items() if text not in answers[name]]
            converted[name] = np.where(np.isin(values, non_answers), np.nan, values)
        else:
            levels = pa.array([texts.get(level, level) for level in present.levels], pa.string())
            converted[name] = pa.DictionaryArray.from_arrays(present.codes, levels, mask=present.codes < 0)
    return converted


def _is_battery(levels: Collection[str], item_count: int) -> bool:
    """Return whether `item_count` columns that share ordered `levels` are items, in any language."""
    return item_count >= _MIN_BATTERY_SIZE and 4 <= len(levels) <= 11


def _normalise_answer(text: str) -> str:
    return " ".join(text.casefold().replace("_", " ").split()).rstrip(".")


def _drop_non_answers(levels: Iterable[str]) -> list[str]:
    return [level for level in levels if not vocabulary.MISSING_TOKEN.match(level) or level.lower() == "none"]


def _drop_typos(column: Categories) -> list[str]:
    """Return the levels of `column` that are known answers if nearly all its cells are, and else all."""
    is_known = np.array([is_answer(level) for level in column.levels], dtype=bool)
    is_other = ~is_known & np.isin(column.levels, _drop_non_answers(column.levels))
    has_typos = column.counts[is_other].sum() <= _MAX_TYPO_FRACTION * column.counts[is_known].sum()
    return list(column.levels[~is_other] if has_typos else column.levels)


@cache
def _get_any_answer_pattern() -> re.Pattern[str]:
    positions = "|".join(pattern for scale in _SCALES.values() for pattern in scale)
    return re.compile(rf"(\d\W+)?({positions})( \(\d\))?")


def _find_position(answer: str, scale: Sequence[str]) -> int | None:
    return next((index for index, pattern in enumerate(scale) if re.fullmatch(pattern, answer)), None)


def _code_worded_scales(answers: Mapping[str, list[str]]) -> dict[str, Mapping[str, float]]:
    """Rank the positions that the columns on each known scale use between them, from 1."""
    remaining = {
        name: {_normalise_answer(level) for level in levels}
        for name, levels in answers.items()
        if levels and all(map(is_answer, levels))
    }
    codes: dict[str, Mapping[str, float]] = {}
    for scale_name, scale in _SCALES.items():
        positions = {text: _find_position(text, scale) for text in set[str]().union(*remaining.values())}
        names = [
            name for name, texts in remaining.items() if all(positions[text] is not None for text in texts)
        ]
        used = {text: positions[text] or 0 for name in names for text in sorted(remaining[name])}
        ranked = set(used.values())
        if scale_name in vocabulary.BIPOLAR_SCALES:  # an unused answer still has its mirror image's rank
            ranked |= {len(scale) - 1 - position for position in ranked}
        if len(ranked) >= 3:
            coding = {text: sorted(ranked).index(position) + 1.0 for text, position in used.items()}
            for name in names:
                codes[name] = coding
                del remaining[name]
    return codes


def _parse_numbered_answers(levels: list[str]) -> Mapping[str, float] | None:
    """Return the codes of answers that state them, as "1 - Never", "2" and "Agree (4)" do."""
    matches = [_NUMBERED_ANSWER.fullmatch(level) for level in levels]
    codes = {_normalise_answer(match[0]): float(match[1] or match[2]) for match in matches if match}
    values = set(codes.values())
    is_scale = (
        len(values) == len(levels) >= 3 and max(values) - min(values) <= len(values) and max(values) <= 11
    )
    return codes if is_scale else None
