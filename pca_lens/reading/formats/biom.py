"""BIOM 1.0 tables, which are JSON."""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from pca_lens.reading import limits
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.formats.qiime import get_lowest_rank
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.program_exports import select_samples
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.table import Dialect


class _Entry(msgspec.Struct):
    id: str | int
    metadata: dict[str, Any] | None = None


class _Document(msgspec.Struct):
    rows: list[_Entry]
    columns: list[_Entry]
    matrix_type: str
    data: list[list[float]]


class Biom(FileFormat, frozen=True, tag="biom"):
    title = "BIOM"
    signature = rb'\s*\{.*?("Biological Observation Matrix|"matrix_element_type")'
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        document = msgspec.json.decode(content, type=_Document)
        limits.check_cell_count(len(document.rows), len(document.columns))
        counts = np.zeros((len(document.rows), len(document.columns)), order="F")
        if document.matrix_type == "dense":
            counts[:] = document.data
        elif document.data:
            rows, columns, values = np.array(document.data).T
            counts[rows.astype(int), columns.astype(int)] = values
        lineages = [(entry.metadata or {}).get("taxonomy") or [] for entry in document.rows]
        titles = [get_lowest_rank(each.split(";") if isinstance(each, str) else each) for each in lineages]
        metadata = [entry.metadata or {} for entry in document.columns]
        label_names = dict.fromkeys(name for each in metadata for name in each)
        ids = [str(entry.id) for entry in document.rows]
        samples = [str(entry.id) for entry in document.columns]
        raw = RawTable(["", *samples], [pa.array(ids), *counts.T], Dialect(self.title))
        return replace(
            select_samples(raw, ids, dict(zip(samples, samples, strict=True)), "community", titles),
            sample_labels={name: [str(each.get(name, "")) for each in metadata] for name in label_names},
        )
