"""Assign each column a role: feature, label or row names."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_lens.notes import Note, Problem, SuggestedAction, join_items, quote_items, quote_text
from pca_lens.preprocessing.options import PreprocessingOptions
from pca_lens.preprocessing.pixels import compute_image_shape, find_pixel_columns, is_square
from pca_lens.reading import Table, vocabulary
from pca_lens.reading.table import ImageShape
from pca_lens.reading.vocabulary import CLASS_WORDS, split_words

MAX_CODE_COUNT = 10

_LOCATION_HINT = re.compile(r"(?i)zip|post|plz|fips|phone|tel|mobile|fax|lat|lon|lng|northing|easting")


@dataclass(frozen=True)
class Roles:
    """The column names in each role, the image shape if rows are images, and notes on each detection."""

    features: tuple[str, ...]
    labels: tuple[str, ...]
    row_names: str | None
    image: ImageShape | None
    notes: tuple[Note, ...]


def assign_roles(table: Table, options: PreprocessingOptions) -> Roles:
    """Apply the roles in `options`, and detect the role of every other column of `table`."""
    chosen = {*options.features, *options.labels, *options.exclude, *filter(None, [options.row_names])}
    check_column_names(table, chosen)
    ids = _find_id_columns(table)
    measured = [
        name for name in table.numeric_indices if name not in ids and name not in table.annotation_columns
    ]
    locations = _find_location_columns(table, measured)
    measured = [name for name in measured if name not in locations]
    pixels: Sequence[str] | None
    if table.image or options.images is False:
        pixels = measured if options.images is not False else None
    else:
        pixels = find_pixel_columns(table, measured, assume=bool(options.images))
    if pixels:
        detected = sorted(set(measured) - set(pixels), key=table.numeric_indices.__getitem__)
    else:
        detected = [] if table.photo else _detect_label_columns(table, measured)

    not_features = {*ids, *detected, *locations, *table.annotation_columns, *table.text_columns} - {
        *options.features
    }
    not_features |= {*options.labels, *options.exclude, options.row_names or ""}
    features = tuple(name for name in table.names if name not in not_features)
    row_names = (
        _choose_row_name_column(table, ids, chosen)
        if options.row_names is None
        else options.row_names or None
    )
    # An id that repeats, such as a patient's, groups the rows. One that does not only names them.
    naming = {name for name in ids if name in table.unnamed_columns or _is_unique(table, name)}
    not_labels = {*features, *options.exclude, options.row_names or "", *naming} - {*options.labels}
    labels = tuple(name for name in table.names if name not in not_labels)

    as_images = bool(pixels or options.images)
    image = compute_image_shape(len(features), table.image, options) if as_images and features else None
    notes = _describe_roles(
        table, options, [n for n in ids if n not in chosen], [n for n in detected if n not in chosen]
    )
    if names := [name for name in locations if name not in chosen]:
        text = f"Used {quote_items(names)} as labels: an address or a position describes a row."
        notes.append(Note(text, _suggest_features(options, names)))
    notes += _describe_image(table, options, len(features), image)
    notes += [] if image or table.photo else _suggest_labels(table, options, features)
    return Roles(features, labels, row_names, image, tuple(notes))


def check_column_names(table: Table, names: Iterable[str]) -> None:
    """Raise a Problem if any of `names` is not a column of `table`."""
    if unknown := set(names) - set(table.names):
        raise Problem(
            f"The table has no column {quote_items(sorted(unknown))}. It has {quote_items(table.names, 12)}."
        )


def is_integral(values: FloatArray) -> bool:
    """Return whether every non-missing number in `values`, shape (n,), is an integer."""
    return not (values[:200] % 1 > 0).any() and not (values % 1 > 0).any()


def is_categorical(name: str, values: FloatArray) -> bool:
    """Return whether the numeric label `name`, with `values` of shape (n,), encodes categories."""
    max_count = 1000 if CLASS_WORDS.intersection(split_words(name)) - {"year", "target"} else MAX_CODE_COUNT
    return (
        is_integral(values)
        and _count_distinct(values[:5000]) <= max_count
        and _count_distinct(values) <= max_count
    )


def _count_distinct(values: FloatArray) -> int:
    return int(np.count_nonzero(~np.isnan(np.unique(values))))


def _is_unique(table: Table, name: str) -> bool:
    if name in table.text_columns:
        return len(table.text_columns[name].levels) >= 0.9 * table.n_rows
    values = table.numbers[:, table.numeric_indices[name]]
    return bool((np.diff(values) > 0).all()) or _count_distinct(values) >= 0.9 * table.n_rows


def _find_id_columns(table: Table) -> list[str]:
    def can_be_id(name: str) -> bool:
        unnamed_first = name == table.names[0] and name in table.unnamed_columns
        return (
            unnamed_first
            or name in table.text_columns
            or is_integral(table.numbers[:, table.numeric_indices[name]])
        )

    leading = list(takewhile(lambda name: can_be_id(name) and _is_row_counter(table, name), table.names))
    named = [name for name in table.names if "id" in name.lower() and "id" in split_words(name)]
    named += filter(vocabulary.ID_COLUMN.match, table.numeric_indices)
    if len(named) > max(10, len(table.names) / 2):  # features that are called by their ids
        named = []
    return list(dict.fromkeys([*filter(None, [table.row_name_column]), *leading, *filter(can_be_id, named)]))


def _is_row_counter(table: Table, name: str) -> bool:
    first = name == table.names[0]
    if name in table.text_columns:
        return first and name in table.unnamed_columns
    steps = np.diff(table.numbers[:, table.numeric_indices[name]])
    words = split_words(name)
    if (first and name in table.unnamed_columns) or words == ["unnamed"]:
        return True
    if words == ["x"] and any(other.lower() == "y" for other in table.names):
        return False
    counter = name == "#" or bool(
        words and words[-1] in vocabulary.COUNTER_WORDS and not re.search(r"\d", name)
    )
    return bool((first and len(steps) >= 19 and (steps == 1).all()) or (counter and (steps > 0).all()))


def _sample_columns(table: Table, names: Sequence[str]) -> FloatArray:
    return table.numbers[:: table.n_rows // 2000 + 1][:, [table.numeric_indices[name] for name in names]]


def _get_code_mask(table: Table, names: Sequence[str]) -> Array:
    """Mask the columns that look like category codes in a row sample: few distinct integers."""
    sample = np.sort(_sample_columns(table, names), axis=0)
    distinct = 1 + (np.diff(sample, axis=0) > 0).sum(axis=0)
    whole = ~(sample != np.floor(sample)).any(axis=0, where=~np.isnan(sample))
    return whole & (distinct >= 2) & (distinct <= min(MAX_CODE_COUNT, table.n_rows / 5))


def _is_code(table: Table, name: str) -> bool:
    values = table.numbers[:, table.numeric_indices[name]]
    return is_categorical(name, values) and 2 <= _count_distinct(values) <= table.n_rows / 5


def _is_date(name: str, values: FloatArray) -> bool:
    """Whether a column called "date" holds a spreadsheet's day numbers, or days written like 20240131."""
    if "date" not in split_words(name):
        return False
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return bool((low > 10_000 and high < 80_000) or (low > 18_000_000 and high < 22_000_000))


