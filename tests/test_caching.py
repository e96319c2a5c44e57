import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pca_lens.caching import ResultCache


def test_least_recently_used_result_is_evicted():
    cache = ResultCache(2)
    assert [cache.get(key, lambda value=value: value) for value, key in enumerate("abac")] == [0, 1, 0, 3]
    assert [key in cache for key in "abc"] == [True, False, True]


def test_error_is_not_cached():
    cache = ResultCache(2)
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)
    assert cache.get("key", lambda: 1) == 1


def test_concurrent_requests_compute_once_and_do_not_block_other_keys():
    cache, started, released = ResultCache(4), threading.Event(), threading.Event()

    def compute():
        started.set()
        assert released.wait(30)
        return object()

    with ThreadPoolExecutor(4) as pool:
        futures = [pool.submit(cache.get, "slow", compute) for _ in range(4)]
        assert started.wait(30)
        cache.get("other", released.set)
    assert len({future.result() for future in futures}) == 1
