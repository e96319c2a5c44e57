"""The classification figures against scikit-learn pipelines."""

import numpy as np
import pandas as pd
from PIL import ImageColor
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import cross_val_predict, cross_val_score

from pca_lens import get_figure
from tests.outputs.reference import (
    FOLDS,
    SITES,
    ReferencePCA,
    analyse_plots,
    assert_close,
    assert_table_close,
    fit_reference,
    make_classifier,
    make_plots,
)
from tests.outputs.traces import (
    build_chart,
    get_coordinates,
    get_heatmap,
    get_pixels_at,
    get_points,
    get_trace,
)


def test_decision_regions_show_the_first_fold(default_case):
    data, sites = default_case.reference.data, default_case.frame["site"].to_numpy()
    train, test = next(FOLDS.split(data, sites))
    fit = ReferencePCA(data.iloc[train])
    scores = ((data - fit.data.mean()) / fit.divisors @ fit.eigenvectors[["PC1", "PC2"]]).to_numpy()
    classifier = LinearDiscriminantAnalysis().fit(scores[train], sites[train])
    errors = test[classifier.predict(scores[test]) != sites[test]]

    chart = build_chart(default_case.study, "decision_regions", label="site", n_components=2, testing="folds")
    figure = chart.figure
    assert_close(get_points(figure.data), scores)
    assert figure.layout.xaxis.title.text == f"PC1 ({fit.ratios['PC1']:.1%})"
    assert_close(get_coordinates(get_trace(figure, "test rows")), scores[test])
    assert_close(get_coordinates(get_trace(figure, "misclassified")), scores[errors])
    assert f"{len(errors)} of the {len(test)} test rows" in chart.caption

    # A point within one pixel of a boundary may have either colour.
    inner = scores[np.diff(np.sort(classifier.predict_proba(scores)))[:, -1] > 0.05]
    colours = [ImageColor.getrgb(get_trace(figure, site).marker.color) for site in classifier.predict(inner)]
    assert len(set(colours)) == 3
    assert_close(get_pixels_at(figure.layout.images[0], inner)[:, :3], colours)


def test_confusion_matrix_has_true_classes_in_rows(default_case):
    data, sites = default_case.reference.data, default_case.frame["site"]
    expected = confusion_matrix(sites, cross_val_predict(make_classifier(2), data, sites, cv=FOLDS))
    assert (expected != expected.T).any()
    chart = build_chart(default_case.study, "confusion_matrix", label="site", n_components=2, testing="folds")
    assert_table_close(get_heatmap(chart.figure), pd.DataFrame(expected, SITES, SITES))
    assert "True" in chart.figure.layout.yaxis.title.text
    assert f"{expected.trace()} of 59" in chart.caption


def test_accuracy_by_k(default_case):
    data, sites = default_case.reference.data, default_case.frame["site"]
    expected = [cross_val_score(make_classifier(k), data, sites, cv=FOLDS).mean() for k in range(1, 7)]
    chart = build_chart(default_case.study, "accuracy_by_k", label="site", testing="folds")
    curve, baseline = chart.figure.data
    assert_close(get_coordinates(curve).T, [range(1, 7), expected])
    assert_close(baseline.y, [sites.value_counts(normalize=True).max()] * 2)
    assert f"{max(expected):.1%} with k = {np.argmax(expected) + 1}" in chart.caption


def test_a_threshold_on_a_later_component_is_plotted_against_that_component():
    frame = make_plots().replace("east", "north")
    params = {"label": "site", "n_components": 3, "method": "threshold", "testing": "all"}
    figure = get_figure(analyse_plots(frame), "decision_regions", **params)
    assert_close(get_points(figure.data), fit_reference(frame).scores[["PC1", "PC3"]])