def _detect_label_columns(table: Table, measured: list[str]) -> list[str]:
    filled = [
        name for name in measured if not np.isnan(table.numbers[:200, table.numeric_indices[name]]).all()
    ]
    if len(filled) < 3:
        return []
    hinted = re.compile("|".join([*CLASS_WORDS, "date"]), re.IGNORECASE)
    labels = set()
    class_words = {
        name: CLASS_WORDS.intersection(split_words(name)) for name in filter(hinted.search, filled)
    }
    # A word that many names share, as in species_1 to species_20, says what the features are.
    word_counts = Counter(word for words in class_words.values() for word in words)
    for name, words in class_words.items():
        named_like_one = any(word_counts[word] <= 5 for word in words) and "per" not in split_words(name)
        if (named_like_one and _is_code(table, name)) or _is_date(
            name, table.numbers[:, table.numeric_indices[name]]
        ):
            labels.add(name)
    ends = [
        name
        for name in (filled[0], filled[-1])
        if _is_code(table, name) and not _is_item(table, name, filled)
    ]
    ends = [name for name in ends if not _is_in_series(name, filled) and not _has_sparse_tail(table, name)]
    if ends and _get_code_mask(table, filled).sum() - 1 < (len(filled) - 1) / 2:
        labels.update(ends)
    return [name for name in filled if name in labels] if len(filled) - len(labels) >= 2 else []


