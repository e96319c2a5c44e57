"""A series matrix from NCBI's Gene Expression Omnibus."""

import csv
import re
from collections import defaultdict
from dataclasses import replace

from pca_lens.notes import Problem
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.program_exports import LEADING_LINES, get_strings, read_export, select_samples
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.sample import DELIMITERS

_TABLE_BEGIN = re.compile(rb"!series_matrix_table_begin[^\r\n]*\s*")


class GeoSeriesMatrix(FileFormat, frozen=True, tag="geo"):
    title = "GEO series matrix"
    signature = LEADING_LINES + rb'"?!(Series_\w+|Sample_\w+|series_matrix_table_begin)'
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        begin = _TABLE_BEGIN.search(content)
        end = content.rfind(b"!series_matrix_table_end")
        if not begin or end < 0:
            raise Problem("The GEO series matrix is cut off: the markers around its table are missing.")
        body = content[begin.end() : end].rstrip(b'"\r\n' if content[end - 1 : end] == b'"' else b"\r\n")
        if not re.search(rb"[\r\n]", body):
            raise Problem(
                "This GEO series matrix has no values, as is usual for sequencing studies. "
                "Use the table of counts among the series' supplementary files."
            )
        raw = read_export(body, options, self.title, "ID_REF")
        accessions = [name for name in (raw.names or ())[1:] if name]
        preamble = content[: begin.start()].decode()
        fields = _parse_sample_fields(preamble, DELIMITERS[raw.dialect.separator or "tab"], len(accessions))
        listed = fields.pop("geo_accession", accessions)
        order = [listed.index(name) for name in accessions] if set(listed) == set(accessions) else []
        fields = {name: [texts[index] for index in order] for name, texts in fields.items() if order}
        titles = fields.get("title", [])
        names = fields.pop("title") if len(set(titles)) == len(accessions) else accessions
        labels = {name: texts for name, texts in fields.items() if len(set(texts)) > 1}
        raw = select_samples(raw, get_strings(raw, 0), dict(zip(accessions, names, strict=True)), None)
        return replace(
            raw, sample_labels=labels if names == accessions else {**labels, "accession": accessions}
        )


def _parse_sample_fields(preamble: str, delimiter: str, sample_count: int) -> dict[str, list[str]]:
    """Return the samples' titles, accessions, sources and characteristics, each with one text per sample."""
    fields: dict[str, list[str]] = defaultdict(lambda: [""] * sample_count)
    lines = (
        line for line in map(str.rstrip, preamble.splitlines()) if line.lstrip('"').startswith("!Sample_")
    )
    for key, *texts in (next(csv.reader([line], delimiter=delimiter)) for line in lines):
        name = re.sub(r"^!Sample_|_ch1$", "", key)
        for index, text in enumerate(texts[:sample_count]):
            # A line can hold another characteristic for each sample, so each cell states its own name.
            characteristic, colon, value = text.partition(":")
            if name == "characteristics" and colon:
                fields[characteristic.strip()][index] = value.strip()
            elif name in ("title", "geo_accession", "source_name", "organism", "characteristics"):
                fields[name][index] = text
    return dict(fields)
