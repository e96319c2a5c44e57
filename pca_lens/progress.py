"""Progress reports of long computations. A listener may raise an exception to cancel one."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from itertools import islice

listener: ContextVar[Callable[[str, float], None] | None] = ContextVar("listener", default=None)


def report_progress(task: str, fraction: float) -> None:
    if callback := listener.get():
        callback(task, fraction)


def track_progress[T](task: str, items: Iterable[T], count: int) -> Iterator[T]:
    """Yield the first `count` items, and report the completed fraction of `task` after each."""
    for completed_count, item in enumerate(islice(items, count), 1):
        yield item
        report_progress(task, completed_count / count)
