"""Fits of all components, against scikit-learn."""

import tracemalloc
from functools import partial
from statistics import geometric_mean

from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pca_core
from benchmarks.harness import Result, format_times, make_matrix, measure_medians, measure_seconds

SHAPES = [
    (150, 4),
    (569, 30),
    (1797, 64),
    (2500, 80),
    (100_000, 50),
    (10**6, 20),
    (20_000, 784),
    (200, 20_000),
    (2000, 2000),
]


def measure_fit_times(X):
    functions = [
        lambda: pca_core.fit(X, scale="standard"),
        lambda: make_pipeline(StandardScaler(), PCA()).fit(X),
        lambda: pca_core.fit(X),
        lambda: PCA().fit(X),
        *([lambda: X.T @ X] if len(X) >= 20_000 else []),
    ]
    return measure_medians(
        *(partial(measure_seconds, function) for function in functions),
        rounds=200 if X.size < 10**6 else 3 if min(X.shape) > 1000 else 9,
    )


def measure_extra_memory(X):
    tracemalloc.start()
    pca_core.fit(X, scale="standard")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return 100 * peak / X.nbytes


def run_benchmark():
    standardised, centred = [], []
    for n, p in SHAPES:
        X, shape = make_matrix(n, p), f"{n:,} × {p:,}"
        ours_scaled, peer_scaled, ours, peer, *bare = measure_fit_times(X)
        standardised.append(peer_scaled / ours_scaled)
        centred.append(peer / ours)
        yield Result(
            f"{shape}, standardised",
            format_times(ours_scaled, peer_scaled),
            standardised[-1],
            "× faster",
            at_least=1,
        )
        yield Result(f"{shape}, centred", format_times(ours, peer), centred[-1], "× faster", at_least=1)
        if bare:
            yield Result(
                f"{shape}, centred, over a bare XᵀX", format_times(ours, bare[0]), ours / bare[0], at_most=1.5
            )
            yield Result(f"{shape}, extra memory", "", measure_extra_memory(X), "%", at_most=10)
    yield Result("**Standardised, geometric mean**", "", geometric_mean(standardised), "× faster", at_least=4)
    yield Result("**Centred, geometric mean**", "", geometric_mean(centred), "× faster", at_least=2)
