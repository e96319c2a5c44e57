"""Read counts from Subread's featureCounts."""

from pca_lens.notes import Problem
from pca_lens.reading import vocabulary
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


class FeatureCounts(FileFormat, frozen=True, tag="featurecounts"):
    title = "featureCounts"
    signature = (
        LEADING_LINES
        + rb"[^\r\n]{0,5}"
        + CELL_BOUNDARY.join([b"Geneid", b"Chr", b"Start", b"End", b"Strand"])
    )
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        raw = read_export(content, options, self.title, r"Geneid\W+Chr")
        names = list(raw.names or ())
        if "Length" not in names:
            raise Problem(
                "The featureCounts header has no column “Length”. Check “Skip rows” and “Separator”."
            )
        # Extra attributes, such as gene_name, are text columns between the length and the counts.
        after_length = range(names.index("Length") + 1, len(names))
        samples = {names[index]: names[index] for index in after_length if not is_text_column(raw, index)}
        title_column = next(filter(vocabulary.FEATURE_TITLE_COLUMN.match, names), None)
        titles = get_strings(raw, title_column) if title_column else None
        return select_samples(raw, get_strings(raw, "Geneid"), samples, "counts", titles)
