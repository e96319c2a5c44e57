"""Classify text cells as numbers, missing values or words, vectorised over Arrow arrays."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Array, FloatArray
from pca_lens.reading import vocabulary
from pca_lens.reading.options import Decimal

NUMBER_WITH_UNIT = r"^([-−]?(?:[\d.,]*\d\s|\d+[.,]\d+))([^\d\s.,;|]{1,8}\d?)$"

_SYMBOLS = "$€£¥₹%"
_SYMBOL = f"[{_SYMBOLS}]"
_SPACED_THOUSANDS = r"\d{1,3}(?:[ '’]\d{3})+"
_FLOAT_LITERAL = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_NOT_WORDS = (vocabulary.MISSING_TOKEN, vocabulary.BELOW_UNSTATED_LIMIT, vocabulary.CENSORED_NUMBER)


@dataclass(frozen=True)
class ParsedCells:
    values: FloatArray  # NaN where a cell is not a number
    words: Array  # true where a cell is not a number, a missing value or a censored value


def parse_cells(cells: pa.Array, decimal: Decimal) -> ParsedCells:
    """Parse formatted numbers in the strings `cells`. `decimal` resolves ambiguous ones, such as 1,234."""
    cells = cells.fill_null("")
    values = _parse_plain_numbers(cells, decimal)
    indices = np.flatnonzero(np.isnan(values))
    # The remaining cells repeat often, so each distinct text is parsed once.
    remaining = pc.utf8_trim_whitespace(cells.take(indices)).dictionary_encode()
    texts, codes = remaining.dictionary, remaining.indices.to_numpy()
    values[indices] = _parse_formatted_numbers(texts, decimal)[codes]
    is_known = np.logical_or.reduce([match_pattern(texts, each.pattern) for each in _NOT_WORDS])
    words = np.zeros(len(cells), dtype=bool)
    words[indices] = np.isnan(values[indices]) & ~is_known[codes]
    return ParsedCells(values, words)


def _parse_plain_numbers(cells: pa.Array, decimal: Decimal) -> FloatArray:
    """Parse the float literals in `cells`, with any symbol before or after. Other cells give NaN."""
    if symbols := "".join(character for character in _SYMBOLS + " " if _may_contain(cells, character)):
        cells = (pc.ascii_trim if symbols.isascii() else pc.utf8_trim)(cells, symbols)
    is_number = pc.ascii_is_decimal(
        pc.binary_slice(cells.cast(pa.large_binary()), -1).view(pa.large_string())
    )
    if decimal == "comma":
        is_number = pc.and_not(is_number, pc.match_substring(cells, "."))
        cells = pc.replace_substring(cells, ",", ".")
    try:
        return _cast_to_floats(cells, is_number)
    except pa.ArrowInvalid:  # a cell ends in a digit and is no literal; a pattern is slower, but exact
        return _cast_to_floats(cells, pc.and_(is_number, pc.match_substring_regex(cells, _FLOAT_LITERAL)))


def _parse_formatted_numbers(cells: pa.Array, decimal: Decimal) -> FloatArray:
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        # NFKC would turn 10² into 102, so digits that are not decimal digits are replaced first.
        cells = pc.utf8_normalize(pc.replace_substring_regex(cells, r"\p{No}", "^"), "NFKC")
        cells = pc.replace_substring_regex(cells, "[−–]", "-")
    # Accounting notation for negatives: (5) and 5-.
    if match_pattern(cells, r".[-)] ?\D?$").any():
        amount = rf"{_SYMBOL}? ?[\d.,]+ ?{_SYMBOL}?"
        cells = pc.replace_substring_regex(
            cells, rf"^{_SYMBOL}? ?(?:\( ?({amount})\)|([\d.,]+)-) ?{_SYMBOL}?$", r"-\1\2"
        )
    values = np.full(len(cells), np.nan)
    for mark, grouping in (".,", ",.") if decimal == "point" else (",.", ".,"):
        # Indian grouping has pairs of digits before the last three.
        groups = rf"[1-9]\d{{0,2}}([{grouping}]\d{{3}})+|[1-9]\d?([{grouping}]\d\d)+[{grouping}]\d{{3}}"
        grouped = rf"({groups}|{_SPACED_THOUSANDS})([{mark}]\d*)?"
        ungrouped = rf"(\d+([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?"
        prefix = rf"[-+]?( ?{_SYMBOL} ?)?|{_SYMBOL} ?[-+]"
        indices = np.flatnonzero(np.isnan(values))
        indices = indices[
            match_pattern(cells.take(indices), rf"^({prefix})({grouped}|{ungrouped})( ?{_SYMBOL})?$")
        ]
        digits = cells.take(indices)
        for old, new in (dict.fromkeys(f"{_SYMBOLS}{grouping} '’", "") | {mark: "."}).items():
            if old != new and _may_contain(digits, old):
                digits = pc.replace_substring(digits, old, new)
        values[indices] = digits.cast(pa.float64()).to_numpy()
    return values


def _cast_to_floats(cells: pa.Array, is_number: pa.Array) -> FloatArray:
    values = np.full(len(cells), np.nan)
    values[is_number.to_numpy(zero_copy_only=False)] = cells.filter(is_number).cast(pa.float64()).to_numpy()
    return values


def _may_contain(cells: pa.Array, character: str) -> bool:
    """Search the buffer of `cells` for the first byte of `character`, which is faster than cell by cell."""
    return len(cells) > 0 and character.encode()[0] in np.frombuffer(cells.buffers()[2] or b"", np.uint8)


def find_character(cells: pa.Array, character: str) -> Array:
    """Return a boolean mask of the `cells` that contain `character`."""
    if not _may_contain(cells, character):
        return np.zeros(len(cells), dtype=bool)
    return pc.match_substring(cells, character).fill_null(False).to_numpy(zero_copy_only=False)


def match_pattern(cells: pa.Array, pattern: str) -> Array:
    """Return a boolean mask of the `cells` that contain the RE2 `pattern`."""
    if not len(cells):  # compiling the pattern is the main cost for a small table
        return np.zeros(0, dtype=bool)
    return pc.match_substring_regex(cells, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def normalise_unicode(cells: pa.Array, form: str) -> pa.Array:
    """Apply the Unicode normalisation `form` to `cells`, unless all are ASCII."""
    if pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        return cells
    return pc.utf8_normalize(cells, form)


def detect_unit(cells: list[str]) -> str | None:
    """Return the unit that follows the number in most `cells`, as in "12.5 kg", or None."""
    filled = [cell.strip() for cell in cells if cell and cell not in vocabulary.STANDARD_MISSING_TOKENS]
    units = Counter(match[2] for cell in filled if (match := re.match(NUMBER_WITH_UNIT, cell)))
    # A few levels, such as "10 mg" and "20 mg", are categories.
    is_measured = len(set(filled)) > min(10, len(filled) / 2)
    return next(iter(units)) if is_measured and len(units) == 1 and units.total() > len(filled) / 2 else None


def is_identifier(cells: list[str]) -> bool:
    """Return whether `cells` are digit strings that a float would alter: zero-padded, or mostly too long."""
    filled = [cell for cell in cells if cell and cell not in vocabulary.STANDARD_MISSING_TOKENS]
    if not all(cell.isdecimal() for cell in filled):
        return False
    is_padded = any(cell[0] == "0" and len(cell) > 1 for cell in filled)
    return is_padded or sum(len(cell) > 15 for cell in filled) > len(filled) / 2
