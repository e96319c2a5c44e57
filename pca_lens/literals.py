"""Values as Python and R literals. User text enters a generated script only through these functions."""

import math
import re
import textwrap
from collections.abc import Iterable
from itertools import groupby
from typing import Any


def format_python_literal(value: Any) -> str:
    """Format a string, a number, None or a list of them."""
    if _is_integer_list(value):
        runs = (str(a) if a == b else f"*range({a}, {b + 1})" for a, b in _find_runs(value))
        return _wrap_items(runs, "[", "]")
    if isinstance(value, list):
        return _wrap_items(map(format_python_literal, value), "[", "]")
    return f'float("{value}")' if isinstance(value, float) and not math.isfinite(value) else repr(value)


def format_r_literal(value: Any) -> str:
    """Format a string, a number or a list of them."""
    if _is_integer_list(value):
        return _wrap_items((str(a) if a == b else f"{a}:{b}" for a, b in _find_runs(value)), "c(", ")")
    if isinstance(value, list):
        return _wrap_items(map(format_r_literal, value), "c(", ")")
    if not isinstance(value, str):
        return repr(value).replace("inf", "Inf").replace("nan", "NaN")
    # Escapes keep the script ASCII, so that it runs under any locale.
    return '"' + re.sub(r"[^ !#-\[\]-~]", lambda match: f"\\U{{{ord(match[0]) or 32:x}}}", value) + '"'


def _is_integer_list(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(type(item) is int for item in value)


def _find_runs(numbers: list[int]) -> list[tuple[int, int]]:
    """Return the first and last member of each run of consecutive `numbers`."""
    runs = (list(run) for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return [(run[0][1], run[-1][1]) for run in runs]


def _wrap_items(items: Iterable[str], opening: str, closing: str) -> str:
    # A line may only break between items, so their own spaces are masked while wrapping.
    body = ", ".join(item.replace(" ", "\0") for item in items)
    if len(body) > 70:
        lines = textwrap.fill(body, 92, break_long_words=False, break_on_hyphens=False)
        body = f"\n{textwrap.indent(lines, '    ')}\n"
    return opening + body.replace("\0", " ") + closing
