"""Survey responses from Qualtrics, with their rows of question texts and import ids."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from pca_lens.reading.cells import match_pattern
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.program_exports import CELL_BOUNDARY, drop_rows, get_strings, read_export
from pca_lens.reading.raw_table import RawTable

_METADATA_COLUMN = re.compile(
    r"(Start|End|Recorded)Date|Status|IPAddress|Progress|Duration.*|Finished|Response(Id|ID|Set)|Recipient\w+"
    r"|External(Data)?Reference|Location\w+|DistributionChannel|UserLanguage|(?-i:V\d+)|Name|EmailAddress|(?-i:Q_\w+)"
    r"|.+_(First.Click|Last.Click|Page.Submit|Click.Count|(?-i:TEXT|DO|DO_.+)|Browser|Version|Resolution)",
    re.IGNORECASE,
)
_HEADER = r"\w.*[\t,;].*\w"  # a title or a sep= line has only one filled cell
_TEST_STATUSES = ("1", "2", "8", "9", "17", "Survey Preview", "Survey Test", "Spam", "Offline Survey Preview")


class Qualtrics(FileFormat, frozen=True, tag="qualtrics"):
    title = "Qualtrics"
    signature = (
        rb'.{0,200000}?\{["\x27]{1,2}ImportId|\s*"?StartDate'
        + CELL_BOUNDARY
        + rb'EndDate[^\r\n]*ResponseId[^\r\n]*\s+"?[A-Za-z]|\s*"?V1'
        + CELL_BOUNDARY
        + rb'V2[^\r\n]*\s+"?ResponseID'
    )
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        has_import_ids = bool(re.search(rb'\{["\x27]{1,2}ImportId', content[: 2**18]))
        raw = read_export(content, options, self.title, _HEADER, 3 if has_import_ids else 2)
        names = list(raw.names or ())
        spellings = {name.lower(): name for name in names}
        id_column = spellings.get("responseid") or spellings.get("v1")
        if id_column and (status_column := spellings.get("status")):
            is_test = np.isin(get_strings(raw, status_column), _TEST_STATUSES)
            if not is_test.all():  # generated test responses are all that a pilot has
                raw = drop_rows(raw, is_test, get_strings(raw, id_column), "preview, test or spam response")
        columns = list(raw.columns)
        for index, column in enumerate(columns):
            # "1,3" lists the choices of a multiple-answer question.
            if pa.types.is_string(column.type) and match_pattern(column, r"^\d+(,\d+)+$").any():  # type: ignore[union-attr]
                columns[index] = column.dictionary_encode()  # type: ignore[union-attr]
        order = sorted(range(len(names)), key=lambda index: names[index] != id_column)
        return replace(
            raw,
            names=[names[index] for index in order],
            columns=[columns[index] for index in order],
            has_row_names=id_column is not None,
            annotation_columns=frozenset(filter(_METADATA_COLUMN.fullmatch, names)),
        )
