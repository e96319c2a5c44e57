"""Captioned images, such as eigenimages or reconstructions, as a chart that can be styled and saved."""

import math
from collections.abc import Sequence

from pca_lens.outputs.plotting.chart import Chart, build_layout
from pca_lens.outputs.plotting.figure_style import FigureStyle
from pca_lens.outputs.plotting.images import decode_data_url, encode_data_url
from pca_lens.outputs.plotting.rendering import get_pixels_per_mm
from pca_lens.outputs.plotting.text import FONT_SIZE, escape_text, measure_text

type CaptionedImage = tuple[str | None, str]  # a data URL, or None for a placeholder, and its caption

_MIN_CELL_WIDTH, _MIN_IMAGE_SIDE, _MARGIN, _TITLE_HEIGHT = 80, 256, 6, 30  # in pixels


def build_image_grid(name: str, images: Sequence[CaptionedImage], caption: str, style: FigureStyle) -> Chart:
    """Arrange `images` in as many columns as fit the width of `style`."""
    texts = [[escape_text(line) for line in text.split("\n")] for _, text in images]
    pixels = [decode_data_url(source) if source else None for source, _ in images]
    width = style.width_mm * get_pixels_per_mm(style) - 2 * _MARGIN
    min_cell_width = max(_MIN_CELL_WIDTH, *(measure_text(line) + 8 for lines in texts for line in lines))
    row_count = math.ceil(len(images) / max(1, width // min_cell_width))
    column_count = math.ceil(len(images) / row_count)
    aspect = next((array.shape[0] / array.shape[1] for array in pixels if array is not None), 1)
    image_height = 0.92 * aspect * width / column_count
    cell_height = image_height + 1.3 * FONT_SIZE * max(map(len, texts)) + 12
    image_fraction = image_height / cell_height / row_count
    tiles, annotations = [], []
    for index, (array, lines) in enumerate(zip(pixels, texts, strict=True)):
        row, column = divmod(index, column_count)
        position = {"x": (column + 0.5) / column_count, "y": 1 - row / row_count, "xanchor": "center"}
        position |= {"yanchor": "top", "xref": "paper", "yref": "paper"}
        text = {"text": "<br>".join(lines), "showarrow": False, "y": 1 - row / row_count - image_fraction}
        annotations.append(position | text)
        if array is not None:
            factor = math.ceil(_MIN_IMAGE_SIDE / max(array.shape[:2]))  # viewers blur what they enlarge
            source = encode_data_url(array.repeat(factor, axis=0).repeat(factor, axis=1))
            tiles.append(position | {"source": source, "sizex": 0.92 / column_count, "sizey": image_fraction})
    margins = dict.fromkeys("lrb", _MARGIN) | {"t": _TITLE_HEIGHT if style.title else _MARGIN}
    layout = build_layout(
        "",
        round(row_count * cell_height + margins["t"] + _MARGIN),
        images=tiles,
        annotations=annotations,
        margin=margins,
        xaxis={"visible": False},
        yaxis={"visible": False},
    )
    return Chart(name, [], layout, caption)
