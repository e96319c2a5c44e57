"""MaxQuant's proteinGroups.txt. Each kind of quantity in it is offered like a sheet."""

import re
from dataclasses import replace

import numpy as np

from pca_lens.notes import Note, quote_text
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.program_exports import (
    LEADING_LINES,
    drop_rows,
    get_strings,
    match_columns,
    read_export,
    select_samples,
)
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.sheets import read_sheet

# In order of preference. R's read.table replaces the spaces in these names by points.
_QUANTITIES = frozendict(
    {
        "LFQ intensity": r"LFQ.intensity.(.+)",
        "Reporter intensity corrected": r"Reporter.intensity.corrected.(.+)",
        "Ratio H/L normalized": r"Ratio.H.L.normalized.(.+)",
        "Intensity": r"Intensity.(?![LMH]$)(.+)",
        "iBAQ": r"iBAQ.(?!peptides$|[LMH]$)(.+)",
    }
)
_FLAG_COLUMN = r"(reverse|(potential.)?contaminant|only.identified.by.site)"
_FLAGGED_ID = re.compile(r"(REV|CON)__")


class MaxQuant(FileFormat, frozen=True, tag="maxquant"):
    title = "MaxQuant"
    signature = (
        LEADING_LINES
        + rb'(?i:(?=[^\r\n]*protein.IDs)[^\r\n]*[\t,;]"?((LFQ|Reporter).intensity|Intensity|iBAQ)[ ._])'
    )
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        raw = read_export(content, options, self.title, r"(?i)protein.IDs")
        id_column = next(iter(match_columns(raw, r"(.*protein.IDs)")), 0)
        ids = get_strings(raw, id_column)
        is_flagged = np.array([bool(_FLAGGED_ID.match(name)) for name in ids])
        for name in match_columns(raw, _FLAG_COLUMN):
            is_flagged |= np.array(get_strings(raw, name)) == "+"
        raw = drop_rows(raw, is_flagged, ids, "decoy, contaminant or site-only protein group")
        ids = [group.partition(";")[0] for group in get_strings(raw, id_column)]
        titles = _get_gene_symbols(raw)
        quantities = {
            name: each for name, pattern in _QUANTITIES.items() if (each := match_columns(raw, pattern))
        }
        for name, samples in quantities.items():
            # With several experiments, the bare reporter channels are their sums.
            if name.startswith("Reporter") and not all(map(str.isdecimal, samples.values())):
                quantities[name] = {
                    column: sample for column, sample in samples.items() if not sample.isdecimal()
                }

        def read_quantity(name: str, _: ReadingOptions) -> RawTable:
            selected = select_samples(raw, ids, quantities[name], "intensities", titles)
            return replace(selected, notes=(Note(f"Used the {quote_text(name)} columns."), *selected.notes))

        return read_sheet(dict.fromkeys(quantities, 1), options, read_quantity)


def _get_gene_symbols(raw: RawTable) -> list[str] | None:
    if column := next(iter(match_columns(raw, r"(Gene.names)")), None):
        return [names.partition(";")[0] for names in get_strings(raw, column)]
    if column := next(iter(match_columns(raw, r"(Fasta.headers)")), None):
        return [
            match[1] if (match := re.search(r"GN=([^\s;]+)", text)) else ""
            for text in get_strings(raw, column)
        ]
    return None
