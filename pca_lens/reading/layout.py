"""Locate a table among titles and notes, and build its column names."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Array
from pca_lens.notes import Note, Problem, SuggestedAction, format_count, quote_items, quote_text
from pca_lens.reading import vocabulary
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.sample import LineSample


@dataclass(frozen=True)
class Layout:
    start: int  # the first record of the table, header included
    first_data: int
    header_rows: int
    has_units: bool
    names: list[str] | None
    notes: list[Note]
    has_group_row: bool
    skipped_lines: list[str]  # above the table, and the header rows that are metadata


def find_layout(sample: LineSample, options: ReadingOptions) -> Layout:
    """Detect the first record and the header of the table in `sample`, unless `options` give them."""
    if options.skip_rows is None:
        start = _find_table_start(sample)
    else:
        start = int(np.searchsorted(sample.starts, options.skip_rows))
    rows = [row for row in range(start, len(sample.records)) if not sample.blank[row]]
    count = _count_header_rows(sample, rows) if options.header_rows is None else options.header_rows
    if options.transpose and options.header_rows is None:
        count = min(count, 1)  # the rows below the first describe the samples, and become labels
    if count >= len(rows):
        raise Problem("No rows of data are left below the header. Check “Skip rows” and “Header rows”.")

    header, above = rows[:count], [row for row in range(start) if not sample.blank[row]]
    names = _build_column_names(sample, header) if header else None
    if names is None and above and (names := _parse_comment_header(sample, above[-1])):
        above.pop()
    notes = _describe_header(sample, header, rows[count:], options)
    if above:
        lines = [sample.get_line(row) for row in above]
        notes.insert(
            0, Note(f"Skipped {format_count(len(above), 'line')} above the table: {quote_items(lines, 2)}.")
        )
    has_units = any(_is_unit_row(sample, row) for row in header[1:])
    has_group_row = len(header) > 1 and any(_is_group_row(sample, row) for row in header)
    metadata = [
        row for row in header[1:] if _is_metadata_row(sample, row, rows[count:]) or _is_unit_row(sample, row)
    ]
    skipped_lines = [sample.get_line(row) for row in above + metadata]
    return Layout(start, rows[count], count, has_units, names, notes, has_group_row, skipped_lines)


def find_footer_start(tail: LineSample, numeric: Array) -> int:
    """Return the index of the first footer record in `tail`. `numeric` masks the numeric columns."""
    measured = np.count_nonzero(tail.numbers & numeric, axis=1) > 0
    data_rows = np.flatnonzero(measured & tail.full & tail.fits)
    if not len(data_rows):
        return len(tail.records)
    after_blank = False
    for row in range(data_rows[-1] + 1, len(tail.records)):
        after_blank |= tail.blank[row]
        captioned = re.match(r"[^\W\d][\w ]*:", tail.get_line(row))
        # A note may be as wide as the table by chance, but then it has words where numbers belong.
        prose = (after_blank or captioned) and tail.words[row, numeric].any() and not measured[row]
        if tail.blank[row] or (tail.fits[row] and tail.full[row] and not prose):
            continue
        remark = tail.comment[row] or captioned or not measured[row] or (after_blank and not tail.fits[row])
        if remark and not (measured & tail.fits)[row + 1 :].any():
            return row
    return len(tail.records)


def _find_table_start(sample: LineSample) -> int:
    """Return the index of the first record that is as full and as wide as the data rows."""
    used = sample.filled[sample.body].any(axis=0)
    needed = sample.column_indices[used][-1] if used.any() else 0  # a header may be one cell short
    widths = np.array([len(record) for record in sample.records])
    fitting = np.array([not any(record[sample.width :]) for record in sample.records]) & (widths >= needed)
    captioned = np.array([bool(record) and record[0].endswith(":") for record in sample.records])
    candidates = sample.full & fitting & ~sample.comment & (~captioned | sample.body.all())
    if not candidates.any():
        return 0
    start = int(candidates.argmax())
    # Export details can fill a narrow table's width too, but an empty row parts them from the header.
    fills = sample.filled.sum(axis=1)
    for row in (np.flatnonzero(sample.blank[:-1] & candidates[1:]) + 1).tolist():
        details = (fills[:row] < fills[row]) | ~sample.body[:row]
        if row > start and _is_mostly_words(sample, row) and details.all():
            return int(row)
    return start


def _is_mostly_words(sample: LineSample, row: int) -> bool:
    """Whether a record has more words than numbers above the numeric columns."""
    return bool(sample.words[row, sample.numeric].sum() > sample.numbers[row, sample.numeric].sum())


def _is_unit_row(sample: LineSample, row: int) -> bool:
    words = sample.texts[row, sample.numeric & sample.words[row]]
    return len(words) > 0 and 2 * sum(bool(vocabulary.UNIT.search(word)) for word in words) >= len(words)


def _count_header_rows(sample: LineSample, rows: list[int]) -> int:
    if len(rows) < 2:
        return 0
    if not sample.body.any():  # a table of text, such as a sample sheet
        return 1
    first, numeric = rows[0], sample.numeric
    # Names such as "1990, 2000, growth" are mostly numbers, yet one word among them is enough,
    # unless it holds a number itself, as a remark in a first row of data would.
    words = sample.texts[first, numeric & sample.words[first]]
    named = any(not re.search(r"\d[.,]\d", word) for word in words) or _is_mostly_words(sample, first)
    corner = not sample.records[first][0] or len(sample.records[first]) == sample.width - 1
    row_names = sample.filled[rows[1:], 0].all() and not numeric[0]
    if not (named or (corner and row_names) or _is_axis(sample, first, rows[1:])):
        return 0
    for count in range(1, len(rows)):
        row = rows[count]
        is_named_axis = vocabulary.AXIS_ROW_NAME.match(sample.records[row][0]) and _is_axis(
            sample, row, rows[count + 1 :]
        )
        if not (is_named_axis or _is_mostly_words(sample, row) or _is_metadata_row(sample, row, rows[-3:])):
            return count
    return 1


def _is_metadata_row(sample: LineSample, row: int, data_rows: list[int]) -> bool:
    """Return whether `row` starts with a caption such as "Multiplier:", unlike the `data_rows`."""
    is_caption = vocabulary.METADATA_ROW_NAME.match
    return bool(is_caption(sample.records[row][0])) and not any(
        is_caption(sample.records[each][0]) for each in data_rows
    )


def _is_group_row(sample: LineSample, row: int) -> bool:
    """Return whether `row` puts every numeric column in one of a few groups, as in "ill, ill, well, well"."""
    counts = Counter(
        sample.texts[row, sample.numeric][1:] if sample.numeric[0] else sample.texts[row, sample.numeric]
    )
    is_grouping = 2 <= len(counts) <= counts.total() / 2 and "" not in counts and min(counts.values()) > 1
    is_caption = vocabulary.METADATA_ROW_NAME.match(sample.records[row][0])
    return is_grouping and not is_caption and not _is_unit_row(sample, row)


def _is_axis(sample: LineSample, row: int, below: list[int]) -> bool:
    """Whether a row of numbers names the columns, as wavelengths, years or 0, 1, 2 do."""
    columns = sample.numeric & sample.numbers[row] & sample.numbers[below].any(axis=0)
    axis, data = sample.values[row, columns], sample.values[below][:, columns]
    if len(axis) < 2 or len(data) < 2:
        return False
    steps = np.diff(axis) / np.diff(sample.column_indices[columns])
    if not ((steps >= 0).all() or (steps <= 0).all()) or np.count_nonzero(steps) < 0.8 * len(steps):
        return False
    low, high = np.nanquantile(data, [0.1, 0.9], axis=0)
    far = (np.maximum(low - axis, axis - high) > 3 * (high - low)).mean() > 0.8
    whole = (axis == axis.round()).all()
    years = whole and axis.min() >= 1800 and axis.max() <= 2100
    counting = whole and axis[0] in (0, 1) and (steps == 1).all()
    even = np.allclose(steps, steps[0]) and not np.allclose(np.diff(data[0], 2), 0)
    decimals = (data % 1 > 0).mean() > 0.5
    return bool(
        (far and (len(axis) >= 6 or years or (even and len(axis) >= 4)))
        or (even and len(axis) >= 8)
        or ((counting or years) and decimals and len(axis) >= 3)
    )


def _pad_record(sample: LineSample, row: int) -> list[str]:
    record = sample.records[row][: sample.width]
    padding = [""] * (sample.width - len(record))
    # R leaves out the cell above its row names; others leave out the one above an empty last column.
    return (
        padding + record if len(padding) == 1 and sample.filled[sample.body, -1].any() else record + padding
    )


def _build_column_names(sample: LineSample, header: list[int]) -> list[str]:
    named = [header[0], *(row for row in header[1:] if not _is_metadata_row(sample, row, []))]
    rows = [_pad_record(sample, row) for row in named]
    best = max(rows, key=lambda row: len(set(row) - {""}))
    given = [name for name in best if name]
    if len(set(given)) < len(given) and len(rows) > 1:
        # Names such as "mean, sd, mean, sd" need their groups, which merged cells write only once.
        upper = map(_forward_fill, rows[:-1])
        return [" ".join(filter(None, parts)) for parts in zip(*upper, rows[-1], strict=True)]
    return [next(filter(None, parts), "") for parts in zip(best, *rows, strict=True)]


def _forward_fill(row: list[str]) -> list[str]:
    filled = [""]
    for cell in row:
        filled.append(cell or filled[-1])
    return filled[1:]


def _parse_comment_header(sample: LineSample, row: int) -> list[str] | None:
    if not sample.comment[row]:
        return None
    first, *rest = sample.records[row]
    first = first.lstrip("#% ")
    splits = ([first, *rest], rest if not first else [], " ".join([first, *rest]).split())
    return next((names for names in splits if len(names) == sample.width), None)


def _describe_header(
    sample: LineSample, header: list[int], data: list[int], options: ReadingOptions
) -> list[Note]:
    notes = []
    guessed = options.header_rows is None
    if len(header) > 1:
        lines = quote_items([sample.get_line(row) for row in header], 3)
        notes.append(Note(f"Read {len(header)} rows as the header, not as data: {lines}."))
    elif header and guessed and not (is_word := sample.words[header[0], sample.numeric]).any():
        kind = "a numeric header" if is_word.size else "the header"
        text = f"Read the first row, {quote_text(sample.get_line(header[0]))}, as {kind}."
        notes.append(Note(text, SuggestedAction("Read it as data", {"header_rows": 0})))
    if header and guessed and not options.transpose and _is_axis(sample, data[0], data[1:]):
        text = f"Is the row {quote_text(sample.get_line(data[0]))} one more header row? It was read as data."
        notes.append(
            Note(text, SuggestedAction("Read it as a header", {"header_rows": len(header) + 1}), True)
        )
    return notes
