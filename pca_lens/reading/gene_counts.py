"""Read the tables of HTSeq and STAR, and join their files of one sample each."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pca_lens.notes import Note, Problem, quote_text
from pca_lens.reading import limits, vocabulary
from pca_lens.reading.delimited import get_head_lines
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.program_exports import (
    drop_rows,
    get_strings,
    is_text_column,
    read_export,
    select_samples,
)
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.table import Dialect
from pca_lens.reading.transposing import shorten_sample_names

_FIRST_LINE = r"^(?!#).*[\t,;].*\w"  # a title has only one filled cell


def read_gene_counts(content: bytes, options: ReadingOptions, kind: str, summary_name: str) -> RawTable:
    """Read a table of genes by samples, without the rows whose name matches `summary_name`."""
    first_line = next((line for line in get_head_lines(content) if re.search(_FIRST_LINE, line)), "")
    # These programs write no header, but merged tables have one.
    has_header = not re.fullmatch(r'"?[^\t,;]+"?([\t,;][^\t,;]*)?([\t,;]\d+)+\s*', first_line)
    raw = read_export(content, options, kind, _FIRST_LINE, int(has_header))
    if raw.names is None:
        raw = replace(raw, names=[f"V{index}" for index in range(1, len(raw.columns) + 1)])
    ids = get_strings(raw, 0)
    raw = drop_rows(
        raw, np.array([bool(re.fullmatch(summary_name, name.strip())) for name in ids]), ids, "summary row"
    )
    names = list(raw.names or ())
    samples = {name: name for index, name in enumerate(names) if index and not is_text_column(raw, index)}
    title_column = next(filter(vocabulary.FEATURE_TITLE_COLUMN.match, names[1:]), None)
    titles = get_strings(raw, title_column) if title_column else None
    return select_samples(raw, get_strings(raw, 0), samples, "counts", titles)


def is_single_sample(raw: RawTable) -> bool:
    """Return whether `raw` holds the counts of one sample."""
    return raw.preset_hint == "counts" and len(set(raw.names or ()) - {"feature", "symbol"}) == 1


def join_samples(tables: Mapping[str, RawTable]) -> RawTable:
    """Join single-sample `tables`, keyed by file path, on their gene ids."""
    first_path, first = next(iter(tables.items()))
    ids = get_strings(first, 0)
    limits.check_cell_count(len(ids), len(tables))
    columns = []
    for path, raw in tables.items():
        rows = {name: row for row, name in enumerate(get_strings(raw, 0))}
        if rows.keys() != set(ids):
            raise Problem(f"{quote_text(path)} and {quote_text(first_path)} count different genes.")
        columns.append(raw.columns[-1].take([rows[name] for name in ids]))
    notes = dict.fromkeys(note.text for raw in tables.values() for note in raw.notes)
    return replace(
        first,
        names=[*(first.names or ())[:-1], *shorten_sample_names(list(tables))],
        columns=[*first.columns[:-1], *columns],
        notes=(Note(f"Joined {len(tables)} files of one sample each."), *map(Note, notes)),
        dialect=Dialect(first.dialect.kind),
    )
