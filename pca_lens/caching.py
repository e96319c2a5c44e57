"""A bounded cache of results, shared between threads."""

import threading
from collections.abc import Callable, Hashable
from typing import Any

import cachetools


class ResultCache:
    """Keeps the `max_size` most recently used results. Concurrent requests for a key compute it once."""

    def __init__(self, max_size: int) -> None:
        self._results = cachetools.LRUCache[Hashable, Any](max_size)
        memoize = cachetools.cached(self._results, key=lambda key, _: key, condition=threading.Condition())
        self._get = memoize(lambda _, compute: compute())

    def get[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        return self._get(key, compute)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results
