"""Scatter plot matrices of features and of scores."""

from collections.abc import Mapping

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_lens.analysis import Study, features
from pca_lens.analysis.downsampling import MAX_POINT_COUNT, downsample_points
from pca_lens.notes import Problem
from pca_lens.outputs.figures.correlation_heatmap import describe_largest_pair
from pca_lens.outputs.parameters import AUTO, Count, Flag, MultiChoice, Number, Parameter
from pca_lens.outputs.plotting import scatter, style
from pca_lens.outputs.plotting.chart import Chart, Layout, Trace, build_layout, escape_text, get_axis_id
from pca_lens.outputs.plotting.colouring import ColourEncoding, define_colour
from pca_lens.outputs.spec import DrawingContext, FigureSpec

_MAX_VARIABLE_COUNT, _MAX_DISCRETE_LEVEL_COUNT = 8, 40


class Pairplot(FigureSpec, frozen=True):
    page = "explore"

    colour: str | None = None
    common_axes: bool | None = None

    def draw_variables(
        self,
        study: Study,
        context: DrawingContext,
        variables: Mapping[str, FloatArray],
        noun: str,
        clause: str,
    ) -> Chart:
        """Plot each of `variables` against each. `noun` names them, and `clause` begins the caption."""
        columns, count = list(variables.values()), len(variables)
        colouring = ColourEncoding.from_column(study, self.colour)
        pairs = [(x, y) for y in range(count) for x in range(y)]
        sample = downsample_points(
            columns,
            colouring.codes,
            context.axis_ranges,
            sample_size=max(300, 2000 // len(pairs)),
            bin_count=480 // count,
        )
        rows = sample.drawn_rows
        hover_texts = colouring.build_hover_texts(study.matrix.get_row_names(rows), rows)
        traces, images = [], []
        jittered = [_add_jitter(values, rows, seed) for seed, values in enumerate(columns)]
        for x, y in pairs:
            axis_ids = get_axis_id("x", x), get_axis_id("y", y)
            shared: Trace = {"xaxis": axis_ids[0], "yaxis": axis_ids[1]}
            shared |= {} if (x, y) == pairs[0] else {"showlegend": False}
            traces += scatter.build_point_traces(
                [jittered[x], jittered[y]], rows, hover_texts, colouring, panel_count=len(pairs), **shared
            )
            images += scatter.build_density_images(sample, colouring, x, y, axis_ids)
        for index, values in enumerate(columns):
            traces += _build_histogram(
                values, colouring, get_axis_id("x", index), get_axis_id("y", count + index)
            )

        layout = colouring.build_layout() | _build_grid(variables, bool(self.common_axes))
        if colouring.legend and count > 2:
            layout["legend"] |= {"x": 1, "xanchor": "right"}  # in the empty corner
        layout |= {"images": images, "barmode": "stack", "bargap": 0.05, "dragmode": "select"}
        layout["meta"] = {"downsampled": study.n_rows > MAX_POINT_COUNT}
        caption = f"{clause}; drag over points to find them in every panel."
        if any(drawn is not values for drawn, values in zip(jittered, columns, strict=True)):
            caption += " Discrete values are jittered, so that equal rows do not hide each other."
            for trace in traces:
                if "hovertemplate" in trace:
                    trace["hovertemplate"] = "%{hovertext}<extra></extra>"
        caption += scatter.describe_downsampling(sample, study.n_rows)
        return Chart(
            f"pairs-of-{noun}",
            traces,
            build_layout(f"Pairplot of the {noun}", context.height or 520, **layout),
            caption,
        )


class FeaturePairplot(Pairplot, frozen=True, tag="pairplot"):
    features: tuple[str, ...] = ()

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        default = features.select_diverse_features(study, 4)
        return {
            "features": MultiChoice("Features", study.features, _MAX_VARIABLE_COUNT, default=default),
            "colour": define_colour(study),
            "common_axes": Flag("Common axes", default=False),
        }

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        if len(self.features) < 2:
            raise Problem("A pairplot needs at least two features.")
        indices = [study.matrix.feature_indices[name] for name in self.features]
        correlations = features.convert_to_correlations(features.compute_covariance_matrix(study, indices))
        clause = (
            f"Each panel plots two of {len(indices)} features, and a tilted cloud shows "
            f"correlation{describe_largest_pair(correlations, self.features)}"
        )
        variables = {
            name: study.matrix.values[:, index] for name, index in zip(self.features, indices, strict=True)
        }
        return self.draw_variables(study, context, variables, "features", clause)


class ScorePairplot(Pairplot, frozen=True, tag="score_pairplot"):
    n_components: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {
            "n_components": Number(
                "Components", 2, min(_MAX_VARIABLE_COUNT, study.model.n_components), default=4
            ),
            "colour": define_colour(study),
            "common_axes": Flag("Common axes", default=True),
        }

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        scores = study.get_reported_scores(self.n_components)
        variables = {study.get_axis_title(index): values for index, values in enumerate(scores.T)}
        clause = (
            "Scores are uncorrelated, so no cloud tilts, and each component spreads less than the one before"
        )
        if study.components.rotated_count:
            clause = "Rotated scores have unit variance, and a cloud tilts only if its components correlate"
        return self.draw_variables(study, context, variables, "components", clause)


def _add_jitter(values: FloatArray, rows: Array, seed: int) -> FloatArray:
    """Return `values` (n,), or a copy in which `rows` are jittered if they take few distinct values."""
    levels = np.unique(values[rows])
    if not 1 < len(levels) <= min(_MAX_DISCRETE_LEVEL_COUNT, len(rows) / 10):
        return values
    jittered = values.astype(float)
    spacing = np.median(np.diff(levels))
    jittered[rows] += spacing * np.random.default_rng(seed).uniform(-0.45, 0.45, len(rows))
    return jittered


def _build_grid(variables: Mapping[str, FloatArray], has_common_axes: bool) -> Layout:
    """Return an x axis for each column, a y axis for each row, and a further y axis for each histogram."""
    count = len(variables)
    layout: Layout = {"shapes": []}
    shared: Layout = {"zeroline": False, "nticks": 5, "tickfont": {"size": 12}, "tickangle": 0}
    shared["ticklabeloverflow"] = "hide past domain"  # where it would touch the next panel's
    if has_common_axes:
        minimum = min(values.min() for values in variables.values())
        maximum = max(values.max() for values in variables.values())
        shared["range"] = [minimum - 0.05 * (maximum - minimum), maximum + 0.05 * (maximum - minimum)]
    x_domains = [[index / count + 0.008, (index + 1) / count - 0.008] for index in range(count)]
    for index, name in enumerate(variables):
        x_id, y_domain = get_axis_id("x", index), [1 - x_domains[index][1], 1 - x_domains[index][0]]
        layout["shapes"] += [_build_frame(x_domain, y_domain) for x_domain in x_domains[: index + 1]]
        axis = shared | {
            "title": {"text": escape_text(name, 160 // count), "font": {"size": 13 if count <= 4 else 12}}
        }
        layout[get_axis_id("xaxis", index)] = axis | {
            "domain": x_domains[index],
            "anchor": get_axis_id("y", count - 1),
        }
        layout[get_axis_id("yaxis", count + index)] = {
            "domain": y_domain,
            "anchor": x_id,
            "visible": False,
            "fixedrange": True,
        }
        if index:
            layout[get_axis_id("yaxis", index)] = axis | {"domain": y_domain, "anchor": "x", "matches": x_id}
    return layout


def _build_frame(x_domain: list[float], y_domain: list[float]) -> Layout:
    corners = dict(zip(("x0", "x1", "y0", "y1"), x_domain + y_domain, strict=True))
    line = {"color": style.GREY, "width": 0.5}
    return {"type": "rect", **corners, "xref": "paper", "yref": "paper", "line": line, "layer": "below"}


def _build_histogram(values: FloatArray, colouring: ColourEncoding, x_id: str, y_id: str) -> list[Trace]:
    bin_count = 10 if len(values) < 100 else 20
    is_discrete = (values[:1000] % 1 == 0).all() and np.ptp(values) < 2 * bin_count
    if is_discrete:  # one bin for each integer, since others would leave empty bins between them
        bin_count = int(np.ptp(values)) + 1
    edges, counts = features.compute_histograms(values, colouring.codes, bin_count)
    centres = edges[0] + np.arange(bin_count) if is_discrete else (edges[1:] + edges[:-1]) / 2
    return [
        {
            "type": "bar",
            "x": centres,
            "y": group_counts.astype(np.int32),
            "xaxis": x_id,
            "yaxis": y_id,
            "marker": {"color": style.get_colour(style_index), "line": {"width": 0}},
            "legendgroup": str(code),
            "showlegend": False,
            "hoverinfo": "y",
        }
        for code, (group_counts, style_index) in enumerate(zip(counts, colouring.style_indices, strict=False))
    ]
