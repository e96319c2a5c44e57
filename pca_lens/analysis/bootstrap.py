"""Bootstrap intervals for eigenvalues and loadings. Each resample passes through the whole pipeline."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
lazy from scipy import special

from pca_core import resampling, retention
from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_lens.analysis.components import Components
from pca_lens.analysis.study import Study, cache_per_study
from pca_lens.notes import Problem
from pca_lens.progress import track_progress

MIN_UNIT_COUNT = 20  # rows or subjects
MIN_DRAW_COUNT = 100
_OPERATION_BUDGET = 2e11  # floating-point operations
_MAX_FAILURE_COUNT = 1000
_MAX_BIAS = 0.75  # of the logarithm of an eigenvalue, in standard errors
_MIN_SQUARED_COSINE = 0.85  # between a component and its resampled versions, on average


@dataclass(frozen=True, eq=False)
class BootstrapIntervals:
    """95% intervals, with (lower, upper) along the first axis, and NaN where the bootstrap fails."""

    eigenvalues: FloatArray  # (2, k)
    loadings: FloatArray  # (2, p, k)
    draw_count: int


@cache_per_study
def compute_bootstrap_intervals(
    study: Study, n_components: int, max_draw_count: int = 500
) -> BootstrapIntervals:
    """Return intervals for the first `n_components`, from resamples of the rows or of whole subjects."""
    subjects = study.matrix.subject_codes
    units = np.arange(study.n_rows) if subjects is None else subjects
    if (unit_count := int(units.max()) + 1) < MIN_UNIT_COUNT:
        noun = "rows" if subjects is None else "subjects"
        raise Problem(f"A bootstrap interval needs {MIN_UNIT_COUNT} {noun}, and there are {unit_count}.")
    draw_count = int(np.clip(_estimate_affordable_draws(study), MIN_DRAW_COUNT, max_draw_count))
    draws = track_progress("Resampling the rows", _sample_refits(study, n_components, units), draw_count)
    eigenvalue_draws, loading_draws = map(np.array, zip(*draws, strict=True))

    components = study.components
    eigenvalues = components.explained_variance[:n_components]
    log_ratios = np.log((eigenvalue_draws / eigenvalues).clip(1e-12))
    bias, error = log_ratios.mean(axis=0), log_ratios.std(axis=0, ddof=1)
    projections = np.einsum("bpk,kp->bk", loading_draws, components.compute_directions(n_components))
    squared_cosines = divide_or_zero(projections**2, (loading_draws**2).sum(axis=1)).mean(axis=0)
    # The bootstrap fails for a component that noise inflates, or that mixes with a neighbour.
    is_valid = (np.abs(bias) <= _MAX_BIAS * error) & (squared_cosines >= _MIN_SQUARED_COSINE)
    for index in retention.find_close_pairs(study.model, n_components):
        if index + 1 >= components.rotated_count:  # a rotation resolves ties among its own components
            is_valid[index : index + 2] = False

    # For normal data this is t with n / 3 degrees of freedom. Heavy tails raise the error, and so lower them.
    degrees = np.minimum(np.maximum(error, 1e-3) ** -2 / 1.5, unit_count / 3)
    multipliers = np.array([[-1], [1]]) * np.where(is_valid, special.stdtrit(degrees, 0.975), np.nan)
    return BootstrapIntervals(
        eigenvalues * np.exp(multipliers * error - bias),
        components.compute_loadings(n_components) + multipliers[:, None] * loading_draws.std(axis=0, ddof=1),
        draw_count,
    )


def is_bootstrap_slow(study: Study) -> bool:
    """Whether even the fewest resamples take more than several seconds."""
    return _estimate_affordable_draws(study) < MIN_DRAW_COUNT


def _estimate_affordable_draws(study: Study) -> float:
    values = study.matrix.raw.values
    side = min(values.shape)
    return _OPERATION_BUDGET / (values.size * (side + 300) + 10 * side**3)


def _sample_refits(study: Study, n_components: int, units: Array) -> Iterator[tuple[FloatArray, FloatArray]]:
    """Yield eigenvalues (k,) and loadings (p, k) of seeded resamples, in the study's order and signs.

    A feature that a resample's pipeline drops has loadings of 0 in that resample. Under a rotation each
    resample is rotated too, and the eigenvalues are the variances after rotation.
    `units` (n,) numbers each row's sampling unit from 0.
    """
    rng, unit_count, pipeline = np.random.default_rng(0), units.max() + 1, study.matrix.pipeline
    reference = np.zeros((n_components, len(pipeline.input_columns)))
    reference[:, pipeline.output_indices] = study.components.compute_directions(n_components)
    rotation, rotated_count = study.components.rotation, study.components.rotated_count
    failure_count = 0
    while failure_count < _MAX_FAILURE_COUNT:
        # Sorted indices read memory in order.
        multiplicities = np.bincount(rng.integers(unit_count, size=unit_count), minlength=unit_count)
        rows = np.arange(study.n_rows).repeat(multiplicities[units])
        try:
            refit = study.refit(rows, max(n_components, rotated_count) + 2)
            components = Components.from_rotation(refit.model, rotation, rotated_count)
        except Problem:  # too few features vary in this resample
            refit = None
        if refit is None or refit.model.n_components < n_components:
            failure_count += 1
            continue
        count, columns = refit.model.n_components, refit.pipeline.output_indices
        order, signs = resampling.match_components(
            reference[:, columns], components.compute_directions(count)
        )
        loadings = np.zeros(reference.shape[::-1])
        loadings[columns] = components.compute_loadings(count)[:, order] * signs
        yield components.explained_variance[order], loadings[pipeline.output_indices]
    raise Problem(f"Too few features vary in resamples of these rows to bootstrap {n_components} components.")
