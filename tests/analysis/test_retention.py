import numpy as np
import pytest

from pca_lens import analyse
from pca_lens.analysis import retention
from tests.samples import analyse_bundled


@pytest.mark.parametrize("shape", [(100, 12), (30, 200), (30_000, 12)])
def test_parallel_analysis_finds_a_planted_rank(shape):
    rng = np.random.default_rng(0)
    factors = np.repeat(rng.normal(size=(shape[0], 3)), -(-shape[1] // 3), axis=1)[:, : shape[1]]
    study = analyse(factors + 0.7 * rng.normal(size=shape))
    assert (
        retention.recommend_component_count(
            study.model, retention.get_default_null_spectrum(study)
        ).n_components
        == 3
    )


def test_parallel_analysis_false_positive_rate():
    studies = (analyse(np.random.default_rng(seed).normal(size=(50, 8))) for seed in range(100))
    recommendations = [
        retention.recommend_component_count(study.model, retention.get_default_null_spectrum(study))
        for study in studies
    ]
    assert sum(each.n_components > 0 for each in recommendations) <= 10
    assert (
        "No component stands above noise" in min(recommendations, key=lambda each: each.n_components).reason
    )


def test_parallel_analysis_retains_no_noise_after_weak_components():
    counts = []
    for seed in range(100):
        rng = np.random.default_rng(seed)
        study = analyse(rng.normal(size=(40, 2)) @ rng.normal(0, 0.26, (2, 150)) + rng.normal(size=(40, 150)))
        null = retention.run_parallel_analysis(study)
        counts.append(retention.recommend_component_count(study.model, null).n_components)
    assert np.mean(np.array(counts) > 2) <= 0.06
    assert counts.count(2) >= 85


def test_slow_parallel_analysis_stops_early_and_keeps_its_error_rate(monkeypatch):
    monkeypatch.setattr(retention, "_estimate_draw_cost", lambda _: 1e9)
    studies = [analyse(np.random.default_rng(seed).normal(size=(50, 8))) for seed in range(300)]
    nulls = list(map(retention.run_parallel_analysis, studies))
    counts = [
        retention.recommend_component_count(study.model, null).n_components
        for study, null in zip(studies, nulls, strict=True)
    ]
    assert np.median([null.draw_count for null in nulls]) == 5
    assert np.count_nonzero(counts) <= 0.08 * len(counts)


def test_close_eigenvalues_give_a_warning():
    values = np.random.default_rng(0).normal(size=(100, 3))
    assert "PC1 and PC2" in retention.describe_close_components(
        analyse(values * [5, 5, 1], scale="none").model, 1
    )
    assert retention.describe_close_components(analyse(values * [5, 2, 1], scale="none").model, 2) is None


def test_warning_names_each_close_pair():
    warning = retention.describe_close_components(analyse_bundled("digits").model, 9)
    assert warning.startswith("PC1 and PC2 are too close")
    assert warning.endswith("So are PC8–PC9 and PC9–PC10.")
