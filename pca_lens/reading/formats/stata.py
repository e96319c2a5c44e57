"""Stata's .dta."""

lazy import pyreadstat

from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.readstat import read_with_readstat


class Stata(FileFormat, frozen=True, tag="stata"):
    title = "Stata"
    signature = rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"  # before version 13: release, byte order, file type

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        return read_with_readstat(pyreadstat.read_dta, content, self.title)
