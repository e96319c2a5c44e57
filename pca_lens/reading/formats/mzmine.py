"""MZmine's aligned feature lists, in the legacy and the modular CSV export."""

import pyarrow as pa

from pca_lens.reading.cells import parse_cells
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.program_exports import (
    LEADING_LINES,
    get_strings,
    match_columns,
    read_export,
    select_samples,
)
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.sheets import read_sheet

_QUANTITIES = frozendict(
    {
        f"Peak {quantity}": rf"(?:datafile:)?([^:]+?)(?::{quantity}|(?: filtered)?.Peak.{quantity})"
        for quantity in ("area", "height")
    }
)
_HEADER = r"(?i:(?=[^\r\n]*row.(ID|m.z)\b)[^\r\n]*Peak.(area|height)|[^\r\n]*datafile:[^\r\n]*:(area|height))"


class Mzmine(FileFormat, frozen=True, tag="mzmine"):
    title = "MZmine"
    signature = LEADING_LINES + _HEADER.encode()
    is_text = True

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        raw = read_export(content, options, self.title, f"^{_HEADER}")
        ids = _build_feature_names(raw)
        identity_column = next(iter(match_columns(raw, r"(row.identity.*|(.+:)?compound_name)")), None)
        titles = get_strings(raw, identity_column) if identity_column else None
        quantities = {
            name: each for name, pattern in _QUANTITIES.items() if (each := match_columns(raw, pattern))
        }
        return read_sheet(
            dict.fromkeys(quantities, 1),
            options,
            lambda name, _: select_samples(raw, ids, quantities[name], "intensities", titles),
        )


def _build_feature_names(raw: RawTable) -> list[str]:
    """Name each feature by its id, m/z and retention time, as in "12 m/z 590.4672 at 3.42"."""
    parts = []
    for pattern, prefix, decimal_count in (
        (r"(row.ID|id)", "", 0),
        (r"(row.m.z|mz)", "m/z ", 4),
        (r"(row.retention.time|rt)", "at ", 2),
    ):
        if column := next(iter(match_columns(raw, pattern)), None):
            values = parse_cells(pa.array(get_strings(raw, column)), "point").values
            parts.append([f"{prefix}{value:.{decimal_count}f}" for value in values])
    return [" ".join(each) for each in zip(*parts, strict=True)] if parts else get_strings(raw, 0)
