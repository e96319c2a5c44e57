"""Eurostat's TSV downloads: dimension codes in the first column, and flags after the values."""

import csv
import io
import re
from dataclasses import replace

import msgspec
import pyarrow as pa

from pca_lens.notes import Note
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.program_exports import LEADING_LINES, get_strings, read_export
from pca_lens.reading.raw_table import RawTable

_HEADER = rb'"?[\w,]+\\(?:TIME_PERIOD|time|geo) ?"?([\t,;])'
_FLAGS = re.compile(r"(?<=[\d:]) +[a-zA-Z@|]*$")


class Eurostat(FileFormat, frozen=True, tag="eurostat"):
    title = "Eurostat"
    signature = LEADING_LINES + _HEADER
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        header = next(re.finditer(_HEADER, content))
        text = io.StringIO(content[header.start() :].decode(), newline="")
        records = list(filter(None, csv.reader(text, delimiter=header[1].decode())))
        records[0][0] = records[0][0].partition("\\")[0]
        lines = [
            "\t".join([*dimensions.split(","), *(_FLAGS.sub("", value) for value in values)])
            for dimensions, *values in records
        ]
        options = msgspec.structs.replace(options, separator=None)  # a workbook sets its own
        raw = read_export("\n".join(lines).encode(), options, self.title, r"\t")
        dimension_count = records[0][0].count(",") + 1
        dimension_codes = [get_strings(raw, index) for index in range(dimension_count)]
        varying = [codes for codes in dimension_codes if len(set(codes)) > 1]
        columns = [pa.array(codes).dictionary_encode() for codes in dimension_codes]
        names = list(raw.names or [""] * len(raw.columns))
        if len(varying) > 1:
            columns.insert(0, pa.array(map(" ".join, zip(*varying, strict=True))).dictionary_encode())
            names.insert(0, "series")
        return replace(
            raw,
            names=names,
            columns=[*columns, *raw.columns[dimension_count:]],
            notes=(
                *raw.notes,
                Note("Removed Eurostat's flags, such as “p” for provisional, from the values."),
            ),
        )
