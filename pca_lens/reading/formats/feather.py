"""Feather, the Arrow IPC file format."""

import pyarrow as pa

from pca_lens.reading import limits
from pca_lens.reading.arrow import convert_arrow_table, copy_to_arrow_buffer
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.table import Dialect


class Feather(FileFormat, frozen=True, tag="feather"):
    title = "Feather"
    signature = rb"ARROW1\0\0"

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        reader = pa.ipc.open_file(copy_to_arrow_buffer(content))
        batches, row_count = [], 0
        for index in range(reader.num_record_batches):  # batches may be compressed
            batches.append(reader.get_batch(index))
            row_count += batches[-1].num_rows
            limits.check_cell_count(row_count, len(reader.schema))
        return convert_arrow_table(pa.Table.from_batches(batches, reader.schema), Dialect(self.title))