def _is_item(table: Table, name: str, names: list[str]) -> bool:
    """Return whether the code column `name` held answers, or is one of three or more such as Q1, Q2, Q3."""
    stem = re.sub(r"\d+$", "", name)
    siblings = [other for other in names if other != name and re.sub(r"\d+$", "", other) == stem]
    has_coded_siblings = stem not in ("", "V") and sum(_is_code(table, other) for other in siblings[:3]) >= 2
    return name in table.dialect.answer_codes or has_coded_siblings


def _is_in_series(name: str, names: list[str]) -> bool:
    """Whether a name is one of many such as gene1, gene2, ..., which are all measurements."""
    stem = re.sub(r"\d+", "#", name)
    similar_count = sum(re.sub(r"\d+", "#", other) == stem for other in names[:100] + names[-100:])
    return stem not in ("V#", "#") and similar_count > (100 if re.search(r"[^\W\d]", name) else 2)


def _has_sparse_tail(table: Table, name: str) -> bool:
    """Whether the two highest values occur once each, as in a count and not among classes."""
    return bool((table.get_categories(name).counts[-2:] == 1).all())


def _is_row_number(table: Table, name: str) -> bool:
    column = table.get_column(name)
    return isinstance(column, np.ndarray) and np.array_equal(column, np.arange(1, table.n_rows + 1))


def _choose_row_name_column(table: Table, ids: list[str], chosen: set[str]) -> str | None:
    if table.row_name_column and table.row_name_column not in chosen:
        return table.row_name_column
    text = [name for name in table.text_columns if name not in chosen and _is_unique(table, name)]
    numbers = [
        name
        for name in ids
        if name not in chosen and _is_unique(table, name) and not _is_row_number(table, name)
    ]
    return next(iter(text + numbers), None)


def _describe_roles(
    table: Table, options: PreprocessingOptions, ids: list[str], detected: list[str]
) -> list[Note]:

    notes = []
    if numbered := [name for name in ids if name in table.numeric_indices]:
        names = join_items(
            "the unnamed first column" if name in table.unnamed_columns else quote_text(name)
            for name in numbered
        )
        notes.append(
            Note(f"Took {names} for row ids, not measurements.", _suggest_features(options, numbered))
        )
    if detected:
        notes.append(
            Note(
                f"Took the codes in {quote_items(detected)} for labels, not measurements.",
                _suggest_features(options, detected),
            )
        )
    taken = {*options.features, *options.labels, *options.exclude}
    if beside := [
        name for name in table.numeric_indices if name in table.annotation_columns and name not in taken
    ]:
        notes.append(
            Note(
                f"Took {quote_items(beside)} for labels: in this file they are metadata.",
                _suggest_features(options, beside),
            )
        )
    for name, categories in table.text_columns.items():
        levels = categories.levels[:200]
        number_count = sum(bool(re.fullmatch(r"[-+]?[\d.,]+", level)) for level in levels)
        if name in taken or name in ids or number_count <= max(2, len(levels) / 2):
            continue
        reason = "holds codes" if number_count == len(levels) else "mixes numbers with words"
        notes.append(
            Note(f"{quote_text(name)} {reason}, so it is not a feature.", _suggest_features(options, [name]))
        )
    return notes


def _suggest_features(options: PreprocessingOptions, names: list[str]) -> SuggestedAction:
    label = "Use as features" if names[1:] else "Use as a feature"
    return SuggestedAction(label, {"features": (*options.features, *names)})


