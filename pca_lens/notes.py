"""Messages to the user about their data. All are plain text, escaped by the layer that displays them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice


@dataclass(frozen=True)
class SuggestedAction:
    """A button. `changes` maps option or view parameter names to new values; None restores a default."""

    label: str
    changes: Mapping[str, object]


@dataclass(frozen=True)
class Note:
    """A record of what was done to the data, or a question that only its owner can answer."""

    text: str
    action: SuggestedAction | None = None
    is_question: bool = False


class Problem(Exception):
    """Invalid input or options. The message gives the cause, its location and the remedy."""

    def __init__(self, message: str, action: SuggestedAction | None = None) -> None:
        super().__init__(message)
        self.action = action


@contextmanager
def explain_memory_errors() -> Iterator[None]:
    """Raise a Problem in place of a MemoryError."""
    try:
        yield
    except MemoryError:
        raise Problem(
            "There is not enough memory for this. Close other programs, or use fewer rows or features."
        ) from None


def format_count(count: int, noun: str, plural: str = "") -> str:
    """Return "1 row" or "1,200 rows". `plural` replaces the regular plural of `noun`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def format_percent(fraction: float, min_decimals: int = 0) -> str:
    """Return "42%", with further decimals if a fraction below 1 would read as 100%."""
    texts = (f"{fraction:.{decimals}%}" for decimals in range(min_decimals, 4))
    is_whole = fraction > 1 - 1e-12
    return next((text for text in texts if is_whole or not text.startswith("100")), "over 99.999%")


def truncate_text(text: str, max_length: int = 60) -> str:
    """Collapse whitespace, and cut `text` to `max_length` characters with an ellipsis."""
    text = " ".join(text.split())
    return text if len(text) <= max_length else text[: max_length - 1] + "…"


def quote_text(value: object) -> str:
    return f"“{truncate_text(str(value))}”"


def join_items(items: Iterable[str], total: int | None = None, max_count: int = 6) -> str:
    """Return "a, b and c", or "a, b and 40 more" if `total` exceeds the `max_count` items shown."""
    if total is None:
        items = list(items)
        total = len(items)
    shown = list(islice(items, max_count))
    if total > len(shown):
        shown.append(f"{total - len(shown):,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quote_items(names: Collection[object], max_count: int = 6) -> str:
    return join_items(map(quote_text, names), len(names), max_count)
