"""The style of all charts. Its colours reach a contrast of 3:1 on both the light and the dark theme."""

from collections.abc import Iterable, Sequence

import numpy as np

from pca_core.arrays import Array

# Okabe and Ito's hues, darkened for contrast against white, and a few more. Markers differ as well.
PALETTE = (
    *("#1f77c4", "#d9620b", "#009670", "#c4669c", "#a98600"),
    *("#2f9bc0", "#8566cc", "#d1444f", "#6f9420", "#a5714e"),
)
SYMBOLS = (
    *("circle", "square", "diamond", "triangle-up", "cross"),
    *("triangle-left", "triangle-down", "bowtie", "pentagon", "hourglass"),
)
SYMBOLS_3D = ("circle", "square", "diamond", "cross", "circle-open", "square-open", "diamond-open", "x")
BLUE, ORANGE, GREY = PALETTE[0], PALETTE[1], "#80868f"
DIVERGING = ("#2166ac", "#86b6d8", "#f3f3f1", "#eda283", "#b2182b")
SEQUENTIAL = ("#f3f3f1", "#86b6d8", "#2166ac")
LIGHT_DIVERGING = ("#5a9bd2", "#f3f3f1", "#ea7f62")  # light enough for black text
CONTINUOUS = ("#6a4fc4", "#2a7fc0", "#159a80", "#8a9420", "#e0700f")  # for points
TEXT = "#1c2330"  # plot.js replaces this by the page's text colour
LEGEND_BELOW = {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom"}

_AXIS = {
    "gridcolor": "rgba(128,134,143,0.18)",
    "zerolinecolor": "rgba(128,134,143,0.5)",
    "automargin": True,
    "ticklabelstandoff": 4,
    "title": {"standoff": 8, "font": {"size": 15}},
}
_AXIS_3D = {
    "gridcolor": "rgba(128,134,143,0.4)",
    "showbackground": False,
    "zerolinecolor": GREY,
    "nticks": 6,
    "tickfont": {"size": 11},
    "title": {"font": {"size": 14}},
}
TEMPLATE = {
    "layout": {
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"size": 14},
        "title": {
            "x": 0,
            "xref": "container",
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 8, "l": 2},
            "font": {"size": 16, "weight": 600},
        },
        "margin": {"l": 10, "r": 10, "t": 40, "b": 10},
        "legend": {
            "itemsizing": "constant",
            "tracegroupgap": 0,
            "title": {"font": {"size": 14, "weight": 600}},
        },
        "hovermode": "closest",
        "newselection": {"line": {"color": GREY, "width": 2}},
        "selectiondefaults": {"line": {"color": GREY, "width": 2}, "opacity": 1},
        "hoverlabel": {"namelength": -1},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "scene": {"xaxis": _AXIS_3D, "yaxis": _AXIS_3D, "zaxis": _AXIS_3D},
    }
}


def get_colour(style_index: int | None) -> str:
    return GREY if style_index is None else PALETTE[style_index % len(PALETTE)]


def get_symbol(style_index: int | None, is_3d: bool = False) -> str:
    if style_index is None:
        return "circle-open"
    symbols = SYMBOLS_3D if is_3d else SYMBOLS
    # Each further cycle through the palette pairs the colours with other symbols.
    return symbols[(style_index + style_index // len(PALETTE)) % len(symbols)]


def build_colour_scale(colours: Sequence[str]) -> list[tuple[float, str]]:
    return [(index / (len(colours) - 1), colour) for index, colour in enumerate(colours)]


def convert_to_rgb(colours: Iterable[str]) -> Array:
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], dtype=float)


def add_opacity(colour: str, opacity: float) -> str:
    red, green, blue = convert_to_rgb([colour])[0].astype(int)
    return f"rgba({red},{green},{blue},{opacity})"


def interpolate_colours(colours: Sequence[str], fractions: Array) -> Array:
    """Return RGB values (..., 3) at `fractions` from 0 to 1 along the scale `colours`."""
    stops = np.linspace(0, 1, len(colours))
    return np.stack([np.interp(fractions, stops, channel) for channel in convert_to_rgb(colours).T], axis=-1)
