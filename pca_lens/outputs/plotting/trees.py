"""Dendrograms, and the label strips along their leaves."""

import numpy as np
lazy from scipy.cluster import hierarchy

from pca_core.arrays import Array, FloatArray
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.chart import Trace, build_line
from pca_lens.outputs.plotting.colouring import ColourEncoding


def compute_branches(linkage: FloatArray, heights: FloatArray) -> tuple[Array, FloatArray, FloatArray]:
    """Lay out the tree `linkage` (n - 1, 4), whose merges are at `heights` (n - 1,).

    Returns:
        The order (n,) of the leaves, which are at positions 0, 1, 2, ...; and the positions and the
        heights (n - 1, 5) of the four corners of each merge, followed by NaN to break the line.
    """
    order, children = hierarchy.leaves_list(linkage), linkage[:, :2].astype(int)
    positions = np.concatenate([np.argsort(order), np.zeros(len(linkage))])
    for node, pair in enumerate(children, len(order)):
        positions[node] = positions[pair].mean()
    node_heights, breaks = np.concatenate([np.zeros(len(order)), heights]), np.full(len(linkage), np.nan)
    left, right = children.T
    return (
        order,
        np.column_stack([positions[left], positions[left], positions[right], positions[right], breaks]),
        np.column_stack([node_heights[left], heights, heights, node_heights[right], breaks]),
    )


def build_tree_trace(x: FloatArray, y: FloatArray, **trace: str) -> Trace:
    """Draw the merges of `compute_branches`. Plotly's line simplification would drop the short ones."""
    line = {"color": style.GREY, "width": 1.2, "simplify": False}
    return build_line(x.ravel(), y.ravel(), style.GREY, **trace) | {"line": line}


def build_strip(colouring: ColourEncoding, rows: Array, names: list[str]) -> Trace:
    """Draw one line of cells, at positions 0, 1, 2, ..., in the colours of `rows`, which have `names`."""
    trace: Trace = {
        "type": "heatmap",
        "showscale": False,
        "hovertext": [colouring.build_hover_texts(names, rows).tolist()],
        "hoverinfo": "text",
    }
    if colouring.legend is None:
        assert colouring.numbers is not None
        minimum, maximum = colouring.get_range()
        scale = style.build_colour_scale(style.CONTINUOUS)
        return trace | {
            "z": colouring.numbers[rows][None],
            "zmin": minimum,
            "zmax": maximum,
            "colorscale": scale,
        }
    colours = [*map(style.get_colour, colouring.style_indices), style.GREY]  # a scale needs two colours
    return trace | {
        "z": colouring.legend.codes[rows][None],
        "zmin": 0,
        "zmax": len(colours) - 1,
        "colorscale": style.build_colour_scale(colours),
    }
