"""Shared by the SPSS, Stata and SAS formats, which pyreadstat reads."""

import io
from collections.abc import Callable
from dataclasses import replace
from typing import Any

lazy import pyreadstat

from pca_lens.notes import Problem
from pca_lens.reading import limits
from pca_lens.reading.answer_scales import apply_value_labels
from pca_lens.reading.frames import convert_pandas_frame
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.table import Dialect


def read_with_readstat(read: Callable[..., Any], content: bytes, kind: str) -> RawTable:
    """Call the pyreadstat function `read`, which makes user-missing codes NaN, and apply the value labels."""
    try:
        _, metadata = read(io.BytesIO(content), metadataonly=True)
        column_count = max(metadata.number_columns, 1)
        limits.check_cell_count(metadata.number_rows or 0, column_count)
        # Some formats do not state their row count.
        frame, metadata = read(io.BytesIO(content), row_limit=limits.MAX_CELL_COUNT // column_count + 1)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise Problem(f"The {kind} file is damaged or cut off: {error}.") from error
    raw = convert_pandas_frame(frame, Dialect(kind))
    labels = {
        name: {value: text for value, text in each.items() if not isinstance(value, str)}
        for name, each in metadata.variable_value_labels.items()
        if name in frame and frame[name].dtype.kind in "fiu"
    }
    values = {name: frame[name].to_numpy(float) for name, each in labels.items() if each}
    labelled = apply_value_labels(values, labels)
    return replace(
        raw, columns=[labelled.get(name, column) for name, column in zip(frame, raw.columns, strict=True)]
    )
