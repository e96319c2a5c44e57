"""Images, or the rows of any table, reconstructed from k components."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import streamlit as st

from pca_lens.analysis import reconstruction
from pca_lens.analysis.reconstruction import Decomposition
from pca_lens.notes import SuggestedAction, format_count
from pca_lens.outputs.figures.reconstruction_curves import ReconstructedRow, ReconstructionErrorCurve
from pca_lens.outputs.figures.reconstruction_error import ReconstructionError
from pca_lens.outputs.parameters import Choice
from pca_lens.outputs.plotting.images import ImageRenderer
from pca_lens.reading.table import Photo
from pca_lens.ui import charts, controls, demonstrations, images, messages, player, row_controls, tables
from pca_lens.ui.results import compute_cached, get_current_study
from pca_lens.ui.session_state import get_session
from pca_lens.views import GALLERY_SIZE, Display, ReconstructionView

study = get_current_study()
matrix, model = study.matrix, study.model
view_controls = controls.ViewControls(ReconstructionView, study)
view = view_controls.view.validate(study)
row_index, n_components = matrix.find_row(view.row) or 0, view.n_components or 0


def decompose_rows(photo: Photo | None = None) -> Decomposition:
    """Decompose all rows of `photo`, or else the selected row."""
    index = None if photo else row_index
    return compute_cached(reconstruction.decompose_rows, study, index, view.noise / 100, is_private=True)


def show_error_curve_button() -> None:
    charts.show_save_button(study, view.derive(ReconstructionErrorCurve), "Edit and save the error curve")


def show_photo(photo: Photo, renderer: ImageRenderer) -> None:
    def show_controls() -> None:
        patch = study.options.reading.patch
        titles = {
            side: f"{side} × {side} patches" if side else "Rows" for side in sorted({0, 4, 8, 16, patch})
        }
        controls.show_control("patch", Choice("Cut the photo into", titles), patch, width=180)
        view_controls.show("noise", is_slider=True, width=170)
        if size := photo.file_size:
            st.caption(
                f"Scaled down from {size[0]} × {size[1]} to {photo.width} × {photo.height} pixels. The "
                "errors and the download are of that size.",
                width=330,
            )

    def show_slider() -> None:
        with controls.create_row():
            show_controls()
        player.show_player(study, decompose_rows(photo), n_components, renderer, photo)
        st.caption(
            "The photo's rows or patches share a few patterns; in the difference, red is too dark and blue "
            "too light."
        )
        show_error_curve_button()

    def show_grid() -> None:
        with controls.create_row():
            counts = show_count_control()
            show_controls()
        show_reconstruction_grid(renderer, counts, photo)

    controls.show_tabs("reconstruct_tab", {"Slider": show_slider, "Reconstructions by k": show_grid})


def show_images(renderer: ImageRenderer) -> None:
    tabs = {
        "Slider": show_image_slider,
        "Reconstructions by k": show_image_grid,
        "Eigenimages": show_eigenimages,
        "Linear combination": show_mixer,
        "Score plane": show_score_plane,
    }
    controls.show_tabs("reconstruct_tab", {title: partial(show, renderer) for title, show in tabs.items()})


@contextmanager
def show_image_controls(renderer: ImageRenderer, has_gallery: bool = True) -> Iterator[None]:
    """Show the controls that all tabs have, around those of the enclosed block."""
    with controls.create_row():
        filterable = {*matrix.grouping_labels, *dict(study.options.preprocessing.keep)} & {
            *matrix.table.names
        }
        if label := next((name for name in matrix.labels if name in filterable), None):
            row_controls.show_group_filter(matrix.table, label, "Fit on these classes", width=220)
        if has_gallery:
            view_controls.show("gallery_page", width=130)
        yield
        show_image_options(renderer)
    if has_gallery:
        show_gallery(renderer)


def show_gallery(renderer: ImageRenderer) -> None:
    rows = range((view.gallery_page - 1) * GALLERY_SIZE, min(view.gallery_page * GALLERY_SIZE, study.n_rows))
    images.show_images(
        "gallery",
        compute_cached(images.render_rows, study, renderer, rows),
        size=32,
        selected_index=row_index - rows.start,
        on_select=lambda index: get_session().update(
            {"reconstruction.row": matrix.get_row_number(rows[index])}
        ),
    )


def show_image_slider(renderer: ImageRenderer) -> None:
    with show_image_controls(renderer):
        view_controls.show("noise", is_slider=True, width=170)
    player.show_player(study, decompose_rows(), n_components, renderer)
    messages.show_caption(
        f"This is {matrix.format_row_name(row_index)}, one of {study.n_rows:,} images. In the difference, "
        "red marks what the reconstruction lacks and blue what it has too much of."
    )
    show_error_curve_button()


def show_image_grid(renderer: ImageRenderer) -> None:
    with show_image_controls(renderer):
        view_controls.show("noise", is_slider=True, width=150)
        counts = show_count_control()
    show_reconstruction_grid(renderer, counts)


def show_mixer(renderer: ImageRenderer) -> None:
    with show_image_controls(renderer):
        decomposition = compute_cached(reconstruction.decompose_rows, study, row_index, 0, is_private=True)
    player.show_mixer(study, decomposition, renderer)


def show_score_plane(renderer: ImageRenderer) -> None:
    with show_image_controls(renderer, has_gallery=False):
        if view.y:
            view_controls.show("x", "y", width=112)
    with messages.explain_unavailable():
        demonstrations.show_decoder(study, renderer, (view.x - 1, view.y - 1))


def show_table_row() -> None:
    with controls.create_row():
        if study.n_rows <= controls.MAX_OPTION_COUNT:
            names = dict(zip((matrix.row_indices + 1).tolist(), matrix.get_row_names(), strict=True))
            controls.show_control(
                "reconstruction.row", Choice("Row", names), matrix.get_row_number(row_index), width=240
            )
        else:
            view_controls.show("row", width=170)
        messages.show_action(
            SuggestedAction("See it on handwritten digits", {"dataset": "digits"}), type="tertiary"
        )
    player.show_player(
        study, compute_cached(reconstruction.decompose_rows, study, row_index), n_components, None
    )
    units = "in the features' own units" if matrix.pipeline.preserves_units else "after preprocessing"
    messages.show_caption(
        f"Grey is {matrix.format_row_name(row_index)} and orange its reconstruction, {units}; with no "
        "components it "
        "is the mean row."
    )
    with controls.create_row():
        charts.show_save_button(study, view.derive(ReconstructedRow), "Edit and save the reconstruction")
        show_error_curve_button()
    charts.show_figure(study, ReconstructionError())


def show_image_options(renderer: ImageRenderer) -> None:
    display = controls.ViewControls(Display, study)
    with st.popover("Image"):
        display.show("dark_on_light")
        if not matrix.table.photo:
            display.show("by_columns")
            pixel_count = len(study.features) // renderer.shape.channels
            widths = {width: str(width) for width in range(1, pixel_count + 1) if pixel_count % width == 0}
            controls.show_control("image_width", Choice("Width", widths), renderer.shape.width)


def show_count_control() -> tuple[int, ...]:
    """Show the control of the grid's component counts, and return them."""
    max_count = reconstruction.get_max_component_count(study)
    defaults = (
        (30, 60, 100, 150, 200)
        if max_count >= 200
        else (1, 5, 10, 20, 30)
        if max_count >= 10
        else range(1, 6)
    )
    text = view.compared_counts or ", ".join(str(count) for count in defaults if count <= max_count)
    controls.show_text_input("Numbers of components", "reconstruction.compared_counts", text, width=200)
    counts = dict.fromkeys(min(int(token), max_count) for token in re.findall(r"[0-9]{1,9}", text))
    return tuple(counts)[:12]


