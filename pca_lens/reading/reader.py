"""Read a Source in its format, then apply the steps that all formats share."""

import csv
import lzma
import struct
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

import msgspec

from pca_lens.notes import Note, Problem, SuggestedAction, quote_items
from pca_lens.reading import columns, limits
from pca_lens.reading.formats import read_file, read_files
from pca_lens.reading.long_format import find_long_layout, pivot_table
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.orientation import find_column_sample_evidence
from pca_lens.reading.raw_table import RawTable
from pca_lens.reading.rows import drop_non_data_rows
from pca_lens.reading.sheets import SheetProblem
from pca_lens.reading.source import Source
from pca_lens.reading.table import Dialect, Table
from pca_lens.reading.transposing import transpose_table
from pca_lens.reading.unparsed import resolve_unparsed_cells

# The exceptions that the parsing libraries raise on malformed input.
_PARSER_ERRORS = (
    *(ValueError, OSError, EOFError, LookupError, TypeError, AssertionError, RuntimeError),
    *(struct.error, zlib.error, lzma.LZMAError, zipfile.BadZipFile, csv.Error),
)


def read_table(source: Source, options: ReadingOptions = ReadingOptions()) -> Table:  # noqa: B008 - it is frozen
    """Return the table in `source`, or raise a Problem that names the cause."""
    return _read_table(source, options, None)


def read_label_table(source: Source, header_rows: int | None = None) -> Table:
    """Return the table in `source` as it is laid out, even if it holds only text, as a sample sheet may."""
    options = ReadingOptions(answer_scales=False, header_rows=header_rows)
    with _convert_parser_errors():
        table, unparsed = columns.build_table(_read_source(source, options), options, False, {})
    return drop_non_data_rows(table, unparsed, keep_totals=True)[0]


def read_table_like(source: Source, fitted: Dialect, features: Collection[str]) -> Table:
    """Read `source` as the file with the dialect `fitted` was read, wherever `source` leaves that open.

    That covers an ambiguous decimal mark, the orientation, the pivoted column and the codes of answers.
    A table that already has most of the fitted `features` in its columns is not transposed.
    """
    options = ReadingOptions(keep_totals=not source.files, transpose=False, pivot="")
    table = _read_table(source, options, fitted)
    dialect = table.dialect
    # A point in another kind of file than the fitted one is a decimal point.
    is_comparable = "," in (dialect.ambiguous_cell or "") or dialect.separator == fitted.separator
    changes: dict[str, object] = {}
    if dialect.ambiguous_cell and fitted.decimal not in (None, dialect.decimal) and is_comparable:
        changes["decimal"] = fitted.decimal
    if fitted.pivot in table.numeric_indices:
        changes["pivot"] = fitted.pivot
    if fitted.transposed and 2 * len(table.numeric_indices.keys() & features) < len(features):
        changes["transpose"] = True
    return _read_table(source, msgspec.structs.replace(options, **changes), fitted) if changes else table


def _read_table(source: Source, options: ReadingOptions, fitted: Dialect | None) -> Table:
    with _convert_parser_errors():
        raw = _read_source(source, options)
        is_transposed = raw.samples_in_columns if options.transpose is None else options.transpose
        table, unparsed = columns.build_table(
            raw, options, is_transposed, fitted.answer_codes if fitted else {}
        )
    categorical_count = sum(2 <= len(each.levels) <= table.n_rows / 2 for each in table.text_columns.values())
    if not table.numeric_indices and categorical_count < 2 and fitted is None:
        problem = Problem(
            f"No numbers were found in {quote_items(table.names, 3)}. PCA needs two columns of numbers."
        )
        raise SheetProblem(problem, table.dialect.sheets, table.dialect.sheet)

    keep_totals = options.keep_totals or bool(table.image or table.photo)
    table, unparsed = drop_non_data_rows(table, unparsed, keep_totals)
    reason = f"{raw.dialect.kind} files have one column per sample." if options.transpose is None else ""
    if not is_transposed and options.pivot != "" and (layout := find_long_layout(table, options.pivot)):
        table = columns.resolve_case_variants(table, options.merge_case, [layout.variable_column])
        layout = find_long_layout(table, options.pivot) if options.merge_case else layout
        table, unparsed = pivot_table(table, unparsed, layout) if layout else (table, unparsed)
    elif (
        not is_transposed
        and options.transpose is None
        and (evidence := find_column_sample_evidence(table, unparsed))
    ):
        if evidence.is_conclusive:
            is_transposed, reason = True, evidence.reason
            if unparsed or (table.dialect.header_rows or 0) > 1:  # annotation rows are parsed differently
                raw = _read_source(source, msgspec.structs.replace(options, transpose=True))
                table, unparsed = drop_non_data_rows(
                    *columns.build_table(raw, options, True, {}), keep_totals
                )
        else:
            text = f"Are the samples in the columns? {evidence.reason} If so, transpose the table."
            question = Note(text, SuggestedAction("Transpose", {"transpose": True}), is_question=True)
            table = replace(table, notes=(*table.notes, question))
    if is_transposed:
        transposed = transpose_table(table, unparsed, raw.sample_labels, reason)
        table, unparsed = drop_non_data_rows(*transposed, keep_totals)
    table = resolve_unparsed_cells(table, unparsed)
    return columns.resolve_case_variants(table, options.merge_case, table.text_columns)


def _read_source(source: Source, options: ReadingOptions) -> RawTable:
    if source.raw_table is not None:
        return replace(source.raw_table, columns=list(source.raw_table.columns))  # build_table empties it
    limits.check_byte_count(sum(len(content) for _, content in source.files))
    return (
        read_files(source.files, options) if len(source.files) > 1 else read_file(source.files[0][1], options)
    )


@contextmanager
def _convert_parser_errors() -> Iterator[None]:
    try:
        yield
    except _PARSER_ERRORS as error:
        raise Problem(f"The file is damaged, cut off or of a kind that cannot be read: {error}") from error
