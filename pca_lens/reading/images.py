"""Decode images, and read a set of them as a table of pixels."""

import io
import math
import re
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

import numpy as np
lazy from PIL import Image, ImageOps

from pca_core.arrays import Array
from pca_lens.notes import Note, Problem, format_count, quote_items, quote_text
from pca_lens.progress import track_progress
from pca_lens.reading import limits
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.table import Dialect, ImageShape

IMAGE_SIGNATURE = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|P[56]\s+(#|\d+\s+\d+\s+\d+\s)|BM....\0\0\0\0"
_MAX_SET_IMAGE_SIDE = 128  # pixels; a larger image of a set is scaled down

_FORMATS = ["PNG", "JPEG", "GIF", "WEBP", "PPM", "BMP"]


def is_image(content: bytes) -> bool:
    """Return whether `content` starts like an image in a supported format."""
    return bool(re.match(IMAGE_SIGNATURE, content, re.DOTALL))


def read_image_set(files: Sequence[tuple[str, bytes]], skipped_names: Sequence[str] = ()) -> RawTable:
    """Make each (path, content) in `files` a row of grey pixels. Directories that differ become classes."""
    images, sizes, coloured = [], Counter[tuple[int, int]](), False
    for name, content in track_progress("Reading the images", files, len(files)):
        image, size = decode_image(quote_text(name), content, _MAX_SET_IMAGE_SIDE)
        sizes[size] += 1
        coloured |= image.mode == "RGB"
        images.append(image.convert("L") if image.mode == "RGB" else image)
        limits.check_cell_count(len(images), math.prod(image.size))
    modal = Counter(image.size for image in images).most_common(1)[0][0]
    limits.check_cell_count(len(images), math.prod(modal))
    matrix = np.array([np.asarray(image.resize(modal)).ravel() for image in images])
    bit_depth = max(map(get_bit_depth, images))
    if bit_depth == 16:
        matrix[[get_bit_depth(image) == 8 for image in images]] *= 257  # 255 becomes 65535

    notes = [Note(f"Each of the {len(files):,} images is a row{', turned grey' if coloured else ''}.")]
    if resized := len(images) - sizes[modal]:
        notes.append(
            Note(f"Brought {format_count(resized, 'image')} to one size, {modal[0]} × {modal[1]} pixels.")
        )
    if skipped_names:
        notes.append(Note(f"Skipped files that are not images: {quote_items(skipped_names)}."))
    annotations = {"": np.array([name for name, _ in files])}
    directories = np.array([PurePosixPath(name).parent.name for name, _ in files])
    if len(set(directories)) > 1:
        annotations["class"] = directories
    names, columns = split_pixel_columns(matrix)
    shape = ImageShape(modal[1], modal[0])
    return RawTable(
        [*annotations, *names],
        [*annotations.values(), *columns],
        Dialect("images", bit_depth=bit_depth),
        tuple(notes),
        frozenset(annotations),
        shape,
    )


def split_pixel_columns(matrix: Array) -> tuple[list[str], list[Array]]:
    """Return the names and the columns of `matrix`, shape (rows, pixels)."""
    return [f"pixel{index + 1}" for index in range(matrix.shape[1])], list(np.ascontiguousarray(matrix.T))


def decode_image(name: str, content: bytes, max_side: int) -> tuple[Image.Image, tuple[int, int]]:
    """Return the image upright, opaque and at most `max_side` pixels long, and its original size."""
    too_large = Problem(
        f"{name} has more than the limit of {limits.MAX_PIXEL_COUNT // 10**6} million pixels."
    )
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image: Image.Image = Image.open(io.BytesIO(content), formats=_FORMATS)
        width, height = image.size
        if width * height > limits.MAX_PIXEL_COUNT:
            raise too_large
        image.draft(None, (max_side, max_side))  # JPEG can skip detail while it decodes
        image = ImageOps.exif_transpose(image)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except OSError as error:
        raise Problem(f"{name} is damaged or cut off, and cannot be decoded.") from error
    if (image.width > image.height) != (width > height):
        width, height = height, width
    if image.mode.startswith("I"):  # 16-bit grey, which a conversion to "L" would clip
        image = image.convert("I")
    else:
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        image = image.convert("L" if image.mode in ("1", "L") else "RGB")
    image.thumbnail((max_side, max_side))
    return image, (width, height)


def get_bit_depth(image: Image.Image) -> int:
    """Return the bits per channel of an image from `decode_image`."""
    return 16 if image.mode == "I" else 8
