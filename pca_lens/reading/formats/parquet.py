"""Apache Parquet."""

lazy import pyarrow.parquet as pq

from pca_lens.reading import limits
from pca_lens.reading.arrow import convert_arrow_table, copy_to_arrow_buffer
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.table import Dialect


class Parquet(FileFormat, frozen=True, tag="parquet"):
    title = "Parquet"
    signature = rb"PAR1[\0-\x08\x15]"

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        file = pq.ParquetFile(copy_to_arrow_buffer(content))
        groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
        limits.check_cell_count(file.metadata.num_rows, file.metadata.num_columns)
        # A nested column holds more values than rows.
        chunks = (group.column(index) for group in groups for index in range(group.num_columns))
        limits.check_cell_count(sum(chunk.num_values for chunk in chunks), 1)
        limits.check_byte_count(sum(group.total_byte_size for group in groups))
        return convert_arrow_table(file.read(), Dialect(self.title))
