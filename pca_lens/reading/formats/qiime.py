"""The OTU or feature table of QIIME, as text, which `biom convert --to-tsv` writes."""

import re
from collections.abc import Sequence

from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.program_exports import (
    CELL_BOUNDARY,
    LEADING_LINES,
    get_strings,
    is_text_column,
    read_export,
    select_samples,
)
from pca_lens.reading.raw_table import RawTable


class QiimeTable(FileFormat, frozen=True, tag="qiime"):
    title = "QIIME"
    signature = LEADING_LINES + rb'"? *#(?i:(OTU|Feature|ASV) ?ID) *' + CELL_BOUNDARY
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        raw = read_export(content, options, self.title, r'(?i)^"? *#\w+ ?ID\W')
        names = list(raw.names or ())
        text_columns = [index for index in range(1, len(names)) if is_text_column(raw, index)]
        samples = {
            name: name
            for index, name in enumerate(names)
            if index and index not in text_columns and name.lower() != "confidence"
        }
        lineage_column = next(
            (index for index in text_columns if re.search(r"(?i)taxon|lineage", names[index])), None
        )
        lineages = get_strings(raw, lineage_column) if lineage_column else []
        titles = [get_lowest_rank(lineage.split(";")) for lineage in lineages]
        return select_samples(raw, get_strings(raw, 0), samples, "community", titles)


def get_lowest_rank(ranks: Sequence[str]) -> str:
    """Return the last named rank of a lineage such as ["k__Bacteria", "p__Firmicutes", "c__"]."""
    return next((rank.strip() for rank in reversed(ranks) if re.sub(r"^\w__", "", rank.strip())), "")
