"""Show rows and components as images."""

from collections.abc import Callable, Iterable, Sequence

from pca_core.arrays import FloatArray
from pca_lens.analysis import Study, reconstruction
from pca_lens.analysis.reconstruction import Decomposition
from pca_lens.outputs.plotting.image_grid import CaptionedImage, build_image_grid
from pca_lens.outputs.plotting.images import ImageRenderer, encode_data_url
from pca_lens.reading.table import ImageShape, Photo
from pca_lens.ui import controls, figure_editor, messages
from pca_lens.ui.components import mount_component
from pca_lens.ui.results import get_current_study
from pca_lens.ui.session_state import get_session
from pca_lens.views import Display


def get_renderer(study: Study, shape: ImageShape | None = None) -> ImageRenderer | None:
    """Return the renderer for the user's display settings, or None if the rows are not images."""
    return build_renderer(study, controls.get_display(), shape)


def build_renderer(study: Study, display: Display, shape: ImageShape | None = None) -> ImageRenderer | None:
    if not (shape := shape or study.matrix.image):
        return None
    value_range = reconstruction.get_value_range(study)
    black, white = value_range[::-1] if display.dark_on_light else value_range
    return ImageRenderer(shape, black, white, display.by_columns and not study.matrix.table.photo)


def show_images(
    key: str,
    images: Sequence[CaptionedImage],
    *,
    size: int = 96,
    is_smooth: bool = False,
    selected_index: int | None = None,
    on_select: Callable[[int], None] | None = None,
    caption: str = "",
) -> None:
    """Show a wrapping row of images, each `size` pixels wide. With a `caption` it can be saved."""
    data = {
        "images": images,
        "size": size,
        "smooth": is_smooth,
        "selectedIndex": selected_index,
        "selectable": on_select is not None,
    }
    handlers = {"select": lambda event: on_select(event["index"])} if on_select else {}
    mount_component("strip", f"strip-{key}", data, **handlers)
    if caption:
        messages.show_caption(caption)
        if figure_editor.show_edit_button("Edit and save", f"images-{key}"):
            chart = build_image_grid(key, images, caption, get_session().project.get_style("images"))
            figure_editor.show_chart_editor(get_current_study(), "images", chart)


def render_eigenimages(study: Study, renderer: ImageRenderer, indices: Iterable[int]) -> list[CaptionedImage]:
    model = study.model
    return [
        (
            renderer.render_eigenvector(model.components[index]),
            f"PC{index + 1} ({100 * model.explained_variance_ratio[index]:.3g}%)",
        )
        if index < model.rank
        else (None, f"PC{index + 1}: arbitrary")
        for index in indices
    ]


def render_rows(study: Study, renderer: ImageRenderer, rows: Sequence[int]) -> list[CaptionedImage]:
    names = study.matrix.get_row_names(rows)
    return [
        (renderer.render_row(study.matrix.values[row]), name) for row, name in zip(rows, names, strict=True)
    ]


def build_reconstruction_grid(
    study: Study,
    decomposition: Decomposition,
    renderer: ImageRenderer,
    photo: Photo | None,
    counts: tuple[int, ...],
    digit_count: int,
) -> list[CaptionedImage]:
    """Render the original, and its reconstruction and error with each of `counts` components."""

    def render(values: FloatArray) -> str:
        if photo:
            return encode_data_url(renderer.quantise_values(reconstruction.assemble_photo(photo, values)))
        return renderer.render_row(values)

    errors = decomposition.compute_errors()
    mean_errors = reconstruction.compute_mean_errors(study, len(decomposition.components))
    images: list[CaptionedImage] = [(render(decomposition.original), "Original")]
    for count in counts:
        caption = f"k = {count}\n{errors[count]:.{digit_count}g}"
        caption += "" if photo else f"\nall: {mean_errors[count]:.{digit_count}g}"
        images.append((render(decomposition.reconstruct(count)), caption))
    return images
