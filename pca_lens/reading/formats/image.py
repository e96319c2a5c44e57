"""One image, read as a table whose rows are its pixel rows or its square patches."""

import numpy as np

from pca_lens.notes import Note
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.images import IMAGE_SIGNATURE, decode_image, get_bit_depth, split_pixel_columns
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.table import Dialect, ImageShape, Photo

MAX_PHOTO_SIDE = 768  # pixels; a larger image is scaled down


class SingleImage(FileFormat, frozen=True, tag="image"):
    title = "photo"
    signature = IMAGE_SIGNATURE

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        image, size = decode_image("The image", content, MAX_PHOTO_SIDE)
        pixels = np.atleast_3d(np.asarray(image))
        if (pixels == pixels[..., :1]).all():
            pixels = pixels[..., :1]
        height, width, channels = pixels.shape
        tile = ImageShape(options.patch or 1, options.patch or width, channels)
        padded = np.pad(pixels, ((0, -height % tile.height), (0, -width % tile.width), (0, 0)), mode="edge")
        tiles = padded.reshape(-1, tile.height, padded.shape[1] // tile.width, tile.width, channels)
        matrix = tiles.swapaxes(1, 2).reshape(-1, tile.height * tile.width * channels)

        each = f"a patch of {options.patch} × {options.patch} pixels" if options.patch else "a line of pixels"
        notes = [Note(f"Each row of the table is {each} of the photo.")]
        if size != image.size:
            notes.append(
                Note(f"Scaled the photo down from {size[0]} × {size[1]} to {width} × {height} pixels.")
            )
        return RawTable(
            *split_pixel_columns(matrix),
            Dialect(self.title, bit_depth=get_bit_depth(image)),
            tuple(notes),
            image=tile if options.patch else None,
            photo=Photo(height, width, tile, size if size != image.size else None),
        )
