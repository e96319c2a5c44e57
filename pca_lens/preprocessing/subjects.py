"""Find the label that identifies subjects, whose repeated rows are not independent."""

import re
from collections.abc import Mapping

import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.notes import Note, Problem, SuggestedAction, quote_text
from pca_lens.preprocessing.roles import is_integral
from pca_lens.reading import Categories
from pca_lens.reading.vocabulary import CLASS_WORDS, split_words

TREAT_ROWS_AS_INDEPENDENT = SuggestedAction("Treat rows as independent", {"subject": ""})

_SUBJECT_WORDS = frozenset(
    {"subject", "subj", "participant", "patient", "respondent", "individual", "person", "volunteer"}
    | {"donor", "animal", "mouse", "specimen"}
)
_ID_WORDS = frozenset({"id", "identifier", "no", "nr", "number", "code", "name"})
_MIN_NAMED_COUNT, _MIN_UNNAMED_COUNT = 4, 8  # subjects, with and without the evidence of the column's name


def find_subject_label(
    labels: Mapping[str, Categories | FloatArray], requested: str | None
) -> tuple[str | None, list[Note]]:
    """Return the name of the subject label, if any, and a note on it.

    `requested` is the option `subject`: a label, "" for none, or None to detect one.
    """
    if requested and requested not in labels:
        raise Problem(
            f"The subject id {quote_text(requested)} is not a label.",
            SuggestedAction("Detect the subject id", {"subject": None}),
        )
    if requested is not None:
        name = requested or None
    else:
        name = max(
            (name for name in labels if _is_subject_id(name, labels)),
            key=lambda name: bool(_SUBJECT_WORDS.intersection(split_words(name))),
            default=None,
        )
    if name is None:
        return None, []
    text = (
        f"Rows with the same {quote_text(name)} count as one subject, and stay together in group tests, "
        "resampling and classification."
    )
    return name, [Note(text, TREAT_ROWS_AS_INDEPENDENT)]


def _is_subject_id(name: str, labels: Mapping[str, Categories | FloatArray]) -> bool:
    words, label = set(split_words(name)), labels[name]
    if words & CLASS_WORDS:
        return False
    is_named = "id" in words or bool(words & _SUBJECT_WORDS and words <= _SUBJECT_WORDS | _ID_WORDS)
    if not isinstance(label, Categories):
        if not is_named or not is_integral(label):
            return False
        label = Categories.from_numbers(label)
    count = int(np.count_nonzero(label.counts))
    if not _MIN_NAMED_COUNT <= count < label.counts.sum():
        return False
    if is_named:
        return True
    # Serial codes such as S01, S02, ... that each belong to one level of another label.
    stems = {re.sub(r"\d+", "#", level) for level in label.present_levels[:1000]}
    return (
        count >= _MIN_UNNAMED_COUNT
        and len(stems) == 1
        and stems.pop().strip("#-./: ") != ""
        and any(isinstance(other, Categories) and _is_nested(label, other) for other in labels.values())
    )


def _is_nested(inner: Categories, outer: Categories) -> bool:
    """Whether each level of `inner` lies within one of the fewer levels of `outer`."""
    if not 1 < np.count_nonzero(outer.counts) < np.count_nonzero(inner.counts):
        return False
    outer_codes = np.empty(len(inner.levels) + 1, dtype=outer.codes.dtype)
    outer_codes[inner.codes] = outer.codes
    return bool(((outer_codes[inner.codes] == outer.codes) | (inner.codes < 0)).all())
