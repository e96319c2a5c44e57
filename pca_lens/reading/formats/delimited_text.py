"""CSV and other delimited text: the format of any text that no other format matches."""

import msgspec

from pca_lens.reading.delimited import read_delimited
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.sheets import read_sheet
from pca_lens.reading.stacked_tables import split_stacked_tables


class DelimitedText(FileFormat, frozen=True, tag="text"):
    title = "text"
    signature = rb"(?!.{0,4096}\0\0\0)"
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        blocks = split_stacked_tables(content)
        if not blocks:
            return read_delimited(content, options)
        if options.sheet is None and options.skip_rows is not None:
            above = [name for name, block in blocks.items() if block.line_offset <= options.skip_rows]
            options = msgspec.structs.replace(options, sheet=above[-1])

        def read_block(name: str, options: ReadingOptions) -> RawTable:
            block = blocks[name]
            return read_delimited(content[block.start : block.end], options, block.line_offset)

        return read_sheet({name: block.size for name, block in blocks.items()}, options, read_block)
