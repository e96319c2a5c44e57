"""The file formats, and the dispatch to them by content."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pca_lens.notes import Problem
from pca_lens.reading.archives import decompress
from pca_lens.reading.encoding import transcode_to_utf8
from pca_lens.reading.formats.arff import Arff
from pca_lens.reading.formats.array_literal import ArrayLiteral
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.formats.biom import Biom
from pca_lens.reading.formats.delimited_text import DelimitedText
from pca_lens.reading.formats.eurostat import Eurostat
from pca_lens.reading.formats.feather import Feather
from pca_lens.reading.formats.feature_counts import FeatureCounts
from pca_lens.reading.formats.federal_reserve import FederalReserve
from pca_lens.reading.formats.fred import Fred
from pca_lens.reading.formats.geo import GeoSeriesMatrix
from pca_lens.reading.formats.htseq import HtseqCounts
from pca_lens.reading.formats.image import SingleImage
from pca_lens.reading.formats.json_document import JsonDocument
from pca_lens.reading.formats.matlab import Matlab
from pca_lens.reading.formats.matrix_market import MatrixMarket
from pca_lens.reading.formats.maxquant import MaxQuant
from pca_lens.reading.formats.mzmine import Mzmine
from pca_lens.reading.formats.numpy_array import NumpyArray
from pca_lens.reading.formats.parquet import Parquet
from pca_lens.reading.formats.qiime import QiimeTable
from pca_lens.reading.formats.qualtrics import Qualtrics
from pca_lens.reading.formats.r_data import RData
from pca_lens.reading.formats.sas import Sas
from pca_lens.reading.formats.spss import Spss
from pca_lens.reading.formats.star import StarCounts
from pca_lens.reading.formats.stata import Stata
from pca_lens.reading.formats.workbook import Workbook
from pca_lens.reading.formats.zip_archive import ZipArchive
from pca_lens.reading.gene_counts import is_single_sample, join_samples
from pca_lens.reading.images import is_image, read_image_set
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable

# The first match wins, so a specific format precedes a general one.
FORMATS: tuple[FileFormat, ...] = (
    Workbook(),
    NumpyArray(),
    ZipArchive(),
    Parquet(),
    Feather(),
    Matlab(),
    RData(),
    Spss(),
    Stata(),
    Sas(),
    SingleImage(),
    Biom(),
    JsonDocument(),
    Arff(),
    MatrixMarket(),
    GeoSeriesMatrix(),
    FeatureCounts(),
    StarCounts(),
    HtseqCounts(),
    MaxQuant(),
    Mzmine(),
    QiimeTable(),
    Qualtrics(),
    Eurostat(),
    FederalReserve(),
    Fred(),
    ArrayLiteral(),
    DelimitedText(),
)

_UNSUPPORTED_SIGNATURES = frozendict(
    {
        rb"%PDF": "a PDF",
        rb"\x89HDF": "an HDF5 file",
        rb"\x80[\x02-\x05]": "a Python pickle",
        rb"(?i)\s*<(!doctype|html|\?xml)": "a web page or XML file",
    }
)


def find_format(content: bytes, *, is_text: bool) -> FileFormat | None:
    """Return the first binary format, or the first text format, that matches `content`."""
    return next((each for each in FORMATS if each.is_text == is_text and each.matches(content)), None)


def read_file(content: bytes, options: ReadingOptions) -> RawTable:
    """Read `content`, which may be compressed, in the format that it matches."""
    content = decompress(content)
    if file_format := find_format(content, is_text=False):
        return file_format.read(content, options)
    if content.startswith(b"\x89HDF") and b"biom-format" in content:
        raise Problem(
            "This BIOM file is HDF5, which cannot be read. Convert it with “biom convert --to-tsv”."
        )
    for signature, description in _UNSUPPORTED_SIGNATURES.items():
        if re.match(signature, content):
            raise Problem(
                f"This is {description}, which cannot be read. Save the table as CSV or as a workbook."
            )
    content, encoding = transcode_to_utf8(content, options.encoding)
    raw = read_text(content, options)
    return replace(raw, dialect=replace(raw.dialect, encoding=encoding))


def read_text(content: bytes, options: ReadingOptions) -> RawTable:
    """Read UTF-8 `content` in the text format that it matches."""
    if file_format := find_format(content, is_text=True):
        return file_format.read(content, options)
    raise Problem("The file is neither text nor in a binary format that can be read.")


def read_files(files: Sequence[tuple[str, bytes]], options: ReadingOptions) -> RawTable:
    """Read (path, content) `files` that each hold one sample: images, or the counts of HTSeq or STAR."""
    if any(is_image(content) for _, content in files):
        return read_image_set(files)
    tables = {path: read_file(content, options) for path, content in files}
    if not all(map(is_single_sample, tables.values())):
        raise Problem(
            "Several files can be read together only if each is an image or one sample's gene counts."
        )
    return join_samples(tables)


def is_sample_count_file(content: bytes) -> bool:
    """Return whether `content` is from a program that writes one file of counts per sample."""
    return isinstance(find_format(content, is_text=True), HtseqCounts | StarCounts)
