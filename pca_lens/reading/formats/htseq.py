"""Read counts from htseq-count: one row per gene, then summary rows such as __no_feature."""

import re

from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.gene_counts import read_gene_counts
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable


class HtseqCounts(FileFormat, frozen=True, tag="htseq"):
    title = "HTSeq"
    signature = rb'[\r\n]"? *(__)?(no_feature|alignment_not_unique) *"?[\t,;]'
    is_text = True

    def matches(self, content: bytes) -> bool:
        """Search both ends, as sorting or merging the tables moves the summary rows to the top."""
        return any(re.search(self.signature, part) for part in (content[: 2**16], content[-(2**16) :]))

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        summary_name = r"__\w+|no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique"
        return read_gene_counts(content, options, self.title, summary_name)
