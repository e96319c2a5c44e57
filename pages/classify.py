"""Classifiers on the components, or regression for a numeric label, tested on held-out rows."""

from collections import Counter
from functools import partial

import numpy as np
import streamlit as st

from pca_core.separation import MAX_CANDIDATE_COUNT
from pca_lens.analysis import classification
from pca_lens.analysis.classification import Evaluation
from pca_lens.analysis.classifiers import MAX_TRAINING_ROW_COUNTS
from pca_lens.notes import quote_items, quote_text
from pca_lens.outputs.figures.accuracy_by_k import AccuracyCurve
from pca_lens.outputs.figures.confusion_matrix import ConfusionMatrix
from pca_lens.outputs.figures.decision_regions import DecisionRegions
from pca_lens.outputs.spec import DrawingContext
from pca_lens.outputs.tables.classification import BaselineAccuracy, ClassSummary
from pca_lens.ui import charts, controls, messages, new_rows, regression, role_controls, tables
from pca_lens.ui.results import get_current_study

study = get_current_study()


def show_task_controls() -> DecisionRegions:
    task = controls.ViewControls(DecisionRegions, study)
    with controls.create_row():
        regression.show_target_control(study, task.view.label)
        task.show("classes", placeholder="All")
        task.show("method", width=170)
        task.show("n_components", width=140)
        task.show("testing", width=170)
        with st.popover("Options"):
            task.show("test_percent", "seed")
            role_controls.show_subject_control(study)
            if task.view.method == "neighbours":
                task.show("neighbours")
            if task.view.method == "threshold":
                task.show("learn_threshold")
                task.show("threshold", disabled=task.view.learn_threshold)
    return task.view


def show_metrics(evaluation: Evaluation) -> None:
    task, (lower, upper), training_count = evaluation.task, evaluation.interval, len(evaluation.fold.train)
    titles = {
        "all": "Accuracy on the training rows",
        "repeated": f"Mean accuracy, {len(evaluation.accuracies)} splits",
    }
    st.metric(titles.get(task.testing, "Accuracy on test rows"), f"{evaluation.accuracy:.2%}")
    st.caption(
        f"{evaluation.confusion.trace():,} of {evaluation.confusion.sum():,} correct; "
        f"{'range' if task.testing == 'repeated' else '95% interval'} {lower:.1%} to {upper:.1%}."
    )
    st.metric("Majority class", f"{evaluation.majority_rate:.2%}")
    if task.method == "threshold":
        lower_class, threshold = (
            task.classes[1 - evaluation.classifier.upper_class],
            evaluation.classifier.threshold,
        )
        messages.show_caption(
            f"A row is classified as {quote_text(lower_class)} when PC{task.n_components} is below "
            f"{threshold:.4g}."
        )
    if task.testing == "all":
        st.caption("Scored on its own training rows, as exams do. New rows will do worse.")
    else:
        folds = f", in each of {classification.FOLD_COUNT} folds" if task.testing == "folds" else ""
        st.caption(
            f"Preprocessing, the PCA and the classifier saw only the {training_count:,} training rows{folds}."
        )
    if evaluation.subject_count:
        messages.show_caption(
            f"Rows with the same {quote_text(study.matrix.subject)} stay on one side of every split."
        )
    if training_count > (limit := MAX_TRAINING_ROW_COUNTS.get(task.method, training_count)):
        st.caption(f"This classifier was trained on a sample of {limit:,} of them.")


def show_confusion(spec: DecisionRegions) -> None:
    matrix_column, table_column = st.columns(2, gap="medium")
    with matrix_column:
        charts.show_figure(study, spec.derive(ConfusionMatrix))
    with table_column:
        st.markdown("**By class**")
        tables.show_table(study, spec.derive(ClassSummary), "%.4f")


def show_baseline(spec: DecisionRegions) -> None:
    tables.show_table(study, spec.derive(BaselineAccuracy), "%.2f")
    pairs = classification.compare_with_raw_features(study, spec.get_task(study)).pairs
    pair, frequency = Counter(pairs).most_common(1)[0]
    count = min(len(study.features), MAX_CANDIDATE_COUNT)
    splits = f", in {frequency} of {len(pairs)} splits" if len(pairs) > 1 else ""
    subset = "" if count == len(study.features) else f" of the {count:,} features that do best alone"
    substitution = (
        " LDA replaces the threshold, which takes one number." if spec.method == "threshold" else ""
    )
    messages.show_caption(
        f"Fisher's criterion on the training rows chose {quote_items(pair)}{splits}. It compared all "
        f"{count * (count - 1) // 2:,} pairs{subset}.{substitution}"
    )


def show_predictions(evaluation: Evaluation) -> None:
    new_rows.show_new_row_controls(study)
    if rows := new_rows.get_new_rows(study):
        scores = evaluation.project_new_rows(rows)
        predictions = np.array(evaluation.task.classes)[evaluation.predict(scores)]
        has_outlier = new_rows.show_new_row_table(
            study, rows, {"Predicted class": predictions, "PC1": scores[:, 0], "PC2": scores[:, 1]}
        )
        if len(predictions) == 1 and not has_outlier:
            st.success(messages.escape_markdown(f"This row is classified as {quote_text(predictions[0])}."))


def show_classification() -> None:
    spec = show_task_controls()
    chart_column, metrics_column = st.columns([7, 2], gap="medium")
    with chart_column:
        charts.show_scatter_figure(
            study, spec, DrawingContext(new_rows=new_rows.get_new_rows(study)), zoom_key=spec
        )
    evaluation = spec.evaluate(study)
    with metrics_column:
        show_metrics(evaluation)
    controls.show_tabs(
        "classify_tab",
        {
            "Confusion matrix": partial(show_confusion, spec),
            "Accuracy against k": partial(charts.show_figure, study, spec.derive(AccuracyCurve)),
            "Against raw features": partial(show_baseline, spec),
            "New rows": partial(show_predictions, evaluation),
        },
    )


is_regression = regression.is_regression_selected(study)
with messages.explain_unavailable():
    if is_regression:
        regression.show_regression(study)
    else:
        show_classification()
if not (is_regression or classification.get_classifiable_labels(study)):
    st.page_link("pages/data.py", label="Make a column a label", icon=":material/table:")
    st.page_link(
        "pages/projection.py", label="Lasso rows and name them as a group", icon=":material/gesture:"
    )
