"""Arrays as PNG images."""

import base64
import io
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from PIL import Image

from pca_core.arrays import Array, FloatArray
from pca_lens.outputs.plotting.chart import Layout
from pca_lens.outputs.plotting.style import DIVERGING, convert_to_rgb, interpolate_colours
from pca_lens.reading.table import ImageShape

_THUMBNAIL_SIDE = 32


@dataclass(frozen=True)
class ImageRenderer:
    """Turns rows of pixel values into images, in which the values `black` and `white` span the grey scale."""

    shape: ImageShape
    black: float
    white: float
    is_column_major: bool = False

    def reshape_rows(self, rows: FloatArray) -> FloatArray:
        """Return `rows` (m, p) as images (m, height, width, channels)."""
        height, width, channels = self.shape.height, self.shape.width, self.shape.channels
        if self.is_column_major:
            return rows.reshape(-1, width, height, channels).swapaxes(1, 2)
        return rows.reshape(-1, height, width, channels)

    def quantise_values(self, values: FloatArray) -> Array:
        return (255 * (values - self.black) / ((self.white - self.black) or 1)).round().clip(0, 255)

    def render_row(self, row: FloatArray) -> str:
        return encode_data_url(self.quantise_values(self.reshape_rows(row)[0]))

    def render_eigenvector(self, eigenvector: FloatArray) -> str:
        """Render on the diverging scale, centred on 0. Colour channels are averaged."""
        values = self.reshape_rows(eigenvector)[0].mean(axis=-1)
        return encode_data_url(
            interpolate_colours(DIVERGING, 0.5 + 0.5 * values / (np.abs(values).max() or 1))
        )

    def render_sprite(self, values: FloatArray, rows: Array) -> dict[str, Any]:
        """Render thumbnails of `rows` of `values` as one sprite sheet, which the browser shows on hover."""
        step = -(-max(self.shape.height, self.shape.width) // _THUMBNAIL_SIDE)
        tiles = self.quantise_values(self.reshape_rows(values[rows])[:, ::step, ::step]).astype(np.uint8)
        side = int(np.ceil(np.sqrt(len(rows))))
        _, height, width, channels = tiles.shape
        grid = np.resize(tiles, (side, side, height, width, channels)).swapaxes(1, 2)
        source = encode_data_url(grid.reshape(side * height, side * width, channels))
        return {"source": source, "rows": rows.tolist(), "columnCount": side, "aspect": width / height}


def encode_png(pixels: Array) -> bytes:
    """Encode `pixels` (height, width, 1, 3 or 4) with values from 0 to 255."""
    file, values = io.BytesIO(), pixels.astype(np.uint8)
    Image.fromarray(values[..., 0] if values.shape[-1] == 1 else values).save(file, "PNG", compress_level=1)
    return file.getvalue()


def encode_data_url(pixels: Array) -> str:
    return "data:image/png;base64," + base64.b64encode(encode_png(pixels)).decode()


def decode_data_url(source: str) -> Array:
    """Return the pixels (height, width, channels) that `encode_data_url` encoded."""
    return np.atleast_3d(np.asarray(Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2])))))


def recolour_image(source: str, colours: Mapping[str, str]) -> str:
    """Substitute `colours` in the RGBA data URL `source`. A blend of them becomes a blend of the new ones."""
    pixels = decode_data_url(source).astype(float)
    squared_distances = np.stack(
        [((pixels[..., :3] - rgb) ** 2).sum(axis=-1) for rgb in convert_to_rgb(colours)], axis=-1
    )
    weights = 1 / (np.sqrt(squared_distances) + 1e-6) ** 2
    pixels[..., :3] = weights @ convert_to_rgb(colours.values()) / weights.sum(axis=-1, keepdims=True)
    return encode_data_url(pixels.round())


def build_background_image(
    pixels: Array,
    x_range: tuple[float, float],
    y_range: tuple[float, float],
    axis_ids: tuple[str, str] = ("x", "y"),
) -> Layout:
    """Stretch `pixels`, whose first line is the bottom one, over a rectangle behind the traces."""
    return {
        "source": encode_data_url(pixels[::-1]),
        "sizing": "stretch",
        "layer": "below",
        "x": x_range[0],
        "y": y_range[1],
        "sizex": x_range[1] - x_range[0],
        "sizey": y_range[1] - y_range[0],
        "xref": axis_ids[0],
        "yref": axis_ids[1],
    }
