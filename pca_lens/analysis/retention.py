"""How many components to retain."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pca_core import Model, resampling, retention
from pca_core.arrays import FloatArray
from pca_lens.analysis.group_tests import build_design
from pca_lens.analysis.study import Study, cache_per_study, is_cached
from pca_lens.notes import Problem, format_count, format_percent, join_items
from pca_lens.progress import track_progress

_MAX_DRAW_COST = 3e10  # multiplications in one draw, above which parallel analysis runs only on request
_MIN_DRAW_COUNT = 5
_REFIT_OVERHEAD = 2e6  # as a number of multiplications
_MAX_NULL_CELL_COUNT = 200_000


@dataclass(frozen=True, eq=False)
class NullSpectrum:
    """The 95th percentile of each component's variance ratio in tables with independent features."""

    limits: FloatArray
    draw_count: int


@dataclass(frozen=True)
class Recommendation:
    counts: dict[str, int]  # by rule
    n_components: int
    reason: str


def is_parallel_analysis_affordable(study: Study) -> bool:
    return study.variant.supports("sampling_inference") and _estimate_draw_cost(study) < _MAX_DRAW_COST


def is_parallel_analysis_done(study: Study) -> bool:
    return is_cached(_simulate_null_spectrum, study.unflipped)


def run_parallel_analysis(study: Study) -> NullSpectrum:
    study.variant.check_capabilities({"sampling_inference"})
    return _simulate_null_spectrum(study.unflipped)


def get_default_null_spectrum(study: Study) -> NullSpectrum | None:
    """Run parallel analysis unless it is too slow to start without a request."""
    is_available = is_parallel_analysis_affordable(study) or is_parallel_analysis_done(study)
    return run_parallel_analysis(study) if is_available else None


def recommend_component_count(model: Model, null: NullSpectrum | None, target: float = 0.8) -> Recommendation:
    """Follow parallel analysis, or the elbow if `null` is None. `target` is a fraction of the variance."""
    counts = {
        "kaiser": retention.count_by_kaiser(model),
        "broken_stick": retention.count_by_broken_stick(model),
        "elbow": retention.count_by_elbow(model),
        "variance_target": retention.count_by_variance_target(model, target),
    }
    ratios = model.explained_variance_ratio
    if null is None:
        count, evidence = counts["elbow"], "the scree levels off after that"
    else:
        count = retention.count_leading_above(ratios, null.limits)
        counts = {"parallel_analysis": count, **counts}
        evidence = (
            f"{'it' if count == 1 else 'each'} carries more variance than unrelated features would give"
        )
    if count == 0:
        return Recommendation(
            counts, 0, "No component stands above noise: unrelated features would give as much."
        )
    verb = "Keep at least" if count == model.n_components else "Keep"
    reason = (
        f"{verb} {format_count(count, 'component')}, with {format_percent(ratios[:count].sum(), 1)} of "
        f"the variance: {evidence}."
    )
    return Recommendation(counts, count, reason)


def describe_close_components(model: Model, n_components: int) -> str | None:
    """Return a warning if one of the first `n_components` eigenvalues does not differ from the next."""
    pairs = [
        (f"PC{index + 1}", f"PC{index + 2}") for index in retention.find_close_pairs(model, n_components)
    ]
    if not pairs:
        return None
    others = f" So are {join_items(map('–'.join, pairs[1:]), max_count=3)}." if pairs[1:] else ""
    return (
        f"{join_items(pairs[0])} are too close in variance to be told apart with {model.n_rows:,} rows. "
        f"Another sample could swap or mix them, so read them together.{others}"
    )


@cache_per_study
def _simulate_null_spectrum(study: Study) -> NullSpectrum:
    # The largest of 19 draws, the fifth largest of 99 and so on are each an exact 5% test.
    draw_count = 20 * int(np.clip(5e8 / _estimate_draw_cost(study), 1, 10)) - 1
    draws = resampling.sample_null_variance_ratios(study.matrix.values, study.model)
    if _can_pipeline_correlate(study):
        draws = _sample_through_pipeline(study, draws)
    ratios: list[FloatArray] = []
    for draw in track_progress("Running parallel analysis", draws, draw_count):
        ratios.append(draw)
        if draw_count == 19 and len(ratios) >= _MIN_DRAW_COUNT and _is_count_settled(study.model, ratios):
            break
    limits = np.sort(ratios, axis=0)[-(draw_count + 1) // 20]
    return NullSpectrum(retention.adjust_null_limits(study.model, limits), len(ratios))


def _is_count_settled(model: Model, draws: list[FloatArray]) -> bool:
    """Whether the count is the same for any further draw up to three times the range above these `draws`."""
    highest = np.max(draws, axis=0)
    first, second = (
        retention.count_leading_above(
            model.explained_variance_ratio, retention.adjust_null_limits(model, limits)
        )
        for limits in (highest, highest + 3 * np.ptp(draws, axis=0))
    )
    return first == second


def _can_pipeline_correlate(study: Study) -> bool:
    """Whether a step can make independent features correlated, or treats rows by their label."""
    mixes = any(step.mixes_columns or step.get_used_labels() for step in study.matrix.pipeline.steps)
    return mixes or _has_imputed_values(study)


def _has_imputed_values(study: Study) -> bool:
    return study.matrix.pipeline.imputes and bool(np.isnan(study.matrix.raw.values.sum()))


def _get_null_row_count(study: Study) -> int:
    """Noise eigenvalues shrink with more rows, so a sample of a tall table gives conservative limits."""
    column_count = len(study.matrix.raw.columns)
    return min(study.n_rows, max(2000, 2 * column_count, _MAX_NULL_CELL_COUNT // column_count))


def _sample_through_pipeline(study: Study, fallback: Iterator[FloatArray]) -> Iterator[FloatArray]:
    """Yield the variance ratios (k,) of refits to raw rows whose observed values are permuted by column.

    A draw that the pipeline rejects, such as one with a row total of 0, is taken from `fallback`.
    """
    rng, count = np.random.default_rng(0), study.model.n_components
    rows = np.sort(rng.choice(study.n_rows, _get_null_row_count(study), replace=False))
    raw, strata = study.matrix.raw.take_rows(rows), build_design(study.matrix).take_rows(rows).strata
    strata = np.zeros(len(rows)) if strata is None else strata
    while True:
        permuted = raw.with_values(resampling.permute_observed_values(raw.values, strata, rng))
        try:
            ratios = study.refit(permuted, count).model.explained_variance_ratio
        except Problem:
            ratios = next(fallback)
        yield np.pad(ratios, (0, count - len(ratios)))


def _estimate_draw_cost(study: Study) -> float:
    n, p = study.n_rows, len(study.features)
    if _can_pipeline_correlate(study):
        n, input_count = _get_null_row_count(study), len(study.matrix.raw.columns)
        fit_cost = n * p * min(n, p) + 10.0 * min(n, p) ** 3 + _REFIT_OVERHEAD
        is_iterative = _has_imputed_values(study) and study.matrix.missing_method == "pca"
        return 2000.0 * n * input_count + (30 if is_iterative else 2) * fit_cost
    if resampling.uses_wishart_draws(n, p):
        return 10.0 * p**3
    return n * p * (min(n, p) + 1000.0) + 10.0 * min(n, p) ** 3