def _find_location_columns(table: Table, measured: list[str]) -> list[str]:
    """Return the postcodes, phone numbers and coordinate pairs, by their names and their values together."""
    if table.dialect.transposed:
        return []
    contacts, latitudes, longitudes = [], [], []
    for name in filter(_LOCATION_HINT.search, measured):
        values = table.numbers[:, table.numeric_indices[name]]
        words, magnitude = set(split_words(name)), np.fmax.reduce(np.abs(values))
        if vocabulary.CONTACT_COLUMN.match(name):
            # A count of phones has small values too; a phone number has at least six digits.
            minimum = 10**5 if re.search(r"(?i)phone|tel|mobile|fax", name) else 100
            contacts += [name] if is_integral(values) and np.fmin.reduce(values) >= minimum else []
        elif words & vocabulary.LATITUDE_WORDS and (magnitude <= 90 or "northing" in words):
            latitudes.append(name)
        elif words & vocabulary.LONGITUDE_WORDS and (magnitude <= 360 or "easting" in words):
            longitudes.append(name)
    locations = contacts + (latitudes + longitudes if latitudes and longitudes else [])
    return locations if len(measured) - len(locations) >= 2 else []


def _describe_image(
    table: Table, options: PreprocessingOptions, count: int, image: ImageShape | None
) -> list[Note]:
    if options.images is not None or table.image or table.photo:
        return []
    if image:
        text = f"Each row is an image of {image.width} × {image.height} pixels, so every pixel is kept."
        return [Note(text, SuggestedAction("Treat as a table", {"images": False}))]
    text = f"The {count:,} features would fold into a square, but do not look like pixels."
    return [Note(text, SuggestedAction("Treat as images", {"images": True}))] if is_square(count) else []


def _suggest_labels(table: Table, options: PreprocessingOptions, features: Sequence[str]) -> list[Note]:
    """Ask about features that may only describe the rows."""
    numeric = [name for name in features if name in table.numeric_indices]
    if run := [name for name in _find_leading_codes(table, numeric) if name not in options.features]:
        text, is_question = f"Do the leading code columns {quote_items(run)} describe the rows?", len(run) > 1
    elif run := [name for name in _find_non_item_columns(table, numeric) if name not in options.features]:
        subject = f"{'Do' if run[1:] else 'Does'} {quote_items(run)}"
        text, is_question = f"Most columns are items on one scale. {subject} only describe the rows?", True
    else:
        return []
    action = SuggestedAction("Make them labels", {"labels": (*options.labels, *run)})
    outcome = "They were used as features." if run[1:] else "It was used as a feature."
    return [Note(f"{text} {outcome}", action, is_question=is_question)]


def _find_leading_codes(table: Table, names: list[str]) -> list[str]:
    """Return a short run of code columns before the measurements; none if most columns are codes."""
    run = list(takewhile(lambda name: _is_code(table, name), names[:40]))
    return run if 0 < len(run) < min(len(names) / 2, 40) and _get_code_mask(table, names).mean() < 0.5 else []


def _find_non_item_columns(table: Table, names: list[str]) -> list[str]:
    """Return the columns before and after a questionnaire's items that are not on their scale."""
    if not 10 < len(names) < 1000 or (codes := _get_code_mask(table, names)).mean() < 0.6:
        return []
    sample = _sample_columns(table, names)
    scales = list(zip(np.fmin.reduce(sample).tolist(), np.fmax.reduce(sample).tolist(), strict=True))
    modal = max(scales, key=scales.count)
    items = np.flatnonzero(codes & [scale == modal for scale in scales])
    if len(items) <= 0.6 * len(names):
        return []
    # An end column that is numbered like the items has merely not used the whole scale.
    stems = {re.sub(r"\d+", "#", names[index]) for index in items} - {"V#", "#"}
    ends = names[: items[0]] + names[items[-1] + 1 :]
    return [name for name in ends if re.sub(r"\d+", "#", name) not in stems]
