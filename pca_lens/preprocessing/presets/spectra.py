"""Spectra: one channel in each column, in the order of their wavelengths."""

import re
from collections.abc import Sequence

import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.preprocessing.channels import find_channel_range, parse_positions
from pca_lens.preprocessing.preset import Evidence, Preset

_MIN_CHANNEL_COUNT = 30
_SPECTRAL_UNIT = re.compile(r"(?i)(?<![a-z])(nm|cm|ppm|[nm]?ir|wl)(?![a-z])|wave")
_TIME_NAME = re.compile(
    r"(?i)(?<![a-z])(years?|yr|quarter|months?|weeks?|wk|days?|hours?|time|age|t|d)(?![a-z])"
    r"|^\D*(19|20)\d\d\D?[01]\d(\D?[0-3]\d)?$"
)


class Spectra(Preset, frozen=True, tag="spectra"):
    title = "Spectra"
    summary = (
        "Treated the rows as spectra and only centred them, because standardising would give the noise "
        "between the bands as much weight as the bands."
    )
    lead_outputs = ("figure:spectra", "figure:scores")

    def matches(self, evidence: Evidence) -> bool:
        if len(evidence.columns) < _MIN_CHANNEL_COUNT:
            return False
        channels = find_channel_range(evidence.columns)
        names, values = evidence.columns[channels], evidence.values[:, channels]
        if len(names) < max(_MIN_CHANNEL_COUNT, len(evidence.columns) / 2):
            return False
        positions, values = parse_positions(names), values[~np.isnan(values).any(axis=1)]
        has_unit = bool(_SPECTRAL_UNIT.search(names[0]))
        if len(values) < 2 or (not has_unit and _are_times(names, positions)):
            return False
        if has_unit or not (positions[0] <= 10 and (np.diff(positions) == 1).all()):
            return _compute_roughness(values) < 0.25
        # Any table may number its columns, so the rows must also share a shape and deviate smoothly from it.
        mean = values.mean(axis=0)
        has_shape = mean.var() > 0.2 * (values - mean - values.mean(axis=1, keepdims=True)).var()
        return bool(
            has_shape and _compute_roughness(values) < 0.1 and _compute_roughness(values - mean) < 0.7
        )

    def find_label_columns(self, evidence: Evidence) -> list[str]:
        """Return the responses: the columns whose names are not like the channels' names."""
        channels = evidence.columns[find_channel_range(evidence.columns)]
        if len(channels) <= len(evidence.columns) / 2:
            return []
        # A second detector's range, or a repeated position, interrupts the run without ending the spectrum.
        stems = {_get_stem(name) for name in channels}
        return [name for name in evidence.columns if _get_stem(name) not in stems]


def _get_stem(name: str) -> str:
    return re.sub(r"[-+]?\d[\d\W_]*", "#", name)


def _are_times(names: Sequence[str], positions: FloatArray) -> bool:
    are_years = positions.min() >= 1700 and positions.max() <= 2100 and not (positions % 1).any()
    return bool(are_years or all(map(_TIME_NAME.search, names)))


def _compute_roughness(values: FloatArray) -> float:
    """Return half the von Neumann ratio along the rows of `values` (m, p): 1 for noise, 0 if smooth."""
    variance = values.var(axis=1).mean()
    return float((np.diff(values) ** 2).mean() / (2 * variance)) if variance > 0 else 1.0
