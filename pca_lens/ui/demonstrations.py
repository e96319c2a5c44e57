"""The playground, the animation of PCA's stages, and the score plane that decodes points to images."""

from typing import Any

import numpy as np
import streamlit as st

from pca_core.arrays import Array
from pca_lens.analysis import Study
from pca_lens.analysis.study import format_axis_title
from pca_lens.notes import Problem, truncate_text
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.colouring import ColourEncoding
from pca_lens.outputs.plotting.images import ImageRenderer
from pca_lens.teaching.animation import plan_rotation
from pca_lens.teaching.playground import build_point_sets
from pca_lens.ui import controls
from pca_lens.ui.components import mount_component, pack_arrays
from pca_lens.ui.player import describe_image
from pca_lens.ui.results import compute_cached
from pca_lens.views import Display

MAX_POINT_COUNT = 2000
PLAYGROUND_CAPTION = (
    "Drag a point, press on empty space to add one, or tap one to remove it. The variance along the dashed "
    "line and the squared error (the grey strokes, over n − 1) always have the same sum, so PC1 is best "
    "at both."
)
_SCALING_TEXTS = {
    "standard": "Each feature is divided by its standard deviation, so that its unit does not matter.",
    "pareto": "Each feature is divided by the square root of its standard deviation.",
}


def show_playground() -> None:
    mount_component("playground", "playground", build_playground_data())
    st.caption(PLAYGROUND_CAPTION)


def show_animation(study: Study) -> None:
    colour = controls.get_view(Display, study).colour
    mount_component("animation", "animation", compute_cached(build_animation_data, study, colour))
    hint = " Choose Standardise in the sidebar to see the scaling too." if study.scale == "none" else ""
    st.caption(describe_animation(study) + hint)


def show_decoder(study: Study, renderer: ImageRenderer, indices: tuple[int, int]) -> None:
    """Show the plane of the components at `indices`, from 0."""
    colour = controls.get_view(Display, study).colour
    data = compute_cached(pack_decoder_data, study, renderer, indices, colour)
    mount_component("decoder", "decoder", data)
    st.caption(describe_decoder(study, indices))


def describe_animation(study: Study) -> str:
    count = len(study.features)
    start = f"It starts from 2 of the {count:,} features, and the rotation uses all." if count > 2 else ""
    return f"Both axes always have the same scale. {start}{_describe_sample(study)}"


def describe_decoder(study: Study, indices: tuple[int, int]) -> str:
    return (
        "Hover over a point to see its image, and drag anywhere to see what that position decodes to. These "
        f"two components explain {study.get_explained_ratio(indices):.1%} of the variance."
        f"{_describe_sample(study)}"
    )


def build_playground_data() -> dict[str, Any]:
    colours = {"points": style.BLUE, "axes": style.ORANGE, "line": style.PALETTE[2]}
    return {"presets": build_point_sets(), "colours": colours}


def build_animation_data(study: Study, colour: str | None) -> dict[str, Any]:
    """Return the data of web/animation.js, with the rows coloured by the column `colour`."""
    _check_plane(study)
    model, rows = study.model, _sample_rows(study)
    path, values = plan_rotation(model), study.matrix.values[rows]
    indices = path.feature_indices
    mirroring = "" if min(path.signs) > 0 else " The mirroring only sets the signs, which are arbitrary."
    stages = {
        "raw": ("Raw", "Each point is a row, on the axes of two of its features."),
        "centred": ("Centre", "Each feature's mean is subtracted, which moves the origin into the cloud."),
        "scaled": ("Scale", _SCALING_TEXTS.get(study.scale, "")),
        "rotated": ("Rotate", "The cloud is rotated until its widest direction, PC1, is horizontal."),
        "scores": (
            "Scores",
            f"These coordinates are the scores, with {study.get_explained_ratio([0, 1]):.1%} of the "
            f"variance.{mirroring}",
        ),
    }
    return {
        "stages": [
            {"name": name, "title": title, "text": text} for name, (title, text) in stages.items() if text
        ],
        "features": (values[:, indices] - model.mean[indices]).tolist(),
        "scores": model.transform(values, 2).tolist(),
        "mean": model.mean[indices].tolist(),
        "scale": model.scale[indices].tolist(),
        "cosines": path.cosines.tolist(),
        "signs": path.signs,
        "featureTitles": [truncate_text(study.feature_titles[index], 30) for index in indices],
        "componentTitles": [format_axis_title(model, index) for index in (0, 1)],
        "axisColour": style.ORANGE,
        "rows": _describe_rows(study, rows, colour),
    }


def pack_decoder_data(
    study: Study, renderer: ImageRenderer, indices: tuple[int, int], colour: str | None
) -> bytes:
    """Return the data of web/decoder.js for the components at `indices`."""
    _check_plane(study)
    model, rows = study.model, _sample_rows(study)
    header = {
        "image": describe_image(renderer, None),
        "sprite": renderer.render_sprite(study.matrix.values, rows),
        "names": study.matrix.get_row_names(rows),
        "scores": model.transform(study.matrix.values[rows], max(indices) + 1)[:, indices].tolist(),
        "titles": [format_axis_title(model, index) for index in indices],
        "componentNames": [f"PC{index + 1}" for index in indices],
        "rows": _describe_rows(study, rows, colour),
    }
    return pack_arrays(header, mean=model.mean, components=model.components[list(indices)] * model.scale)


def _check_plane(study: Study) -> None:
    study.variant.check_capabilities(["reconstruction"])
    if study.model.n_components < 2:
        raise Problem("This view needs two components, and the fit has one.")


def _sample_rows(study: Study) -> Array:
    """Return at most MAX_POINT_COUNT row indices, at random so that a periodic order cannot hide a group."""
    count = min(study.n_rows, MAX_POINT_COUNT)
    return np.sort(np.random.default_rng(0).choice(study.n_rows, count, replace=False))


def _describe_sample(study: Study) -> str:
    is_sampled = study.n_rows > MAX_POINT_COUNT
    return f" A random {MAX_POINT_COUNT:,} of the {study.n_rows:,} rows are drawn." if is_sampled else ""


def _describe_rows(study: Study, rows: Array, colour: str | None) -> dict[str, Any]:
    """Return the colour and the marker of each of `rows`, and the legend's (name, colour, marker) entries."""
    colouring = ColourEncoding.from_column(study, colour)
    symbols, entries = [], []
    if legend := colouring.legend:
        entries = [
            (truncate_text(name, 28), style.get_colour(index), style.get_symbol(index, False))
            for name, index in zip(legend.names, legend.style_indices, strict=True)
        ]
        symbols = [entries[code][2] for code in legend.codes[rows]]
    elif colouring.numbers is not None:
        ends = zip(colouring.get_range(), (style.CONTINUOUS[0], style.CONTINUOUS[-1]), strict=True)
        entries = [
            (f"{truncate_text(colouring.title, 28)} = {value:.4g}", end, "circle") for value, end in ends
        ]
    return {"colours": colouring.get_row_colours(rows), "symbols": symbols, "legend": entries}
