"""Labelled arrows from the origin."""

from collections.abc import Sequence

import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.outputs.plotting.chart import DECORATION, Label, Trace, build_line, build_segments
from pca_lens.outputs.plotting.text import escape_text


def build_arrows(
    tips: FloatArray, names: Sequence[str], colour: str, dash: str = "solid"
) -> tuple[Trace, tuple[Label, ...]]:
    """Return the arrows to `tips` (m, 2 or 3), and their labels."""
    labels = tuple(
        Label(escape_text(name, 30), tuple(tip), is_required=True, is_arrow=True)
        for name, tip in zip(names, tips.tolist(), strict=True)
    )
    segments = build_segments(np.zeros_like(tips), tips)
    if tips.shape[1] == 3:
        line = {"color": colour, "width": 4}
        return {"type": "scatter3d", "mode": "lines", **segments, "line": line, **DECORATION}, labels
    heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 10, 0] * len(tips), "color": colour}
    return build_line(segments["x"], segments["y"], colour, dash) | {
        "mode": "lines+markers",
        "marker": heads | {"opacity": 1, "line": {"width": 0}},
        "hovertext": [label.text for label in labels for _ in range(3)],
        "hoverinfo": "text+x+y",
        "unselected": {"marker": {"opacity": 1}},
    }, labels
