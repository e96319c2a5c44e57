"""Detect and mask the numbers that encode a missing value."""

import re

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_lens.notes import Problem, quote_text

# Runs of nines, negative round hundreds, and the ends of integer types. -100 is a real percentage.
_DISTANT_CODE = re.compile(r"-9+(\.9+)?|99+(\.9+)?|-[2-9]00+|-1000+|-888+|-777+|-32768|-32767|32767")
# What surveys and genotype files write outside a short scale.
_SCALE_CODES = (*range(-9, 0), 7, 8, 9, 66, 77, 88, 97, 98, 99, -66, -77, -88, -97, -98, -99, 997, 998, 999)
_SCALE_VALUES = np.arange(-5, 12)
_LOG_INTENSITY_RANGE = (4, 45)  # covers log10 and log2 of mass spectrometry intensities
_SAMPLE_SIZE = 1000  # rows, and columns


def find_missing_codes(values: FloatArray, stated: tuple[float, ...] | None) -> dict[float, list[int]]:
    """Map each code to the indices of the columns of `values`, shape (n, p), in which it means missing.

    `stated` codes apply wherever they occur. If it is None, the codes are detected.
    """
    if stated is not None:
        found = {code: np.flatnonzero((values == code).any(axis=0)).tolist() for code in stated}
        return {code: columns for code, columns in found.items() if columns}
    minima, maxima = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    codes: dict[float, list[int]] = {}
    for detect in (_find_distant_codes, _find_scale_codes, _find_log_intensity_zeros):
        for code, columns in detect(values, minima, maxima).items():
            codes[float(code)] = sorted({*codes.get(code, []), *columns})
    return codes


def mask_missing_codes(values: FloatArray, codes: dict[float, list[int]]) -> FloatArray:
    """Return `values`, shape (n, p), with NaN for `codes`; a copy unless `codes` is empty."""
    if codes:
        values = values.copy(order="K")
    for code, columns in codes.items():
        for column in columns:
            values[values[:, column] == code, column] = np.nan
    return values


def parse_missing_codes(text: str) -> tuple[float, ...]:
    """Parse codes separated by spaces, semicolons or ", ". A comma between digits is a decimal mark.

    So "-99,9" is one code, and "-99, 9", "-99,-9" and "7,8,9" are several.
    """
    items: list[str] = []
    for item in re.split(r"[;\s]+|,(?!\d)", text.replace("−", "-")):
        items += item.split(",") if item.count(",") > 1 or "." in item else [item.replace(",", ".")]
    try:
        return tuple(float(item) for item in items if item)
    except ValueError as error:
        raise Problem(
            f"The missing codes {quote_text(text)} are not numbers, such as -999 or -99,9."
        ) from error


def _find_distant_codes(values: FloatArray, minima: Array, maxima: Array) -> dict[float, list[int]]:
    """Find codes such as -999 that occur at least twice far outside the range of their columns."""
    codes: dict[float, list[int]] = {}
    for extremes in (minima, maxima):
        for code in np.unique(extremes[(np.abs(extremes) >= 9) & (extremes == extremes.round(2))]).tolist():
            if not _DISTANT_CODE.fullmatch(f"{code:.10g}"):
                continue
            columns = np.flatnonzero(extremes == code).tolist()
            # Among thousands of counts, some column ends at 99 by chance, and others end near it.
            nearby_count = np.count_nonzero(np.abs(extremes - code) <= abs(code) / 3) - len(columns)
            if code > 0 and nearby_count > 2 * len(columns):
                continue
            if sum(_count_distant(values[:, column], code, 2) for column in columns[:50]) >= 2:
                # A code such as 99 can still be a real value in another column.
                is_rare = abs(code) > 100 or code < 0
                columns = [each for each in columns if is_rare or _count_distant(values[:, each], code, 0.5)]
                codes[code] = codes.get(code, []) + columns
    return codes


def _count_distant(column: FloatArray, code: float, min_distance: float) -> int:
    """Count `code` in `column` if it is over `min_distance` ranges away from the other values."""
    others = column[(column != code) & ~np.isnan(column)]
    if len(others) < 3 or others.min() == others.max():
        return 0
    low, high = others.min(), others.max()
    is_distant = max(low - code, code - high) > min_distance * (high - low)
    is_only_negative = code <= -99 and low >= 0 and np.count_nonzero(others) > len(others) / 2
    return int(np.count_nonzero(column == code)) if is_distant or is_only_negative else 0


