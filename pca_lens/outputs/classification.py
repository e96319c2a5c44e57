"""The parameters that all classification tables and figures share."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated

import msgspec

from pca_lens.analysis import Study, classification
from pca_lens.analysis.classification import Evaluation, Task, Testing
from pca_lens.analysis.classifiers import Method
from pca_lens.notes import Problem, SuggestedAction
from pca_lens.outputs.parameters import AUTO, Choice, Count, Flag, MultiChoice, Number, Parameter
from pca_lens.outputs.spec import View
from pca_lens.preprocessing.filters import USE_ALL_ROWS

METHOD_TITLES: dict[Method, str] = {
    "lda": "LDA",
    "centre": "Nearest centroid",
    "logistic": "Logistic regression",
    "neighbours": "Nearest neighbours",
    "threshold": "Threshold",
}
TESTING_TITLES: dict[Testing, str] = {
    "split": "One split",
    "repeated": "Repeated splits",
    "folds": "Cross-validation",
    "all": "All rows (no test)",
}


class ClassificationView(View, frozen=True):
    page = "classify"

    label: str = ""
    classes: tuple[str, ...] = ()  # empty for all
    method: Method = "lda"
    n_components: Count = AUTO
    testing: Testing | None = None
    test_percent: Annotated[int, msgspec.Meta(ge=5, le=50)] = 20
    seed: int = 0
    neighbours: int = 5
    threshold: float = 0.0
    learn_threshold: bool = False

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        labels = _get_labels(study)
        label = Choice("Label", dict(zip(labels, labels, strict=True)), default=labels[0])
        classes = MultiChoice(
            "Classes", study.matrix.get_categories(label.resolve(self.label)).present_levels, default=()
        )
        testing = classification.choose_testing(study, label.resolve(self.label))
        max_count = study.model.rank
        with suppress(Problem):  # it is raised again by `evaluate`, after the controls that can remedy it
            resolved = self.replace(label=label.resolve(self.label), classes=classes.resolve(self.classes))
            max_count = classification.get_max_component_count(study, resolved.get_task(study))
        title, default_count = ("On component", 1) if self.method == "threshold" else ("Components", 2)
        return {
            "label": label,
            "classes": classes,
            "method": Choice("Method", METHOD_TITLES),
            "n_components": Number(title, 1, max_count, default=default_count),
            "testing": Choice("Test", TESTING_TITLES, default=testing),
            "test_percent": Number("Test rows (%)", 5, 50, step=5),
            "seed": Number("Seed", 0, 10**6),
            "neighbours": Number("Neighbours", 1, 99),
            "learn_threshold": Flag("Learn the threshold"),
            "threshold": Number("Threshold", -1e15, 1e15, step=0.1),
        }

    def get_task(self, study: Study) -> Task:
        levels = study.matrix.get_categories(self.label).present_levels
        return Task(
            self.label,
            tuple(level for level in levels if level in self.classes or not self.classes),
            self.n_components,
            self.method,
            self.testing or classification.choose_testing(study, self.label),
            self.test_percent / 100,
            self.seed,
            self.neighbours,
            None if self.learn_threshold else self.threshold,
        )

    def evaluate(self, study: Study) -> Evaluation:
        return classification.evaluate_classifier(study, self.get_task(study))


def _get_labels(study: Study) -> list[str]:
    if labels := classification.get_classifiable_labels(study):
        return labels
    matrix = study.matrix
    is_filtered = study.n_rows + matrix.incomplete_row_count < matrix.table.n_rows
    raise Problem(
        f"Classification needs a label with 2 to {classification.MAX_CLASS_COUNT} classes among the rows in "
        "use, and there is none.",
        USE_ALL_ROWS
        if is_filtered
        else SuggestedAction("Try it on breast cancer", {"dataset": "breast-cancer"}),
    )
