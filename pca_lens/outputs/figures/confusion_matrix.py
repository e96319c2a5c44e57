"""True against predicted classes."""

import pandas as pd

from pca_lens.analysis import Study
from pca_lens.outputs.classification import ClassificationView
from pca_lens.outputs.figures.decision_regions import DecisionRegions
from pca_lens.outputs.plotting import basic
from pca_lens.outputs.plotting.chart import Chart
from pca_lens.outputs.spec import DrawingContext, FigureSpec


class ConfusionMatrix(ClassificationView, FigureSpec, frozen=True, tag="confusion_matrix"):
    parent = DecisionRegions

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        evaluation = self.evaluate(study)
        confusion, classes, split_count = (
            evaluation.confusion,
            evaluation.task.classes,
            len(evaluation.accuracies),
        )
        heatmap = basic.build_heatmap(
            pd.DataFrame(confusion, classes, classes),
            "Confusion matrix",
            is_signed=False,
            number_format=".0f",
            x_title="Predicted class",
            y_title="True class",
        )
        summed = f", summed over {split_count} splits" if split_count > 1 else ""
        caption = (
            f"The diagonal holds the correct predictions: {confusion.trace():,} of "
            f"{confusion.sum():,}{summed}."
        )
        return Chart("confusion", *heatmap, caption)
