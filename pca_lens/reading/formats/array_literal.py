"""Rows in brackets, as Python, NumPy, MATLAB or JSON write them."""

import csv
import io
import re
from dataclasses import replace

import msgspec

from pca_lens.notes import Problem
from pca_lens.reading.delimited import read_delimited
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.table import Dialect

_NUMBER = rb"np\.\w+\([^()]*\)|[-+]?\.?\d[\d.eE+-]*+|nan|NaN|None|null"
_ITEM = rb"(?:" + _NUMBER + rb"""|"[^"\r\n]*"|'[^'\r\n]*')"""
_ROW = re.compile(r"""(?:(\w[\w ]*?)\s*[=:]\s*)?[\[({]((?:"[^"\n]*"|'[^'\n]*'|[^\[\](){}])*)[\])}]""")
_CELL = re.compile(r""""([^"]*)"|'([^']*)'|([^\s,;]+)""")


class ArrayLiteral(FileFormat, frozen=True, tag="array_literal"):
    title = "bracketed rows"
    signature = (
        rb"(?:\s*+[#%][^\r\n]*+)*+\s*+"  # comments
        rb"(?:[^\r\n\[\](){}=]++[\r\n]++)?"  # a header
        rb"(?:\w[\w ]{0,30}[=:]\s*)?(?:[\w.]+\((?=\s*[\[(]))?"  # x = np.array(
        rb"(?:[\[(]\s*+)++" + _ITEM + rb"(?:\s*[,;]\s*|\s+)" + _ITEM
    )
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        text = re.sub(r"(?m)^\s*[#%].*$", "", "\n".join(content.decode().splitlines()))
        text = re.sub(r"\bnp\.(?:float|int|uint)\d*\(([^()]*)\)|\bnp\.(nan)", r"\1\2", text)
        text = re.sub(
            r"(?<![,.])[ \t]*\.\.\.[ \t]*\n(?=[ \t]*[-+\d.])", " ", text
        )  # MATLAB's line continuation
        if "..." in text:
            raise Problem(
                "The pasted array is abbreviated with “...”. Print all of it, or save it as a file."
            )
        matches = [match for match in _ROW.finditer(text) if match[1] not in ("shape", "size")]
        if not matches or text.count("[") != text.count("]"):
            raise Problem("The brackets around the rows are not balanced, so the text seems cut off.")
        if len(matches) == 1:  # a MATLAB matrix
            rows = [_split_cells(line) for line in re.split(r"[;\n]", matches[0][2])]
        else:
            rows = [_split_cells(match[2]) for match in matches]
            if all(match[1] for match in matches):
                rows = [[match[1], *row] for match, row in zip(matches, rows, strict=True)]
        first_line, line_break, _ = text[: matches[0].start()].strip(" \t").lstrip().partition("\n")
        if line_break and not re.search(r"[=\[(]", first_line):
            rows.insert(0, _split_cells(first_line))
        delimited = io.StringIO()
        csv.writer(delimited).writerows(filter(None, rows))
        raw = read_delimited(
            delimited.getvalue().encode(),
            msgspec.structs.replace(options, separator="comma", decimal="point"),
        )
        return replace(raw, dialect=Dialect(self.title, header_rows=raw.dialect.header_rows))


def _split_cells(row: str) -> list[str]:
    return ["".join(groups) for groups in _CELL.findall(row)]
