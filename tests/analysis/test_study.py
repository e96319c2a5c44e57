import numpy as np
import pytest

from pca_lens import analyse
from pca_lens.notes import Problem
from tests.outputs.reference import ReferencePCA, assert_close
from tests.samples import make_measurements


def test_table_large_on_both_sides_gets_its_leading_components(monkeypatch):
    monkeypatch.setattr("pca_core.fitting.ITERATIVE_MIN_SIDE", 400)
    rng = np.random.default_rng(0)
    values = rng.normal(size=(700, 30)) @ rng.normal(size=(30, 650)) + 0.1 * rng.normal(size=(700, 650))
    study = analyse(values, scale="none")
    squares = np.linalg.svd(values - values.mean(axis=0), compute_uv=False) ** 2
    np.testing.assert_allclose(study.model.explained_variance_ratio, squares[:20] / squares.sum(), rtol=1e-6)
    assert "first 20 components" in study.notes[-1].text


@pytest.mark.parametrize(
    ("unit", "scale", "message"),
    [
        (1e300, "standard", "“width” are too large"),
        (1e-170, "standard", "“width” are too small"),
        (1e100, "none", r"total variance is .e\+"),
    ],
)
def test_extreme_magnitude_is_reported_with_its_cause(unit, scale, message):
    frame = make_measurements()
    with pytest.raises(Problem, match=message):
        analyse(frame.assign(width=frame.width * unit), scale=scale)


def test_modifying_returned_scores_does_not_change_the_study():
    study = analyse(make_measurements())
    expected = study.scores(2).copy()
    study.scores(2)[:] = 0
    assert_close(study.scores(2), expected)
    with pytest.raises(ValueError, match="read-only"):
        study.get_scores(2)[:] = 0


def test_flip_of_a_nonexistent_component_is_rejected():
    with pytest.raises(Problem, match="PC5: the fit has 4 components") as error:
        analyse(make_measurements(), flip=[2, 5])
    assert error.value.action.changes == {"flip": (2,)}


def test_refit_estimates_the_pipeline_and_the_model_from_the_given_rows():
    data, rows = make_measurements(40, 6).drop(columns="site"), np.arange(40) // 2
    data.loc[[3, 30], "mass"] = np.nan
    study = analyse(data, missing="mean", transform="sqrt", scale="pareto", flip=[2])
    training_data = np.sqrt(data.iloc[rows])
    reference = ReferencePCA(training_data.fillna(training_data.mean()), "pareto", flip=[2])
    assert_close(study.refit(rows).project(study.matrix.raw)[rows], reference.scores)
