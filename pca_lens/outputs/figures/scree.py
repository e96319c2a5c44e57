"""The explained variance of each component, with the counts that the retention rules give."""

from collections.abc import Mapping

import numpy as np

from pca_lens.analysis import Study, retention
from pca_lens.analysis.reconstruction import compute_cumulative_ratios
from pca_lens.outputs.parameters import Choice, Count, Flag, Parameter
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.chart import Chart, Layout, Trace, build_axis, build_layout, build_line
from pca_lens.outputs.spec import DrawingContext, FigureSpec
from pca_lens.outputs.tables.retention import VARIANCE_TARGET

_LABEL_HEIGHT = 0.065  # as a fraction of the plot's height


class ScreePlot(FigureSpec, frozen=True, tag="scree"):
    page = "components"

    max_components: Count = 15  # up to three times as many are drawn if a rule retains more
    target: int = 80  # percent of the variance
    show_rules: bool = True
    cumulative: bool = True
    parallel_analysis: bool | None = None

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        is_quick = retention.is_parallel_analysis_affordable(study) or retention.is_parallel_analysis_done(
            study
        )
        flag: Parameter = Flag("Parallel analysis", default=is_quick and self.show_rules)
        if not study.variant.supports("sampling_inference"):
            flag = Choice(flag.label, {False: "Off"}, default=False)
        return {"target": VARIANCE_TARGET, "parallel_analysis": flag, "cumulative": Flag("Cumulative curve")}

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        model = study.model
        null = retention.run_parallel_analysis(study) if self.parallel_analysis else None
        counts = (
            retention.recommend_component_count(model, null, self.target / 100).counts
            if self.show_rules
            else {}
        )
        needed_count = min(max(counts.values(), default=0) + 1, 3 * self.max_components)
        count = min(model.n_components, max(self.max_components, needed_count))
        numbers, cumulative = np.arange(1, count + 1), 100 * compute_cumulative_ratios(study, count)
        hover: Trace = {"hovertemplate": "PC%{x}: %{y:.2f}%", "showlegend": True, "hoverinfo": "all"}
        traces = [
            {
                "type": "bar",
                "x": numbers,
                "y": np.diff(cumulative),
                "name": "explained variance",
                "marker": {"color": style.BLUE},
                **hover,
            },
        ]
        if self.cumulative:
            traces.append(
                build_line(
                    numbers, cumulative[1:], style.ORANGE, name="cumulative", mode="lines+markers", **hover
                )
            )
        if null:
            traces.append(
                build_line(numbers, 100 * null.limits[:count], style.TEXT, "dot", name="noise (95%)", **hover)
            )
        labels = self._group_rule_labels(counts, count)
        layout = build_layout(
            "Scree plot",
            context.height or 380,
            xaxis=build_axis("Component", dtick=1 + count // 21, showgrid=False, range=[0.4, count + 0.6]),
            yaxis=build_axis(
                "Explained variance (%)", rangemode="tozero", domain=[0, 1 - _LABEL_HEIGHT * len(labels)]
            ),
            legend=style.LEGEND_BELOW,
            showlegend=self.show_rules,
            **_build_rule_marks(labels, count),
        )
        caption = (
            f"PC1 explains {cumulative[1]:.1f}% of the variance, and the first two components "
            f"{100 * study.get_explained_ratio([0, 1]):.1f}%."
        )
        caption += " The line is the cumulative sum of the bars." * self.cumulative
        if count < model.n_components:
            caption += f" Shown are the first {count} of {model.n_components:,}."
        return Chart("scree", traces, layout, caption)

    def _group_rule_labels(self, counts: dict[str, int], max_count: int) -> list[tuple[int, str]]:
        """Rules that agree share a label, two at a time so that it fits a phone."""
        labels = []
        for count in sorted({count for count in counts.values() if count <= max_count}):
            titles = [
                f"{self.target}% of the variance"
                if rule == "variance_target"
                else rule.replace("_", " ").capitalize()
                for rule in counts
                if counts[rule] == count
            ]
            labels += [(count, ", ".join(titles[start : start + 2])) for start in range(0, len(titles), 2)]
        return labels


def _build_rule_marks(labels: list[tuple[int, str]], component_count: int) -> Layout:
    shapes, annotations, top = dict[float, Layout](), [], 1.0
    # Each label is one line lower than the previous. Right-aligned labels are laid out from the right,
    # so that no vertical line crosses a label.
    left_aligned = [(count, text, "left") for count, text in labels if count < 0.6 * component_count]
    right_aligned = [
        (count, text, "right") for count, text in reversed(labels) if count >= 0.6 * component_count
    ]
    for count, text, anchor in left_aligned + right_aligned:
        x, line = count + 0.5, {"color": style.GREY, "dash": "dot", "width": 1.5}
        shapes.setdefault(
            x, {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": top, "yref": "paper", "line": line}
        )
        label = {"text": f"{text}: <b>{count}</b>", "showarrow": False, "font": {"size": 12}}
        annotations.append({"x": x, "y": top, "yref": "paper", "xanchor": anchor, "yanchor": "top", **label})
        top -= _LABEL_HEIGHT
    return {"shapes": list(shapes.values()), "annotations": annotations}
