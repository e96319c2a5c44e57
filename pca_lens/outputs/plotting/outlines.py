"""Each group's centroid and its hull or ellipse, in two or three dimensions."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.analysis import groups
from pca_lens.notes import quote_items
from pca_lens.outputs.parameters import format_level
from pca_lens.outputs.plotting import scatter, style
from pca_lens.outputs.plotting.chart import DECORATION, Trace, build_line
from pca_lens.outputs.plotting.colouring import Legend

type Outline = Literal["none", "centres", "hulls", "new", "mean"]

OUTLINE_TITLES: dict[Outline, str] = {
    "none": "None",
    "centres": "Centroids",
    "hulls": "Convex hulls",
    "new": "Prediction ellipses",
    "mean": "Confidence ellipses of the mean",
}


def build_outlines(
    coordinates: Sequence[FloatArray], legend: Legend | None, outline: Outline, level: float
) -> tuple[list[Trace], str]:
    """Return the traces for the groups of `legend`, or for all rows, and their sentences for the caption."""
    if outline == "none":
        return [], ""
    legend = legend or Legend(np.zeros(len(coordinates[0]), dtype=int), ["all rows"], [0])
    traces, skipped, is_3d = [], [], len(coordinates) == 3
    for code, (name, style_index) in enumerate(zip(legend.names, legend.style_indices, strict=True)):
        if style_index is None:
            continue
        points = np.column_stack([values[legend.codes == code] for values in coordinates])
        colour, shared = style.get_colour(style_index), {"legendgroup": str(code), "showlegend": False}
        centroid = scatter.build_marker_trace(
            points.mean(axis=0)[None], [f"centroid of {name}"], "", style.get_symbol(style_index), 14
        )
        centroid["marker"] |= {"color": colour, "line": {"color": style.TEXT, "width": 1.5}}
        traces.append(centroid | shared)
        if outline == "centres":
            continue
        vertices = (
            groups.compute_hull(points)
            if outline == "hulls"
            else groups.compute_ellipse(points, outline, level)
        )
        if vertices is None:
            skipped.append(name)
        else:
            traces.append(_build_surface(vertices, colour) | shared)
    shapes = "ellipsoids" if is_3d else "ellipses"
    sentences = {
        "centres": " Large markers are the group centroids.",
        "hulls": " Outlines are convex hulls, and large markers are centroids.",
        "new": f" Outlines are {format_level(level)} prediction {shapes}, and large markers are centroids.",
        "mean": f" Outlines are {format_level(level)} confidence {shapes} of the means (large markers).",
    }[outline]
    if skipped:
        sentences += f" Too few rows, or no spread in some direction, to draw one: {quote_items(skipped)}."
    return traces, sentences


def _build_surface(vertices: FloatArray, colour: str) -> Trace:
    x, y, *z = vertices.T.tolist()
    if not z:
        return build_line(x, y, colour, fill="toself", fillcolor=style.add_opacity(colour, 0.08))
    triangles = dict(zip("ijk", groups.triangulate_hull(vertices).T.tolist(), strict=True))
    return (
        {"type": "mesh3d", "x": x, "y": y, "z": z[0], "color": colour, "opacity": 0.18}
        | triangles
        | DECORATION
    )
