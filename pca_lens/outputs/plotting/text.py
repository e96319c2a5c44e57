"""Text in figures: escaping, and its width in the font of saved files."""

import html
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Self

lazy from PIL import ImageFont

from pca_lens.notes import truncate_text

FONT_SIZE = 14  # in pixels. A saved figure is laid out at this size, and then scaled as a whole.
FONT_FAMILY = "'Liberation Sans', Arial, Helvetica, sans-serif"  # all three have the same metrics
FONT_FILES = {
    "normal": Path(__file__).parent / "fonts" / "LiberationSans-Regular.ttf",
    "bold": Path(__file__).parent / "fonts" / "LiberationSans-Bold.ttf",
}
_MEASURING_SIZE = 1000  # large, so that rounding to pixels does not matter


class _TruncatedText(str):
    source: str

    @classmethod
    def create(cls, text: str, source: str) -> Self:
        truncated = cls(text)
        truncated.source = source
        return truncated


def escape_text(text: str, max_length: int = 40) -> str:
    """Escape user text, in which Plotly would interpret tags, links and %{placeholders}."""
    truncated = truncate_text(text, max_length)
    escaped = html.escape(truncated, quote=False).replace("%{", "%&#123;")
    return escaped if truncated == text else _TruncatedText.create(escaped, text)


def get_source_text(escaped: str) -> str:
    """Return the text from which `escape_text` made `escaped`."""
    return escaped.source if isinstance(escaped, _TruncatedText) else html.unescape(escaped)


@lru_cache(maxsize=4096)
def _measure_character(character: str, is_bold: bool) -> float:
    if ord(character) >= 0x2E80:  # East Asian scripts, which the font lacks, are one em wide
        return 1.0
    return _load_font(is_bold).getlength(character) / _MEASURING_SIZE


def measure_text(escaped: str, size: float = FONT_SIZE, is_bold: bool = False) -> float:
    """Return the width in pixels of one line of `escaped` text at font `size`."""
    return size * sum(_measure_character(character, is_bold) for character in html.unescape(escaped))


def wrap_text(escaped: str, width: float, size: float, is_bold: bool = False) -> list[str]:
    """Break `escaped` text at spaces and underscores into lines of `width` pixels, and cut longer words."""
    lines = [""]
    for word in re.split(r"(?<=[ _])", html.unescape(escaped)):
        if lines[-1] and measure_text((lines[-1] + word).rstrip(), size, is_bold) > width:
            lines.append("")
        while len(word) > 3 and measure_text(word.rstrip(), size, is_bold) > width:
            word = word.rstrip()[:-2] + "…"
        lines[-1] += word
    return [escape_text(line.rstrip(), 200) for line in lines]


@cache
def _load_font(is_bold: bool) -> ImageFont.FreeTypeFont:
    path = FONT_FILES["bold" if is_bold else "normal"]
    return ImageFont.truetype(path, _MEASURING_SIZE, layout_engine=ImageFont.Layout.BASIC)
