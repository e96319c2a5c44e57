"""A study's outliers by a robust fit, the classical T² and Q, and one row's influence on the fit."""

from dataclasses import dataclass

import numpy as np
lazy from scipy import special  # a fifth of the import time of scipy.stats

from pca_core import distances, retention
from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_lens.analysis import robust_fit
from pca_lens.analysis.features import find_largest
from pca_lens.analysis.outlier_model import OutlierModel, Verdicts, fit_outlier_model, get_sample_size
from pca_lens.analysis.study import Study, cache_per_study
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.pipeline import Pipeline


@dataclass(frozen=True, eq=False)
class ClassicalDistances:
    """The textbook T² and Q (n,) of the fitted rows."""

    n_components: int
    t2: FloatArray
    q: FloatArray  # all zero if the components leave no residual

    def compute_limits(self, level: float) -> tuple[float, float]:
        """Return the quantiles of T² and Q at `level` for one normally distributed fitted row."""
        return compute_t2_limit(len(self.t2), self.n_components, level), compute_q_limit(self.q, level)

    def compute_excess(self, level: float) -> FloatArray:
        """Return each row's larger distance (n,) as a multiple of its limit."""
        t2_limit, q_limit = self.compute_limits(level)
        return np.maximum(self.t2 / t2_limit, self.q / q_limit)

    def compute_expected_count(self, level: float) -> float:
        """Return how many normally distributed rows would exceed a limit."""
        return len(self.t2) * (1 - level ** (2 if self.q.any() else 1))


def can_test_outliers(study: Study) -> bool:
    return study.n_rows >= robust_fit.MIN_ROW_COUNT


def get_max_component_count(study: Study) -> int:
    """With n - 1 components every row has the same T²."""
    return min(study.model.rank, study.n_rows - 2)


def get_default_component_count(study: Study) -> int:
    count = max(2, retention.count_by_variance_target(study.model, 0.8))
    return max(1, min(count, 10, study.model.rank - 1, get_max_component_count(study)))


