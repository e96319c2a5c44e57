import numpy as np
import pytest
from scipy import stats

from pca_lens import analyse
from pca_lens.analysis import groups, outliers
from tests.samples import analyse_bundled

STANDARD_DEVIATIONS = np.array([9, 5, 1.2, 1.1, 1, 1, 0.9, 0.8])


@pytest.mark.parametrize(("n", "table_count"), [(12, 300), (1000, 10)])
def test_classical_limits_cover_95_percent_of_fitted_rows(n, table_count):
    rng, is_within_limits = np.random.default_rng(0), []
    for _ in range(table_count):
        distances = outliers.compute_classical_distances(
            analyse(rng.normal(size=(n, 8)) * STANDARD_DEVIATIONS, scale="none"), 2
        )
        is_within_limits.append(
            np.column_stack([distances.t2, distances.q]) <= distances.compute_limits(0.95)
        )
    assert np.vstack(is_within_limits).mean(axis=0) == pytest.approx([0.95, 0.95], abs=0.02)


def test_limits_are_scipy_stats_quantiles():
    n, q = 30, np.random.default_rng(0).chisquare(4, 30)
    assert outliers.compute_t2_limit(n, 3, 0.99) == pytest.approx(
        (n - 1) ** 2 / n * stats.beta.ppf(0.99, 1.5, 13)
    )
    radius = 2 * (n * n - 1) / (n * (n - 2)) * stats.f.ppf(0.9, 2, n - 2)
    assert groups.compute_squared_radius(n, "new", 0.9) == pytest.approx(radius)
    matched = stats.gamma(q.mean() ** 2 / q.var(ddof=1), scale=q.var(ddof=1) / q.mean())
    assert outliers.compute_q_limit(q, 0.95) == pytest.approx(matched.ppf(0.95))


def test_leave_one_out_angles_match_a_refit():
    study, refit = analyse_bundled("wine"), analyse_bundled("wine", leave_out="122")
    cosines = np.abs((study.model.components * refit.model.components).sum(axis=1))[:2]
    np.testing.assert_allclose(
        outliers.compute_leave_one_out_angles(study, 121, 2), np.degrees(np.arccos(cosines))
    )
