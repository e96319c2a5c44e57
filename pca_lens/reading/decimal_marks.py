"""Decide whether the decimal mark is a point or a comma."""

from dataclasses import dataclass

import pyarrow as pa

from pca_lens.notes import Note, SuggestedAction, quote_text
from pca_lens.reading.cells import match_pattern, parse_cells
from pca_lens.reading.options import Decimal

_PREFIX, _SUFFIX = r"^[^\w.,]{0,3}", r"([^\w.,]{0,3}| [^\d\s.,]{1,8})$"
_AMBIGUOUS = rf"{_PREFIX}[1-9]\d{{0,2}}[.,]\d{{3}}{_SUFFIX}"


@dataclass(frozen=True)
class DecimalEvidence:
    mark: Decimal | None  # what most unambiguous cells use
    ambiguous_cell: str | None  # the first that can be read with either mark, such as "1,234"


def weigh_decimal_marks(cells: pa.Array | pa.ChunkedArray) -> DecimalEvidence:
    """Count the strings in `cells` that are numbers with one decimal mark only."""
    is_ambiguous = match_pattern(cells, _AMBIGUOUS)

    def count_proofs(mark: str, grouping: str) -> int:
        fraction = rf"(\d*|\d{{1,3}}([{grouping} \xa0\x{{202f}}'’]\d{{3}})+)[{mark}]\d+([eE][-+]?\d+)?"
        millions = rf"[1-9]\d{{0,2}}([{grouping}]\d{{3}}){{2}}"
        return int((match_pattern(cells, f"{_PREFIX}({fraction}|{millions}){_SUFFIX}") & ~is_ambiguous).sum())

    point_count, comma_count = count_proofs(".", ","), count_proofs(",", ".")
    mark: Decimal | None = "comma" if comma_count > point_count else "point" if point_count else None
    return DecimalEvidence(mark, cells[int(is_ambiguous.argmax())].as_py() if is_ambiguous.any() else None)


def ask_decimal_mark(ambiguous_cell: str, assumed: Decimal) -> Note:
    """Return the question for a file whose cells prove neither mark."""
    other = "point" if assumed == "comma" else "comma"
    value = parse_cells(pa.array([ambiguous_cell.split(" ")[0]]), assumed).values[0]
    text = (
        f"Is the decimal mark a {other}? "
        f"{quote_text(ambiguous_cell)} is ambiguous, and was read as {value:g}."
    )
    return Note(text, SuggestedAction(f"Use a decimal {other}", {"decimal": other}), is_question=True)
