"""SPSS system files (.sav, .zsav) and portable files (.por)."""

lazy import pyreadstat

from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.readstat import read_with_readstat


class Spss(FileFormat, frozen=True, tag="spss"):
    title = "SPSS"
    signature = rb"\$FL[23]|.{40}ASCII SPSS PORT FILE"

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        read = pyreadstat.read_sav if content.startswith(b"$FL") else pyreadstat.read_por
        return read_with_readstat(read, content, self.title)
