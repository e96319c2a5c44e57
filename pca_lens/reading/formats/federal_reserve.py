"""CSV files from the Federal Reserve Board's Data Download Program."""

import csv
from dataclasses import replace

from pca_lens.reading.delimited import get_head_lines
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.program_exports import CELL_BOUNDARY, LEADING_LINES, read_export
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.sample import DELIMITERS


class FederalReserve(FileFormat, frozen=True, tag="federal_reserve"):
    title = "Federal Reserve"
    signature = (
        rb'\s*"?Series Description' + CELL_BOUNDARY + LEADING_LINES + rb'"?Time Period' + CELL_BOUNDARY
    )
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        raw = read_export(content, options, self.title, r'^"?Time Period')
        first_line = next(line for line in get_head_lines(content) if line.strip())
        descriptions = next(csv.reader([first_line], delimiter=DELIMITERS[raw.dialect.separator or "comma"]))
        short_names = _remove_shared_words(descriptions[1:])
        is_usable = len(set(short_names) - {""}) == len(raw.columns) - 1 and options.header_rows is None
        return replace(
            raw, names=["Time Period", *short_names] if is_usable else raw.names, has_row_names=True
        )


def _remove_shared_words(descriptions: list[str]) -> list[str]:
    """Shorten long `descriptions` to the words in which they differ, such as "1-month"."""
    if max(map(len, descriptions), default=0) <= 40:
        return descriptions
    word_lists = [text.replace(",", "").split() for text in descriptions]
    shared = set(word_lists[0]).intersection(*word_lists)
    return [" ".join(word for word in words if word not in shared) for words in word_lists]
