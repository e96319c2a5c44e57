"""Split text that holds several tables, one below the other with empty lines between them."""

import re
from dataclasses import dataclass
from itertools import pairwise

from pca_lens.notes import truncate_text
from pca_lens.reading.columns import make_unique_names

_MAX_BYTE_COUNT = 2**24  # a larger file is a program's output, with one table
_BLANK_LINES = re.compile(rb"\n(?:[,;|\t \r]*\n)+")
_NUMBER = re.compile(r"[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?%?")


@dataclass(frozen=True)
class TextBlock:
    start: int  # byte offsets
    end: int
    line_offset: int  # lines above the block
    size: int  # approximate count of numbers


def split_stacked_tables(content: bytes) -> dict[str, TextBlock]:
    """Return each table in `content` by its title, or nothing if there are fewer than two.

    A table starts after an empty line, with optional titles, a header and at least two rows of numbers.
    """
    if len(content) > _MAX_BYTE_COUNT:
        return {}
    offsets = [0, *(match.end() for match in _BLANK_LINES.finditer(content)), len(content)]
    if len(offsets) == 2:
        return {}
    starts, titles, headers, widths = [], [], [], []
    caption_start: int | None = None
    captions: list[list[str]] = []
    for start, end in pairwise(offsets):
        lines = content[start : min(end, start + 2**18)].decode(errors="ignore").splitlines()[:12]
        rows = [cells for line in lines if (cells := _split_line(line))]
        number_counts = [sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) for cells in rows]
        header = next((index for index in range(len(rows)) if _is_header(rows, number_counts, index)), None)
        if header is not None:
            starts.append(start if caption_start is None else caption_start)
            titles.append(" ".join([*captions, *rows[:header]][-1]) if captions or header else "")
            headers.append(rows[header])
            widths.append(number_counts[header + 1])
        if header is None and max(number_counts, default=0) < 2:
            caption_start, captions = start, rows
        else:
            caption_start, captions = None, []
            if not starts:
                return {}  # the first table has no header, so later ones cannot be told from its rows
    # One header that repeats without titles marks the pages of one table.
    if len(starts) < 2 or (not any(titles[1:]) and all(header == headers[0] for header in headers)):
        return {}
    names, _ = make_unique_names(
        [truncate_text(title) or f"Table {index}" for index, title in enumerate(titles, 1)]
    )
    return {
        name: TextBlock(start, end, content.count(b"\n", 0, start), content.count(b"\n", start, end) * width)
        for name, (start, end), width in zip(
            names, pairwise([0, *starts[1:], len(content)]), widths, strict=True
        )
    }


def _split_line(line: str) -> list[str]:
    """Return the filled cells of `line`, split by the first likely delimiter that it contains."""
    delimiter = next((each for each in "\t;|," if each in line), None)
    return list(filter(None, (cell.strip('" ') for cell in line.split(delimiter))))


def _is_header(rows: list[list[str]], number_counts: list[int], index: int) -> bool:
    below = number_counts[index + 1 : index + 3]
    if len(below) < 2 or min(below) < 2 or len(rows[index]) < len(rows[index + 1]) - 1:
        return False
    is_year = [bool(re.fullmatch(r"(19|20)\d\d", cell)) for cell in rows[index]]
    has_words_only = number_counts[index] == 0 and not any(
        re.fullmatch(r"(?i)na|nan|-", cell) for cell in rows[index]
    )
    return has_words_only or (sum(is_year) == number_counts[index] >= 3)
