"""Answers to items on a common rating scale."""

import re
from collections import Counter

import numpy as np

from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_lens.preprocessing.preset import Evidence, Preset

_MIN_ITEM_COUNT, _MAX_ITEM_COUNT, _MIN_ROW_COUNT = 5, 500, 20
_LOWEST_RATING, _HIGHEST_RATING = -5, 10
_DEMOGRAPHIC_NAME = re.compile(
    r"(?i)(age|gender|sex|male|female|edu|educ|education|income|ethnicity|race|marital|religion|country"
    r"|region|nationality|language|occupation|employment|tenure|department|wave|cohort)"
    r"([\W_]*(level|group|band|status|category|cat|code|years))?"
)


class Questionnaire(Preset, frozen=True, tag="questionnaire"):
    title = "Questionnaire"
    summary = (
        "Treated the table as a questionnaire: only the items are analysed, standardised, so that the "
        "components describe their correlations."
    )
    scale = "standard"
    lead_outputs = ("table:rotated_loadings", "table:adequacy")

    def matches(self, evidence: Evidence) -> bool:
        if len(evidence.values) < _MIN_ROW_COUNT or len(evidence.columns) > _MAX_ITEM_COUNT:
            return False
        is_demographic = _get_demographic_mask(evidence)
        items = evidence.values[:, _get_rating_mask(evidence.values) & ~is_demographic]
        if items.shape[1] < max(_MIN_ITEM_COUNT, 0.7 * np.count_nonzero(~is_demographic)):
            return False
        scales = Counter(zip(np.fmin.reduce(items), np.fmax.reduce(items), strict=True))
        (low, high), count = scales.most_common(1)[0]
        is_common_scale = high - low >= 2 and count >= 0.4 * items.shape[1]
        return bool(is_common_scale and (items == 0).mean() < 0.5 and _are_correlated(items))

    def find_label_columns(self, evidence: Evidence) -> list[str]:
        is_demographic = _get_demographic_mask(evidence)
        is_item = _get_rating_mask(evidence.values) & ~is_demographic
        if is_item.mean() < 0.5:  # the items are on a continuous scale, so only names tell
            is_item = ~is_demographic
        return [evidence.columns[index] for index in np.flatnonzero(~is_item)] if is_item.sum() > 1 else []


def _get_demographic_mask(evidence: Evidence) -> Array:
    return np.array([bool(_DEMOGRAPHIC_NAME.fullmatch(name)) for name in evidence.columns], dtype=bool)


def _get_rating_mask(values: FloatArray) -> Array:
    """Mask the columns (p,) of small integers. A few other values, such as typing errors, are allowed."""
    is_other = (values % 1 > 0) | (values < _LOWEST_RATING) | (values > _HIGHEST_RATING)
    return np.asarray(is_other.sum(axis=0) <= 0.1 * (~np.isnan(values)).sum(axis=0))


def _are_correlated(items: FloatArray) -> bool:
    """Whether the sum of squared correlations is over 5 standard deviations above that of noise."""
    row_count, item_count = items.shape
    centred = np.nan_to_num(items - divide_or_zero(np.nansum(items, axis=0), (~np.isnan(items)).sum(axis=0)))
    unit = divide_or_zero(centred, np.linalg.norm(centred, axis=0))
    statistic = (row_count - 1) * (np.triu(unit.T @ unit, 1) ** 2).sum()
    pair_count = item_count * (item_count - 1) / 2
    return bool(statistic > pair_count + 5 * np.sqrt(2 * pair_count))
