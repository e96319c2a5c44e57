"""The components that reconstruct rows in the browser while a slider is dragged."""

from typing import Any

import numpy as np
import streamlit as st

from pca_core.arrays import FloatArray
from pca_lens.analysis import Study, reconstruction
from pca_lens.analysis.features import find_curve_axis
from pca_lens.analysis.reconstruction import Decomposition
from pca_lens.export.summary import build_file_stem
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.images import ImageRenderer
from pca_lens.reading.table import Photo
from pca_lens.ui.components import mount_component, pack_arrays
from pca_lens.ui.results import compute_cached
from pca_lens.ui.session_state import get_session
from pca_lens.ui.tables import get_digit_count

type Payload = tuple[dict[str, Any], dict[str, FloatArray]]  # the arguments of `pack_arrays`

_MAX_BAR_COUNT, _MIXER_COMPONENT_COUNT = 30, 6
_MAX_CURVE_POINT_COUNT, _MAX_CURVE_VALUE_COUNT = 1000, 350_000


def show_player(
    study: Study,
    decomposition: Decomposition,
    n_components: int,
    renderer: ImageRenderer | None,
    photo: Photo | None = None,
) -> None:
    """Show the Components slider, set to `n_components`, with the reconstruction that follows it."""
    page_state = get_session().page_state
    # Returning the slider's own value to it would resend all the pixels.
    if page_state.get("slider_value") != n_components:
        page_state["slider_start"] = n_components

    def handle_slide(event: dict[str, int]) -> None:
        page_state["slider_value"] = event["k"]
        get_session().update({"reconstruction.n_components": event["k"]})

    data = compute_cached(
        _pack_player_data,
        study,
        decomposition,
        renderer,
        photo,
        page_state["slider_start"],
        get_digit_count(),
        is_private=True,
    )
    mount_component("player", "player", data, slide=handle_slide)


def forget_slider_value() -> None:
    """Call this in a run without the player, so that the next one starts from the project's value."""
    get_session().page_state.pop("slider_value", None)


def show_mixer(study: Study, decomposition: Decomposition, renderer: ImageRenderer) -> None:
    """Show an image as a linear combination of eigenimages, with a slider for each leading score."""
    count = min(_MIXER_COMPONENT_COUNT, study.model.rank)
    header = {
        "image": describe_image(renderer, None),
        "standardDeviations": np.sqrt(study.model.explained_variance[:count]).tolist(),
        "eigenimages": [
            renderer.render_eigenvector(component) for component in study.model.components[:count]
        ],
    }
    data = pack_arrays(
        header,
        original=decomposition.original,
        mean=decomposition.mean,
        components=decomposition.components[:count],
        scores=decomposition.scores[0, :count],
    )
    mount_component("mixer", "mixer", data)
    st.caption(
        "Every image is the mean plus its scores times the eigenimages. Move a slider to shift this one "
        "along a "
        f"component; the first {count} carry {study.get_explained_ratio(range(count)):.1%} of the variance."
    )


def describe_model(
    study: Study,
    decomposition: Decomposition,
    renderer: ImageRenderer | None,
    photo: Photo | None,
    start: int,
    digit_count: int,
) -> Payload:
    """Return the part of the player's data that is the same for every row. `start` is the slider's value."""
    count = len(decomposition.components)
    header: dict[str, Any] = {
        "start": start,
        "digitCount": digit_count,
        "study": study.serial_number,
        "meanErrors": reconstruction.compute_mean_errors(study, count).tolist(),
        "explainedRatios": reconstruction.compute_cumulative_ratios(study, count).tolist(),
        "storageRatios": reconstruction.compute_storage_ratios(study, count).tolist(),
        "subject": "photo" if photo else "image" if renderer else "row",
        "fileStem": build_file_stem(study, "k") if photo else None,
        "colours": {"row": style.ORANGE, "mean": style.BLUE, "original": style.GREY},
    }
    if renderer:
        header["image"] = describe_image(renderer, photo)
        return header, {"components": decomposition.components, "mean": decomposition.mean}
    # A table's values are sent as float64, since in float32 a timestamp would lose its seconds.
    step = _get_feature_step(decomposition)
    header["values"] = {
        "step": step,
        "names": study.features[::step],
        "mean": decomposition.mean[::step].tolist(),
        "spans": np.abs(study.matrix.values[:: study.n_rows // 1000 + 1, ::step]).max(axis=0).tolist(),
        "curve": find_curve_axis(study) is not None or len(study.features) > _MAX_BAR_COUNT,
    }
    return header, {"components": decomposition.components[:, ::step]}


def describe_row(decomposition: Decomposition, is_image: bool) -> Payload:
    """Return the remainder of the player's data."""
    original, noisy = decomposition.original, decomposition.noisy
    header = {
        "errors": decomposition.compute_errors().tolist(),
        "noiseError": np.mean((noisy - original) ** 2),
    }
    arrays = {"scores": decomposition.scores}
    if not is_image:
        return header | {"original": original[0, :: _get_feature_step(decomposition)].tolist()}, arrays
    return header, arrays | {"original": original} | ({} if noisy is original else {"noisy": noisy})


def _get_feature_step(decomposition: Decomposition) -> int:
    """Return the interval between the features that a curve shows. The errors are those of all features."""
    count, feature_count = decomposition.components.shape
    return -(-feature_count // min(_MAX_CURVE_POINT_COUNT, _MAX_CURVE_VALUE_COUNT // count))


def _pack_player_data(
    study: Study,
    decomposition: Decomposition,
    renderer: ImageRenderer | None,
    photo: Photo | None,
    start: int,
    digit_count: int,
) -> bytes:
    header, arrays = describe_model(study, decomposition, renderer, photo, start, digit_count)
    row_header, row_arrays = describe_row(decomposition, renderer is not None)
    return pack_arrays(header | row_header, **arrays, **row_arrays)


def describe_image(renderer: ImageRenderer, photo: Photo | None) -> dict[str, Any]:
    size = photo or renderer.shape
    return {
        "height": size.height,
        "width": size.width,
        "tile": vars(renderer.shape),
        "byColumns": renderer.is_column_major,
        "black": renderer.black,
        "white": renderer.white,
        "diverging": style.interpolate_colours(style.DIVERGING, np.linspace(0, 1, 255))
        .round()
        .astype(int)
        .tolist(),
    }
