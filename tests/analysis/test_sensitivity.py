"""Tables that are built so that a finding does, or does not, depend on a choice."""

import io

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from pca_lens import analyse, get_figure, get_table
from pca_lens.analysis.alternatives import find_alternatives
from pca_lens.analysis.sensitivity import run_sensitivity
from pca_lens.cli import print_table
from pca_lens.notes import Problem
from tests.samples import analyse_bundled

GROUP_DIFFERENCE = "The difference between the groups of “group”"


def make_factor_table(row_count=90):
    """Positive features in one unit: five follow a factor that separates the groups, and three another."""
    rng, is_treated = np.random.default_rng(0), np.arange(row_count) % 2
    factors = np.column_stack([rng.normal(2 * is_treated - 1, 0.4), rng.normal(size=row_count)])
    values = 20 + factors[:, [0] * 5 + [1] * 3] + rng.normal(0, 0.3, (row_count, 8))
    return pd.DataFrame(values).add_prefix("x").assign(group=np.array(["control", "treated"])[is_treated])


def get_failed_choices(study):
    return {
        conclusion.finding: [each.name for each, check in conclusion.checks.items() if not check.holds]
        for conclusion in run_sensitivity(study).conclusions
    }


def get_changes(study):
    return {alternative.name: alternative.changes for alternative in find_alternatives(study)}


def test_every_finding_of_a_clear_structure_holds():
    frame = make_factor_table()
    frame.loc[[3, 40], "x1"] = np.nan
    table = get_table(analyse(frame), "sensitivity")
    assert table["holds"].all()
    assert table.loc[GROUP_DIFFERENCE, "conclusion"] == f"{GROUP_DIFFERENCE} holds under all 4 alternatives."
    # The robust fit has no parallel analysis.
    assert table.loc["The number of components", "checked_count"] == 3


def test_noise_in_large_units_makes_the_findings_depend_on_the_scaling():
    frame = make_factor_table()
    frame[["u", "v", "w"]] = np.random.default_rng(1).normal(20_000, [1000, 600, 300], (len(frame), 3))
    study = analyse(frame)
    assert get_failed_choices(study)[GROUP_DIFFERENCE] == ["scaling"]
    assert "scaling" in get_failed_choices(study)["PC1"]
    conclusion = get_table(study, "sensitivity").loc[GROUP_DIFFERENCE, "conclusion"]
    assert conclusion == f"{GROUP_DIFFERENCE} depends on the scaling."


def test_a_component_made_by_outliers_depends_on_them():
    frame = make_factor_table()
    frame.loc[:3, ["x0", "x1", "x2", "x3"]] += [12, -12, 12, -12]
    study = analyse(frame, scale="none")
    assert get_changes(study)["outliers"] == {"leave_out": "1-4"}
    assert {"outliers", "robust"} <= set(get_failed_choices(study)["PC1"])
    assert get_failed_choices(study)["The list of outliers"] == []


def test_a_fold_change_beside_large_values_depends_on_the_log():
    frame = make_factor_table(40)
    features = frame.columns[:-1]
    frame[features] = np.exp((frame[features] - 20) * 0.3)
    frame[["u", "v", "w"]] = np.random.default_rng(1).normal(20_000, [100, 60, 30], (len(frame), 3))
    assert "log" in get_failed_choices(analyse(frame, scale="none", transform="log"))[GROUP_DIFFERENCE]


def test_a_difference_made_by_imputed_means_depends_on_the_imputation():
    rng, is_treated = np.random.default_rng(0), np.arange(200) % 2 == 1
    values = rng.normal(size=(200, 1)) + rng.normal(0, 0.2, (200, 6))
    # Treated rows lose their low values, so the complete rows differ between the groups.
    values[is_treated & (values[:, 0] < 0.3), 1] = np.nan
    frame = pd.DataFrame(values).add_prefix("x").assign(group=np.where(is_treated, "treated", "control"))
    assert get_failed_choices(analyse(frame, missing="drop"))[GROUP_DIFFERENCE] == ["imputation"]


def test_each_panel_is_the_adopted_fit_reordered_and_reflected_to_match():
    frame = make_factor_table()
    frame[["x5", "x6", "x7"]] *= 3  # the second factor leads if the features are only centred
    frame.loc[7, "x0"] += 9
    study = analyse(frame, flip=[1])
    current, refits = study.scores(2), run_sensitivity(study).refits
    assert [refit.alternative.name for refit in refits] == ["scaling", "log", "outliers", "robust"]
    assert [title[:3] for title in refits[0].axis_titles] == ["PC2", "PC1"]
    assert np.isnan(refits[2].scores[:, 0]).nonzero()[0].tolist() == [7]
    for refit in refits:
        is_used = ~np.isnan(refit.scores[:, 0])
        adopted = get_table(analyse(frame, **refit.alternative.changes), "scores")
        expected = adopted[[title[:3] for title in refit.axis_titles]]
        np.testing.assert_allclose(np.abs(refit.scores[is_used]), expected.abs())
        assert (np.corrcoef(refit.scores[is_used].T, current[is_used].T).diagonal(2) > 0.9).all()
    checks = get_table(study, "sensitivity_checks").set_index("alternative", append=True)
    assert not checks.loc[("PC1", "Centred only"), "holds"]
    assert checks.loc[("PC1", "Centred only"), "evidence"].endswith("with PC2")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"steps": ("log",)}),
        ({"normalise": "total", "top": 4}, {"steps": ("total", "log", "top:count=4")}),
        ({"transform": "log10"}, {"steps": ()}),
        ({"preset": "community"}, {"steps": ("log",), "scale": "none"}),
        ({"preset": "composition"}, {}),
        ({"preset": "spectra"}, {}),
    ],
)
def test_the_log_keeps_the_other_choices(options, expected):
    changes = get_changes(analyse(make_factor_table(), **options)).get("log", {})
    assert {name: value for name, value in changes.items() if value is not None} == expected


def test_an_alternative_that_cannot_be_fitted_is_reported():
    result = run_sensitivity(analyse(make_factor_table(5).drop(columns="group")))
    assert [refit.alternative.name for refit in result.refits] == ["scaling", "log"]
    assert "“Robust fit” cannot be fitted" in result.failures[0]
    categories = pd.DataFrame({"a": list("xxyyzz"), "b": list("uvuvvv")})
    with pytest.raises(Problem, match="No alternative applies"):
        run_sensitivity(analyse(categories, variant="mixed"))


def test_any_two_fits_are_drawn_with_the_same_row_indices():
    study = analyse_bundled("iris")
    figure = get_figure(study, "sensitivity", first="log", second="scaling", colour="")
    assert [annotation.text for annotation in figure.layout.annotations] == ["Log", "Standardised"]
    assert [(trace.xaxis, trace.customdata.tolist()) for trace in figure.data] == [
        (axis, list(range(150))) for axis in ("x", "x2")
    ]
    expected = analyse_bundled("iris", scale="standard").scores(1)[:, 0]
    np.testing.assert_allclose(np.abs(figure.data[1].x), np.abs(expected))


def test_the_command_prints_the_table(tmp_path):
    make_factor_table().to_csv(tmp_path / "table.csv", index=False)
    result = CliRunner().invoke(print_table, [str(tmp_path / "table.csv"), "sensitivity"])
    table = pd.read_csv(io.StringIO(result.stdout), index_col="finding")
    assert table.loc["PC1"].tolist() == [3, 3, True, "PC1 holds under all 3 alternatives."]
