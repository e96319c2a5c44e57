"""Classification accuracy against the number of components."""

from dataclasses import replace

from pca_lens.analysis import Study, classification
from pca_lens.outputs.classification import ClassificationView
from pca_lens.outputs.figures.decision_regions import DecisionRegions
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.chart import Chart, Trace, build_axis, build_layout, build_line
from pca_lens.outputs.spec import DrawingContext, FigureSpec


class AccuracyCurve(ClassificationView, FigureSpec, frozen=True, tag="accuracy_by_k"):
    parent = DecisionRegions

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        # The curve is the same for every n_components, so all share one cache entry.
        accuracies = classification.compute_accuracy_curve(
            study, replace(self.get_task(study), n_components=1)
        )
        counts, majority_rate = accuracies.index.to_list(), self.evaluate(study).majority_rate
        is_threshold = self.method == "threshold"
        mode = "markers" if is_threshold else "lines+markers"
        shared: Trace = {"showlegend": True, "hoverinfo": "x+y"}
        traces = [
            build_line(counts, accuracies.to_numpy(), style.BLUE, name="accuracy", mode=mode, **shared),
            build_line(
                [counts[0], counts[-1]],
                [majority_rate] * 2,
                style.GREY,
                "dash",
                name="majority class",
                **shared,
            ),
        ]
        layout = build_layout(
            "Accuracy of a threshold on each component" if is_threshold else "Accuracy against k",
            context.height or 340,
            legend=style.LEGEND_BELOW,
            xaxis=build_axis(
                "Component" if is_threshold else "Components", tickformat="d", dtick=1 + counts[-1] // 15
            ),
            yaxis={"tickformat": ".0%", "hoverformat": ".1%"},
        )
        if is_threshold:
            best = (
                f"Each point uses one component alone, and PC{accuracies.idxmax()} does best at "
                f"{accuracies.max():.1%}"
            )
        else:
            best = f"Accuracy peaks at {accuracies.max():.1%} with k = {accuracies.idxmax()}"
        caption = f"{best}; choosing by this chart biases that figure upwards."
        return Chart("accuracy-by-k", traces, layout, caption)
