"""How well a classifier on the scores predicts a label."""

import pandas as pd

from pca_lens.analysis import Study, classification
from pca_lens.analysis.new_rows import build_typed_row
from pca_lens.analysis.study import get_component_names
from pca_lens.notes import Problem, quote_items
from pca_lens.outputs.classification import ClassificationView
from pca_lens.outputs.spec import TableSpec


class ClassificationMetrics(ClassificationView, TableSpec, frozen=True, tag="classification"):
    title = "Classification"

    def compute(self, study: Study) -> pd.DataFrame:
        evaluation = self.evaluate(study)
        lower, upper = evaluation.interval
        metrics = {
            "accuracy": evaluation.accuracy,
            "accuracy_lower": lower,
            "accuracy_upper": upper,
            "majority_rate": evaluation.majority_rate,
            "correct_count": evaluation.confusion.trace(),
            "tested_count": evaluation.confusion.sum(),
        }
        return pd.DataFrame({"value": metrics}).rename_axis("metric")


class ClassSummary(ClassificationView, TableSpec, frozen=True, tag="class_summary"):
    """Counts among the tested rows, and mean scores among all rows of each class."""

    title = "Results by class"
    column_titles = frozendict(
        {"class": "Class", "tested": "Tested", "predicted": "Predicted", "correct": "Correct"}
    )

    def compute(self, study: Study) -> pd.DataFrame:
        evaluation = self.evaluate(study)
        confusion, index = evaluation.confusion, pd.Index(evaluation.task.classes, name="class")
        counts = {
            "tested": confusion.sum(axis=1),
            "predicted": confusion.sum(axis=0),
            "correct": confusion.diagonal(),
        }
        names = [f"mean_{name}" for name in get_component_names(evaluation.scores.shape[1])]
        means = pd.DataFrame(evaluation.scores, columns=names).groupby(evaluation.true_classes).mean()
        return pd.DataFrame(counts, index).join(means.set_axis(index))

    def format_for_display(self, table: pd.DataFrame) -> pd.DataFrame:
        return super().format_for_display(table.rename(columns=lambda name: name.replace("mean_", "Mean ")))


class ClassPrediction(ClassificationView, TableSpec, frozen=True, tag="class_prediction"):
    """The class of one new row, and its scores in the fit that the decision regions show."""

    title = "Predicted class"
    column_titles = frozendict(row="Row", predicted="Predicted class")

    values: tuple[float, ...] = ()  # one for each input column, before preprocessing; () for the first row

    def compute(self, study: Study) -> pd.DataFrame:
        columns, evaluation = study.matrix.pipeline.required_columns, self.evaluate(study)
        if len(self.values) not in (0, len(columns)):
            raise Problem(f"values must have {len(columns)} entries, one for each of {quote_items(columns)}.")
        names, scores = study.matrix.get_row_names(evaluation.rows[:1]), evaluation.scores[:1]
        if self.values:
            rows = build_typed_row(study, self.values)
            names, scores = rows.names, evaluation.project_new_rows(rows)
        table = pd.DataFrame(scores, pd.Index(names, name="row"), get_component_names(scores.shape[1]))
        return table.assign(predicted=evaluation.task.classes[evaluation.predict(scores)[0]])


class BaselineAccuracy(ClassificationView, TableSpec, frozen=True, tag="baseline_accuracy"):
    """The accuracy over the splits of two components, and of the best pair of raw features."""

    title = "Accuracy against raw features"
    column_titles = frozendict(
        predictors="Predictors", mean="Accuracy (%)", minimum="Worst split (%)", maximum="Best split (%)"
    )

    def compute(self, study: Study) -> pd.DataFrame:
        scores = classification.compare_with_raw_features(study, self.get_task(study))
        accuracies = pd.DataFrame({"components": scores.components, "features": scores.features})
        columns = {"mean": accuracies.mean(), "minimum": accuracies.min(), "maximum": accuracies.max()}
        return pd.DataFrame(columns).rename_axis("predictors")

    def format_for_display(self, table: pd.DataFrame) -> pd.DataFrame:
        titles = {"components": "Two components", "features": "The best two features"}
        return super().format_for_display(100 * table.rename(index=titles))
