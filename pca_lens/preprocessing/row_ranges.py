"""Sets of rows as text, such as "1-50, 61". Row numbers count from 1, and row indices from 0."""

import re

import numpy as np

from pca_core.arrays import Array
from pca_lens.notes import Problem, quote_text


def parse_row_ranges(text: str, row_count: int) -> Array:
    """Return a mask (row_count,) of the rows in `text`. A range may be open-ended or exceed `row_count`."""
    mask = np.zeros(row_count, dtype=bool)
    normalised = re.sub(r"\s*([-–:]|\bto\b)\s*", "-", re.sub(r"(?i)\brows?\b", "", text))
    for token in re.findall(r"[^\s,;]+", normalised):
        match = re.fullmatch(r"([0-9]+)(?:-([0-9]*))?", token)
        if not match:
            raise Problem(f"{quote_text(token)} is not a row number or range. Write them like 1-50, 61.")
        first, last = int(match[1]), int(match[1] if match[2] is None else match[2] or row_count)
        if not 1 <= first <= min(last, row_count):
            raise Problem(f"{quote_text(token)} matches no row: the table has rows 1 to {row_count:,}.")
        mask[first - 1 : last] = True
    return mask


def format_row_ranges(row_indices: Array) -> str:
    numbers = np.unique(row_indices) + 1
    if not len(numbers):
        return ""
    breaks = np.flatnonzero(np.diff(numbers) > 1)
    firsts, lasts = numbers[np.append(0, breaks + 1)].tolist(), numbers[np.append(breaks, -1)].tolist()
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))