def _find_scale_codes(values: FloatArray, minima: Array, maxima: Array) -> dict[float, list[int]]:
    """Find codes such as 9 or -1 outside a short scale that most integer columns share."""
    candidates = np.flatnonzero(np.isin(minima, _SCALE_CODES) | np.isin(maxima, _SCALE_CODES))
    scale = _find_shared_scale(_sample_values(values)) if len(candidates) else None
    if scale is None:
        return {}
    low, high = scale
    possible = [code for code in _SCALE_CODES if code > high + 1 or (low >= 0 and code < low - 1)]
    if scale in ((-1, 2), (0, 2)) and values.shape[1] >= 50:  # genotypes, with -1 for no call
        low, possible = 0, [-1, *possible]
    codes: dict[float, list[int]] = {}
    for index in candidates.tolist():
        column = values[:, index]
        outside = column[(column < low) | (column > high)]
        if len(outside) < len(column) / 2 and set(found := np.unique(outside).tolist()) <= set(possible):
            for code in found:
                codes.setdefault(code, []).append(index)
    return codes


def _find_shared_scale(sample: FloatArray) -> tuple[int, int] | None:
    """Return the ends of the run of integers that most small-integer columns of `sample` keep to."""
    sample = sample[:, ~(sample % 1 > 0).any(axis=0)]
    is_small = (np.isin(sample, [*_SCALE_VALUES, *_SCALE_CODES]) | np.isnan(sample)).all(axis=0)
    if is_small.sum() < max(3, len(is_small) / 2):
        return None
    small = sample[:, is_small]
    matches = [small == value for value in _SCALE_VALUES]
    counts = np.array([each.sum() for each in matches])
    is_used = np.array([each.any(axis=0).mean() >= 0.25 for each in matches])
    first = last = int(counts.argmax())
    while first > 0 and is_used[first - 1]:
        first -= 1
    while last + 1 < len(counts) and is_used[last + 1]:
        last += 1
    low, high = int(_SCALE_VALUES[first]), int(_SCALE_VALUES[last])
    is_outside, is_code = (sample < low) | (sample > high), np.isin(sample, _SCALE_CODES)
    excess_fractions = (is_outside & ~is_code).mean(axis=0)
    is_item = excess_fractions == 0
    # Counts thin out past their common values, whereas a scale ends at a value in regular use.
    tail_count = np.count_nonzero((excess_fractions > 0) & (excess_fractions < 0.25))
    ends_abruptly = tail_count <= np.count_nonzero(is_item & is_outside.any(axis=0)) / 2
    is_scale = last > first and ends_abruptly and counts[last] >= 0.02 * counts[first : last + 1].sum()
    return (low, high) if is_scale and is_item.sum() >= max(3, 0.6 * is_small.sum()) else None


def _find_log_intensity_zeros(values: FloatArray, minima: Array, maxima: Array) -> dict[float, list[int]]:
    """Find 0 in a table whose other values are log intensities, far above 0 in nearly every column."""
    low, high = _LOG_INTENSITY_RANGE
    columns = np.flatnonzero((minima == 0) & (maxima > low) & (maxima < high))
    if len(columns) < 3:
        return {}
    sample = _sample_values(values)
    sample = sample[:, (sample > 0).any(axis=0)]
    nonzero = np.where(sample == 0, np.nan, sample)
    smallest, largest = np.fmin.reduce(nonzero, axis=0), np.fmax.reduce(nonzero, axis=0)
    is_intensity = (
        (smallest > np.maximum(low, largest / 3)) & (largest < high) & (nonzero % 1 > 0).any(axis=0)
    )
    if not is_intensity.size or is_intensity.mean() < 0.8:
        return {}
    return {0: [index for index in columns.tolist() if values[values[:, index] > 0, index].min() > low]}


def _sample_values(values: FloatArray) -> FloatArray:
    return values[:: len(values) // _SAMPLE_SIZE + 1, :: values.shape[1] // _SAMPLE_SIZE + 1]
