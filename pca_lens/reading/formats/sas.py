"""SAS data sets (.sas7bdat) and transport files (.xpt)."""

lazy import pyreadstat

from pca_lens.notes import Problem
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.readstat import read_with_readstat


class Sas(FileFormat, frozen=True, tag="sas"):
    title = "SAS"
    signature = rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB"

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        is_transport = content.startswith(b"HEADER")
        if is_transport and len(content) % 80:  # it states no row count, but consists of 80-byte records
            raise Problem("The SAS transport file is cut off.")
        read = pyreadstat.read_xport if is_transport else pyreadstat.read_sas7bdat
        return read_with_readstat(read, content, self.title)
