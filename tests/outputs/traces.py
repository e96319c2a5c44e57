"""Read the plotted values back from a Plotly figure."""

import base64
import io
from types import SimpleNamespace

import numpy as np
import pandas as pd
from PIL import Image

from pca_lens.outputs.figures import FIGURES
from pca_lens.outputs.plotting.rendering import render_for_screen
from pca_lens.outputs.spec import DEFAULT_CONTEXT
from pca_lens.specs import find_spec_type


def build_chart(study, name, context=DEFAULT_CONTEXT, **parameters):
    """Like `get_figure`, but return both `figure` and `caption`."""
    chart = render_for_screen(
        find_spec_type(name, FIGURES, "figure").from_dict(parameters).build(study, context)
    )
    return SimpleNamespace(figure=chart.build_figure(), caption=chart.caption)


def get_trace(figure, name):
    (trace,) = (trace for trace in figure.data if trace.name == name)
    return trace


def get_coordinates(trace, axes="xy"):
    return np.column_stack([np.asarray(trace[axis], dtype=float) for axis in axes])


def get_points(traces, axes="xy"):
    """Return the coordinates of the row markers in `traces`, indexed and sorted by row index."""
    frames = [
        pd.DataFrame(get_coordinates(trace, axes), trace.customdata)
        for trace in traces
        if trace.customdata is not None
    ]
    return pd.concat(frames).sort_index()


def get_arrow_tips(figure, dash="solid"):
    """Return the tips (m, 2) of the arrows with this line style, indexed by name, in drawing order."""
    (trace,) = (trace for trace in figure.data if trace.mode == "lines+markers" and trace.line.dash == dash)
    coordinates = get_coordinates(trace)
    assert not coordinates[::3].any(), "each arrow must start at the origin"
    return pd.DataFrame(coordinates[1::3], list(trace.hovertext[1::3]))


def get_heatmap(figure):
    layout = figure.layout
    return pd.DataFrame(figure.data[0].z, list(layout.yaxis.ticktext), list(layout.xaxis.ticktext))


def get_bars(figure):
    """Return horizontal bars as a table: one column a panel, named by its x axis title."""
    titles = [figure.layout[trace.xaxis.replace("x", "xaxis")].title.text for trace in figure.data]
    values = np.column_stack([trace.x for trace in figure.data])
    return pd.DataFrame(values, list(figure.layout.yaxis.ticktext), titles)


def decode_image(source):
    """Return the pixels (height, width[, channels]) of a PNG data URL."""
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2]))))


def get_pixels_at(image, points):
    """Return the RGBA values (m, 4) of a layout image at the data coordinates `points` (m, 2)."""
    pixels, (x, y) = decode_image(image.source), np.asarray(points).T
    height, width = pixels.shape[:2]
    rows = ((image.y - y) / image.sizey * height).astype(int).clip(0, height - 1)
    columns = ((x - image.x) / image.sizex * width).astype(int).clip(0, width - 1)
    return pixels[rows, columns]