def get_test_component_count(study: Study) -> int:
    """Return the component count of every outlier test that is not given one."""
    # With fewer than four rows a component, the limits are too wide to detect anything.
    return max(1, min(get_default_component_count(study), study.n_rows // 4))


def get_robust_component_count(study: Study, n_components: int) -> int:
    """Return `n_components`, or as many as the robust fit's subset of the rows can estimate."""
    sample_size = get_sample_size(*study.matrix.values.shape)
    return min(n_components, robust_fit.get_max_component_count(sample_size))


def run_outlier_test(study: Study, n_components: int | None = None) -> tuple[OutlierModel, Verdicts]:
    """Return the robust model of `study`, for which `can_test_outliers` holds, and its rows' verdicts."""
    count = get_robust_component_count(study, n_components or get_test_component_count(study))
    return _fit_outlier_model(study.unflipped, count)


def find_outlier_row_indices(study: Study) -> Array:
    """Return the indices in the table of the outliers by the default test."""
    return study.matrix.row_indices[run_outlier_test(study)[1].compute_excess() > 1]


@cache_per_study
def compute_classical_distances(study: Study, n_components: int) -> ClassicalDistances:
    t2, q = distances.compute_t2_and_q(study.model, study.matrix.values, n_components)
    has_no_residual = q.mean() < 1e-18 * study.model.total_variance
    return ClassicalDistances(n_components, t2, np.zeros_like(q) if has_no_residual else q)


def compute_row_statistics(study: Study, n_components: int, level: float = 0.95) -> dict[str, Array]:
    """Return the outlier statistics (n,) of the fitted rows, by column name."""
    classical = compute_classical_distances(study, n_components)
    verdicts = run_outlier_test(study, n_components)[1] if can_test_outliers(study) else None
    return build_statistics(classical.t2, classical.q, verdicts, level)


def compute_new_row_statistics(
    study: Study, raw: NamedMatrix, values: FloatArray, n_components: int | None = None, level: float = 0.95
) -> dict[str, Array]:
    """Return the outlier statistics (m,) of new rows, given before (`raw`) and after the pipeline."""
    count = n_components or get_test_component_count(study)
    verdicts = None
    if can_test_outliers(study):
        model, _ = run_outlier_test(study, count)
        verdicts = model.test_new_rows(mask_imputed_values(study.matrix.pipeline, raw, values))
    return build_statistics(*distances.compute_t2_and_q(study.model, values, count), verdicts, level)


def build_statistics(
    t2: FloatArray, q: FloatArray, verdicts: Verdicts | None, level: float = 0.95
) -> dict[str, Array]:
    """Join the classical `t2` and `q` (m,) with the robust test, which is None for too few fitted rows."""
    if verdicts is None:
        robust_t2 = robust_q = p_values = np.full(len(t2), np.nan)
        is_outlier = np.zeros(len(t2), dtype=bool)
    else:
        (robust_t2, robust_q), p_values = verdicts.distances, verdicts.p_values
        is_outlier = verdicts.compute_excess(1 - level) > 1
    return {
        "t2": t2,
        "q": q,
        "robust_t2": robust_t2,
        "robust_q": robust_q,
        "p_value": p_values,
        "is_outlier": is_outlier,
    }


def mask_imputed_values(pipeline: Pipeline, raw: NamedMatrix, values: FloatArray) -> FloatArray:
    """Return the pipeline's output `values` (m, p) for `raw`, with NaN where a value was imputed."""
    if not pipeline.imputes:
        return values
    return np.where(np.isnan(raw.values)[:, pipeline.output_indices], np.nan, values)


@cache_per_study
def find_furthest_rows(study: Study, n_components: int, level: float, count: int) -> Array:
    """Return the indices of the `count` rows with the smallest p-values, smallest first."""
    if not can_test_outliers(study):
        return find_largest(compute_classical_distances(study, n_components).compute_excess(level), count)
    model, verdicts = run_outlier_test(study, n_components)
    rows = np.union1d(*(find_largest(values, count) for values in verdicts.distances))
    candidates = verdicts.distances[:, rows]
    # The distances decide among p-values that underflow.
    order = np.lexsort(
        [-model.fit.compute_excess(candidates, 1 - level), model.fit.compute_p_values(candidates)]
    )
    return rows[order[:count]]


def compute_robust_contributions(study: Study, row_index: int, n_components: int) -> FloatArray:
    """Return each feature's contribution (2, p) to a row's robust T² and Q, which they sum to."""
    matrix, rows = study.matrix, np.array([row_index])
    model, verdicts = run_outlier_test(study, n_components)
    prepared = model.fit.prepare(
        mask_imputed_values(matrix.pipeline, matrix.raw.take_rows(rows), matrix.values[rows])
    )
    for group in model.groups:
        if matrix.get_categories(group.label)[rows].to_strings()[0] == group.level:
            prepared = prepared - group.offset
            break
    contributions = model.fit.subspace.compute_contributions(prepared[0])
    # The row's distances come from a fit without it, so only the proportions come from the full fit.
    fractions = divide_or_zero(contributions, contributions.sum(axis=1, keepdims=True))
    return fractions * verdicts.distances[:, [row_index]]


def compute_t2_limit(row_count: int, n_components: int, level: float, for_new_rows: bool = False) -> float:
    n, k = row_count, n_components
    if for_new_rows:
        return float(k * (n * n - 1) / (n * (n - k)) * special.fdtri(k, n - k, level))
    return float((n - 1) ** 2 / n * special.betaincinv(k / 2, (n - k - 1) / 2, level))


def compute_q_limit(q: FloatArray, level: float) -> float:
    """Return the quantile at `level` of a scaled χ² with the mean and variance of `q` (n,)."""
    mean, variance = float(q.mean()), float(q.var(ddof=1))
    if variance <= 1e-20 * mean**2:
        return np.inf
    return float(variance / (2 * mean) * special.chdtri(2 * mean**2 / variance, 1 - level))


def compute_leave_one_out_angles(study: Study, row_index: int, n_components: int) -> FloatArray:
    """Return the rotation, in degrees, of each leading component when one row is excluded."""
    refit = study.refit(np.delete(np.arange(study.n_rows), row_index), n_components)
    count = min(refit.model.n_components, study.model.n_components)
    # The refit may keep other features, so the components are compared over all input columns.
    before, after = np.zeros((2, count, len(refit.pipeline.input_columns)))
    before[:, study.matrix.pipeline.output_indices] = study.model.components[:count]
    after[:, refit.pipeline.output_indices] = refit.model.components[:count]
    return distances.compute_angles(before, after)


@cache_per_study
def _fit_outlier_model(study: Study, n_components: int) -> tuple[OutlierModel, Verdicts]:
    matrix = study.matrix
    categories = {name: matrix.get_categories(name) for name in matrix.grouping_labels}
    if matrix.subject:
        categories[matrix.subject] = matrix.get_categories(matrix.subject)
    # The coarsest label comes first, so that a species is reported and not each of its sites.
    names = sorted(categories, key=lambda name: np.count_nonzero(categories[name].counts))
    labels = [(name, categories[name].codes, categories[name].levels) for name in names]
    values = mask_imputed_values(matrix.pipeline, matrix.raw, matrix.values)
    return fit_outlier_model(values, n_components, study.scale, labels)
