"""Read counts from STAR: one sample's ReadsPerGene table, or several merged into one."""

from dataclasses import replace

import numpy as np

from pca_lens.notes import Note, quote_text
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.gene_counts import read_gene_counts
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.program_exports import CELL_BOUNDARY, LEADING_LINES
from pca_lens.reading.raw_table import RawTable

_STRAND_COLUMNS = ("unstranded", "stranded_first", "stranded_second")


class StarCounts(FileFormat, frozen=True, tag="star"):
    title = "STAR"
    signature = LEADING_LINES + rb'"?N_(unmapped|multimapping|noFeature)' + CELL_BOUNDARY
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        raw = read_gene_counts(content, options, self.title, r"N_(unmapped|multimapping|noFeature|ambiguous)")
        names = list(raw.names or ())
        is_headless = not raw.dialect.header_rows and len(names) == 4
        if not is_headless and not set(_STRAND_COLUMNS) <= set(names):
            return raw
        # One sample, counted three ways. A stranded library has nearly all its reads on one strand.
        indices = [1, 2, 3] if is_headless else [names.index(name) for name in _STRAND_COLUMNS]
        _, first, second = (np.nansum(np.asarray(raw.columns[index], dtype=float)) for index in indices)
        strand = 1 if first > 4 * second else 2 if second > 4 * first else 0
        kept = [*range(indices[0]), indices[strand]]
        return replace(
            raw,
            names=[names[index] for index in kept],
            columns=[raw.columns[index] for index in kept],
            notes=(*raw.notes, Note(f"Used STAR's {quote_text(_STRAND_COLUMNS[strand])} counts.")),
        )
