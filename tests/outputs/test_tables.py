"""Each table against an independent computation of its values."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_predict, cross_val_score

from pca_lens import get_table
from tests.outputs.reference import (
    FEATURES,
    FOLDS,
    SITES,
    ReferencePCA,
    analyse_plots,
    assert_close,
    assert_table_close,
    compute_associations,
    fit_reference,
    make_classifier,
    make_plots,
)
from tests.samples import analyse_bundled, analyse_content, make_measurements

COMPONENTS = ["PC1", "PC2", "PC3"]


def test_scores_with_row_names_row_numbers_and_labels(case):
    table = get_table(case.study, "scores", n_components=3, include_labels=True)
    assert_table_close(table.filter(like="PC"), case.reference.scores[COMPONENTS])
    assert list(table["row_number"]) == list(case.frame.index + 1)
    assert table[["site", "age"]].to_numpy().tolist() == case.frame[["site", "age"]].to_numpy().tolist()


def test_eigenvalues(case):
    reference = case.reference
    expected = {
        "eigenvalue": reference.eigenvalues,
        "variance_ratio": reference.ratios,
        "cumulative_ratio": reference.ratios.cumsum(),
        "standard_deviation": np.sqrt(reference.eigenvalues),
        "singular_value": np.linalg.svd(reference.scaled, compute_uv=False),
    }
    assert_table_close(get_table(case.study, "eigenvalues"), pd.DataFrame(expected))


@pytest.mark.parametrize("name", ["eigenvectors", "loadings", "correlations", "cos2", "contributions"])
def test_feature_table(case, name):
    assert_table_close(get_table(case.study, name, n_components=3), getattr(case.reference, name)[COMPONENTS])


def test_varimax_loadings(case):
    table = get_table(case.study, "loadings", n_components=2, rotation="varimax")
    assert_close(
        table.loc[FEATURES], case.reference.rotate_two_loadings(), atol=2e-3 * table.abs().max(axis=None)
    )


def test_row_quality(case):
    table, squares = get_table(case.study, "row_quality", n_components=3), case.reference.scores**2
    assert_close(table.filter(regex="^cos"), squares.div(squares.sum(axis=1), axis=0)[COMPONENTS])
    assert_close(table.filter(regex="(?i)^contribution"), (100 * squares / squares.sum())[COMPONENTS])


@pytest.mark.parametrize("level", [0.8, 0.95])
def test_outliers(case, level):
    table = get_table(case.study, "outliers", n_components=2, level=level)
    t2, q = case.reference.compute_distances(2)
    assert_table_close(table[["t2", "q"]], pd.DataFrame({"t2": t2, "q": q}))
    n = len(t2)
    assert list(table["is_outlier"]) == list(table["p_value"] < (1 - level) / n)


def test_outliers_flags_a_planted_row_and_lists_the_furthest_first():
    frame = make_plots()
    frame.loc[17, FEATURES] += 8 * frame[FEATURES].std() * fit_reference(frame).loadings["PC1"]
    study = analyse_plots(frame)
    table = get_table(study, "outliers", n_components=2)
    assert list(table.index[table["is_outlier"]]) == ["plot 18"]
    furthest = get_table(study, "outliers", n_components=2, top=5)
    assert furthest.index[0] == "plot 18"
    assert set(furthest.index) == set(table["p_value"].nsmallest(5).index)


def test_rows_parameter_selects_by_row_number(default_case):
    table = get_table(default_case.study, "scores", rows="3-5, 60")
    assert_table_close(table, default_case.reference.scores.loc[["plot 3", "plot 5", "plot 60"]])


def test_label_named_like_a_result_does_not_replace_it():
    study = analyse_content(make_measurements().rename(columns={"site": "PC1"}))
    assert_close(get_table(study, "scores", include_labels=True)["PC1"], study.scores(1)[:, 0])


def test_retention_rules_on_wine():
    # Eigenvalues 4.71, 2.50, 1.45, 0.92, ...; broken stick 3.18, 2.18, 1.68; 90% is passed at PC8.
    table = get_table(analyse_bundled("wine"), "retention", target=90)
    expected = {"parallel_analysis": 3, "kaiser": 3, "broken_stick": 2, "elbow": 3, "variance_target": 8}
    assert table["n_components"].to_dict() == expected


def test_label_associations(case):
    expected = compute_associations(case.frame, case.reference.scores[COMPONENTS])
    assert_table_close(get_table(case.study, "label_associations", n_components=3), expected)


def test_label_associations_skip_rows_whose_label_is_missing():
    frame = make_plots()
    frame.loc[:9, ["site", "age"]] = np.nan
    expected = compute_associations(frame[10:], fit_reference(frame).scores[COMPONENTS][10:])
    assert_table_close(get_table(analyse_plots(frame), "label_associations", n_components=3), expected)


def test_feature_summary_counts_only_measured_values():
    frame = make_plots()
    frame.loc[:4, "mass"] = np.nan
    imputed = frame[FEATURES].fillna(frame[FEATURES].mean())
    table = get_table(analyse_plots(frame, missing="mean"), "feature_summary")
    assert table["count"].to_dict() == frame[FEATURES].count().to_dict()
    assert_close(
        table[["mean", "variance", "standard_deviation", "minimum", "maximum"]],
        imputed.agg(["mean", "var", "std", "min", "max"]).T,
    )


def test_correlation_and_covariance_matrices(case):
    data, ddof = case.reference.data, 0 if case.study.convention == "factominer" else 1
    assert_table_close(get_table(case.study, "correlation_matrix", clustered=False), data.corr())
    assert_table_close(get_table(case.study, "covariance_matrix", clustered=False), data.cov(ddof=ddof))


def test_clustering_puts_correlated_features_next_to_each_other():
    rng = np.random.default_rng(0)
    values = np.tile(rng.normal(size=(80, 2)), 3) * [1, 1, -1, 1, 1, -1] + 0.2 * rng.normal(size=(80, 6))
    study = analyse_content(pd.DataFrame(values, columns=["ax", "bx", "ay", "by", "az", "bz"]))
    names = get_table(study, "correlation_matrix", clustered=True).index
    assert "".join(name[0] for name in names) in ("aaabbb", "bbbaaa")


def test_reconstructed_data(case):
    table = get_table(case.study, "reconstructed_data", n_components=2)
    assert_table_close(table[FEATURES], case.reference.reconstruct_data(2))


@pytest.mark.parametrize(
    ("options", "preprocess"),
    [
        ({}, lambda data: data),
        ({"transform": "log"}, np.log),
        ({"transform": "log10"}, lambda data: np.log(data) / np.log(10)),
        ({"transform": "log1p"}, lambda data: np.log(1 + data)),
        ({"transform": "log2p1"}, lambda data: np.log(1 + data) / np.log(2)),
        ({"transform": "sqrt"}, lambda data: data**0.5),
        ({"normalise": "total"}, lambda data: data.div(data.sum(axis=1), axis=0) * data.sum(axis=1).mean()),
        ({"normalise": "snv"}, lambda data: data.apply(lambda row: (row - row.mean()) / row.std(), axis=1)),
        ({"top": 3}, lambda data: data.loc[:, data.var().rank(ascending=False) <= 3]),
        (
            {"transform": "log", "top": 3},
            lambda data: np.log(data).loc[:, np.log(data).var().rank(ascending=False) <= 3],
        ),
        (
            {"normalise": "total", "transform": "log10"},
            lambda data: np.log10(data.div(data.sum(axis=1), axis=0) * data.sum(axis=1).mean()),
        ),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_preprocessed_data_and_its_eigenvalues(options, preprocess):
    frame = make_plots()
    study = analyse_plots(frame, scale="none", **options)
    expected = preprocess(frame.set_index("name")[FEATURES])
    assert_table_close(get_table(study, "preprocessed_data").filter(FEATURES), expected)
    assert_close(
        get_table(study, "eigenvalues")["eigenvalue"][:3], ReferencePCA(expected, "none").eigenvalues[:3]
    )


def test_eigenvalue_intervals(default_case):
    table = get_table(default_case.study, "eigenvalue_intervals", n_components=2)
    assert_close(table["eigenvalue"], default_case.reference.eigenvalues[:2])
    log_draws = np.log(default_case.reference.bootstrap(1)[0])
    centre = 2 * np.log(table["eigenvalue"].iloc[0]) - log_draws.mean()
    # The two bootstraps draw different resamples. A 90% interval would be 17% narrower.
    lower, upper = np.log(table[["lower", "upper"]].iloc[0])
    assert (lower + upper) / 2 == pytest.approx(centre, abs=0.01)
    assert upper - lower == pytest.approx(2 * stats.t.ppf(0.975, 59 / 3) * log_draws.std(), rel=0.08)


def test_classification_and_class_summary(default_case):
    data, sites = default_case.reference.data, default_case.frame["site"]
    confusion = confusion_matrix(sites, cross_val_predict(make_classifier(3), data, sites, cv=FOLDS))
    params = {"label": "site", "n_components": 3, "testing": "folds"}

    metrics = get_table(default_case.study, "classification", **params)["value"]
    assert metrics["accuracy"] == pytest.approx(confusion.trace() / len(sites))
    assert metrics["majority_rate"] == pytest.approx(sites.value_counts(normalize=True).max())

    summary = get_table(default_case.study, "class_summary", **params).loc[SITES]
    assert_close(
        summary[["tested", "predicted", "correct"]].T,
        [confusion.sum(axis=1), confusion.sum(axis=0), confusion.diagonal()],
    )


def test_class_summary_holds_the_mean_scores(default_case):
    table = get_table(default_case.study, "class_summary", label="site", n_components=3, testing="all")
    expected = default_case.reference.scores[COMPONENTS].groupby(default_case.frame["site"].to_numpy()).mean()
    assert_close(table.filter(like="PC").loc[SITES], expected)


def test_baseline_accuracy():
    frame = make_plots(120)
    frame["depth"] += 3 * frame["depth"].std() * (frame["site"] == "north")
    frame["speed"] += 3 * frame["speed"].std() * (frame["site"] == "south")
    data, sites = frame[FEATURES], frame["site"]
    table = get_table(analyse_plots(frame), "baseline_accuracy", label="site", testing="folds")
    for predictors, accuracies in {
        "components": cross_val_score(make_classifier(2), data, sites, cv=FOLDS),
        "features": cross_val_score(LinearDiscriminantAnalysis(), data[["depth", "speed"]], sites, cv=FOLDS),
    }.items():
        assert_close(table.loc[predictors], [accuracies.mean(), accuracies.min(), accuracies.max()])


def test_discriminating_features(case):
    table = get_table(case.study, "discriminating_features", rows="1-3")
    data = case.reference.data
    expected = pd.DataFrame({"selected_mean": data[:3].mean(), "other_mean": data[3:].mean()})
    expected["standardised_difference"] = (expected["selected_mean"] - expected["other_mean"]) / data.std()
    assert_table_close(table, expected.sort_values("standardised_difference", key=abs, ascending=False))


def test_majority_rate_is_that_of_the_true_classes():
    frame = make_plots()
    frame["site"] = np.where(np.arange(60) % 5 < 2, "east", "north")  # unrelated, so "north" is overpredicted
    table = get_table(analyse_plots(frame), "classification", label="site", n_components=2, testing="folds")
    assert table["value"]["majority_rate"] == pytest.approx(0.6)


def test_a_wide_correlation_matrix_keeps_the_features_with_the_largest_loadings():
    data = make_measurements(150, 130).drop(columns="site")
    expected = (ReferencePCA(data).loadings.iloc[:, :5] ** 2).sum(axis=1).nlargest(100).index
    assert set(get_table(analyse_content(data), "correlation_matrix", max_features=100).index) == set(
        expected
    )


def test_a_range_filter_includes_both_ends():
    frame = make_plots()
    lower, upper = frame["mass"].sort_values().iloc[[10, 50]]
    table = get_table(analyse_plots(frame, ranges=[["mass", lower, upper]]), "preprocessed_data")
    assert (len(table), table["mass"].min(), table["mass"].max()) == (41, lower, upper)