def show_reconstruction_grid(
    renderer: ImageRenderer, counts: tuple[int, ...], photo: Photo | None = None
) -> None:
    grid = compute_cached(
        images.build_reconstruction_grid,
        study,
        decompose_rows(photo),
        renderer,
        photo,
        counts,
        tables.get_digit_count(),
        is_private=True,
    )
    target, condition = (" against the clean original", ", without noise") if view.noise else ("", "")
    mean = "" if photo else f", then the mean over all images{condition}"
    caption = f"Under each reconstruction is its mean squared error{target}{mean}."
    images.show_images("reconstructions", grid, size=140, is_smooth=photo is not None, caption=caption)


def show_eigenimages(renderer: ImageRenderer) -> None:
    count, rank = model.n_components, model.rank
    first_indices = range(min(7, rank))
    last_indices = tuple(sorted({*range(rank)[-4:], *range(count)[-4:]} - {*first_indices}))
    with show_image_controls(renderer, has_gallery=False):
        first = compute_cached(images.render_eigenimages, study, renderer, first_indices)
    caption = "The mean and the first eigenimages: red pixels rise with the score, and blue ones fall."
    if not last_indices:
        caption += f" These {study.n_rows:,} images have no more than {format_count(rank, 'component')}."
    images.show_images(
        "first", [(renderer.render_row(model.mean), "mean"), *first], size=100, caption=caption
    )
    if last_indices:
        caption = "The last eigenimages, which are fine detail."
        if rank < count:
            caption += f" Past PC{rank} no variance is left, so the directions are arbitrary and not drawn."
        last = compute_cached(images.render_eigenimages, study, renderer, last_indices)
        images.show_images("last", last, size=100, caption=caption)


if controls.get_display().reconstruct_tab not in ("", "Slider"):
    player.forget_slider_value()
if (photo := reconstruction.get_complete_photo(study)) and (
    renderer := images.get_renderer(study, photo.tile)
):
    show_photo(photo, renderer)
elif renderer := images.get_renderer(study):
    show_images(renderer)
else:
    show_table_row()
