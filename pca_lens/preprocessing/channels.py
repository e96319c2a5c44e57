"""The positions of a spectrum's channels, such as wavelengths, as their column names give them."""

import re
from collections.abc import Sequence

import numpy as np

from pca_core.arrays import FloatArray

_NUMBER = re.compile(r"(?:^-)?\d+(?:[.,]\d+)?(?:[eE][-+]?\d\d?)?")  # a longer exponent could overflow


def parse_positions(names: Sequence[str]) -> FloatArray:
    """Return the first number (p,) in each of `names`, such as 900 for "NIR.900 nm", or NaN."""
    matches = map(_NUMBER.search, names)
    return np.array([float(match[0].replace(",", ".")) if match else np.nan for match in matches])


def find_channel_range(names: Sequence[str]) -> slice:
    """Return the longest run of `names` that share a prefix and whose positions are strictly monotonic."""
    prefixes = np.array([_NUMBER.split(name, maxsplit=1)[0] for name in names], dtype=object)
    differences = np.where(prefixes[1:] == prefixes[:-1], np.diff(parse_positions(names)), np.nan)
    longest = slice(0, 0)
    for continues in (differences > 0, differences < 0):
        breaks = np.concatenate([[0], np.flatnonzero(~continues) + 1, [len(names)]])
        index = int(np.diff(breaks).argmax())
        if breaks[index + 1] - breaks[index] > longest.stop - longest.start:
            longest = slice(int(breaks[index]), int(breaks[index + 1]))
    return longest
