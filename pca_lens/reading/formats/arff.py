"""Weka's ARFF, dense or sparse. Nominal attributes are declared categories."""

import re

import pyarrow as pa
lazy import arff

from pca_lens.notes import Problem
from pca_lens.reading import limits
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.table import Dialect

_ATTRIBUTE_NAME = r"""(?im)^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)"""


class Arff(FileFormat, frozen=True, tag="arff"):
    title = "ARFF"
    signature = rb"(?i)(?:\s*+%[^\r\n]*+)*+\s*@relation\s"
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        # The library has no date type and no ranges, and expects a space after each keyword.
        text = re.sub(rf"{_ATTRIBUTE_NAME}date\b.*$", r"\1string", "\n".join(content.decode().splitlines()))
        text = re.sub(rf"{_ATTRIBUTE_NAME}(?:integer|real|numeric)\b.*$", r"\1numeric", text)
        text = re.sub(r"(?im)^\s*(@relation|@attribute)\s+", r"\1 ", text)
        limits.check_cell_count(text.count("\n") - (width := text.lower().count("@attribute")), width)
        try:
            document = arff.loads(text)
        except arff.ArffException as error:
            raise Problem(f"The ARFF file is not valid: {error}") from error
        columns = []
        for (_, kind), values in zip(
            document["attributes"], zip(*document["data"], strict=True), strict=False
        ):
            column = pa.array(values)
            columns.append(column.cast(pa.string()).dictionary_encode() if isinstance(kind, list) else column)
        return RawTable([name for name, _ in document["attributes"]], columns, Dialect(self.title))
