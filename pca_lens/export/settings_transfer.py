"""Apply saved settings to a table, which may be another than the one that they were made for."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np

from pca_lens.analysis import Study
from pca_lens.export.settings import Layout, Settings
from pca_lens.notes import Problem, join_items, quote_items, quote_text, truncate_text
from pca_lens.options import OPTION_TYPES, Options
from pca_lens.preprocessing import build_feature_matrix
from pca_lens.preprocessing.detection import resolve_preset
from pca_lens.preprocessing.filters import UNBOUNDED
from pca_lens.preprocessing.roles import assign_roles
from pca_lens.preprocessing.row_names import RowNames
from pca_lens.project import Project
from pca_lens.reading import Table
from pca_lens.specs import encode_json

type TableReader = Callable[[Options], Table]  # of the file that the settings are applied to
type Transfer = tuple[Options, list[str]]  # the adapted options, and a sentence on each difference

_ROLE_OPTIONS = ("features", "labels", "exclude")
_FILTER_OPTIONS = ("keep", "ranges")


@dataclass(frozen=True)
class AppliedSettings:
    project: Project
    differences: tuple[str, ...]  # a sentence on each setting that does not apply as it was saved

    def describe_applied(self) -> str:
        items = [_describe_setting(name, value) for name, value in self.project.to_dict().items()]
        return f"Applied {join_items(items, max_count=30) or 'the default settings'}."


def apply_settings(settings: Settings, digest: str, read_table: TableReader) -> AppliedSettings:
    """Adapt `settings` to the columns and rows of the file with the SHA-256 `digest`.

    The result is not analysed, so an option may still be invalid for this table.
    """
    project = Project().update(settings.choices)
    options, differences = project.options, list[str]()
    if settings.version == 1:  # it omits its defaults, which have since become automatic
        options = options.update(
            {"transpose": bool(options.reading.transpose), "pivot": "", "answer_scales": False}
        )
    if settings.layout:
        options = _restore_orientation(options, settings.layout, read_table)
    table = read_table(options)
    options, differences = _transfer_roles(options, settings.layout, table)
    if settings.version == 1:
        options = _migrate_version_1(options, table)
    if settings.file_digest not in ("", digest):
        options, row_differences = _transfer_rows(options, settings.left_out_names, table)
        differences += row_differences
    if settings.version == 1 and max(options.fitting.flip, default=0) > 2:
        options, flip_differences = _remove_invalid_flips(options, table)
        differences += flip_differences
    differences += _describe_absent_levels(options, table)
    return AppliedSettings(msgspec.structs.replace(project, options=options), tuple(differences))


def apply_valid_settings(
    settings: Settings, digest: str, read_table: TableReader, get_study: Callable[[Options], Study]
) -> AppliedSettings:
    """Like `apply_settings`, without each setting under which the analysis fails or a chart is invalid."""

    def try_choices(choices: dict[str, Any]) -> AppliedSettings | str:
        try:
            applied = apply_settings(msgspec.structs.replace(settings, choices=choices), digest, read_table)
            return _remove_invalid_view_fields(applied, get_study(applied.project.options))
        except Problem as problem:
            return str(problem)

    choices, failures = settings.choices, list[str]()
    outcome = try_choices(choices)
    while isinstance(outcome, str):
        # The options are in the order of the stages, so the last whose omission alters the error caused it.
        for description, remaining in _iterate_omissions(choices):
            if (next_outcome := try_choices(remaining)) != outcome:
                failures.append(f"Not applied: {description}. {outcome}")
                choices, outcome = remaining, next_outcome
                break
        else:
            raise Problem(outcome)
    return replace(outcome, differences=(*failures, *outcome.differences))


def _iterate_omissions(choices: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the description of each option or single filter, last first, and `choices` without it."""
    for name in filter(choices.__contains__, reversed(OPTION_TYPES)):
        if name in _FILTER_OPTIONS:
            for omitted in choices[name]:
                remaining = [each for each in choices[name] if each != omitted]
                yield _describe_setting(name, [omitted]), choices | {name: remaining}
        else:
            remaining_choices = {other: value for other, value in choices.items() if other != name}
            yield _describe_setting(name, choices[name]), remaining_choices


def _describe_setting(name: str, value: Any) -> str:
    if name in _FILTER_OPTIONS:
        return f"the filter on {quote_items([column for column, *_ in value])}"
    if name in _ROLE_OPTIONS:
        return f"{name} = {quote_items(value, 3)}"
    return f"{name} = {truncate_text(value if value and isinstance(value, str) else encode_json(value), 40)}"


def _remove_invalid_view_fields(applied: AppliedSettings, study: Study) -> AppliedSettings:
    invalid = applied.project.find_invalid_settings(study)
    differences = [
        f"Not applied: {_describe_setting(name, value)}. This table does not allow that value."
        for name, value in invalid.items()
    ]
    return AppliedSettings(
        applied.project.update(dict.fromkeys(invalid)), (*applied.differences, *differences)
    )


def _restore_orientation(options: Options, layout: Layout, read_table: TableReader) -> Options:
    """Return `options` with the saved orientation, if the detected one lacks most of the saved features."""

    def count_features(candidate: Options) -> int:
        try:
            return len(set(layout.features).intersection(read_table(candidate).names))
        except Problem:
            return 0

    if 2 * (count := count_features(options)) > len(layout.features):
        return options
    restored = options.update({"transpose": layout.transpose, "pivot": layout.pivot})
    return restored if count_features(restored) > count else options


def _transfer_roles(options: Options, layout: Layout | None, table: Table) -> Transfer:
    """Drop the roles of the columns that `table` lacks, and set each saved role that is not detected."""
    chosen, present = options.preprocessing, set(table.names)
    saved = [
        name
        for roles in filter(None, [chosen, layout])
        for name in (*roles.features, *roles.labels, *roles.exclude, roles.row_names)
    ]
    absent = [name for name in dict.fromkeys([*saved, chosen.subject]) if name and name not in present]
    differences = (
        [f"Not applied: the role of {quote_items(absent)}, which this file lacks."] if absent else []
    )
    options = options.update(
        {role: [name for name in getattr(chosen, role) if name in present] for role in _ROLE_OPTIONS}
        | {option: None for option in ("row_names", "subject") if getattr(chosen, option) in absent}
    )
    if layout is None:
        return options, differences
    if layout.row_names in present or not layout.row_names:
        roles = resolve_preset(table, options.preprocessing)[1]
        if (roles.row_names or "") != layout.row_names:
            options = options.update({"row_names": layout.row_names})
    roles, known = resolve_preset(table, options.preprocessing)[1], set(saved)
    if added := [name for name in roles.features if name not in known]:
        differences.append(f"New in this file, and used as features: {quote_items(added)}.")
    detected = {
        "features": set(roles.features),
        "labels": set(roles.labels),
        "exclude": present.difference(roles.features, roles.labels),
    }
    for role, columns in detected.items():
        if undetected := [name for name in getattr(layout, role) if name in present and name not in columns]:
            options = options.update({role: [*getattr(options.preprocessing, role), *undetected]})
    return options, differences


def _transfer_rows(options: Options, excluded_names: tuple[str, ...], table: Table) -> Transfer:
    """Adapt the options that hold row numbers to another file than the one that they were made for."""
    current, differences = options.preprocessing, list[str]()
    if current.groups:
        differences.append("Not applied: the named groups, which were selected in another file.")
    if not current.leave_out:
        return options.update({"groups": None}), differences
    row_names = RowNames(table, resolve_preset(table, current)[1].row_names)
    names = row_names.get_names(np.arange(table.n_rows)) if row_names.column else []
    is_excluded, patterns = np.zeros(table.n_rows, dtype=bool), row_names.find_patterns(current.leave_out)
    is_excluded[np.flatnonzero(np.isin(names, excluded_names))] = True
    absent, matching = sorted(set(excluded_names) - set(names)), []
    for pattern in patterns:
        try:
            is_excluded |= row_names.find_rows(pattern)
            matching.append(pattern)
        except Problem:
            absent.append(pattern.strip('"'))
    if absent:
        differences.append(f"Not applied: the exclusion of {quote_items(absent)}, which this file lacks.")
    elif not (excluded_names or patterns):
        differences.append("Not applied: the excluded rows, which were selected by number in another file.")
    leave_out = row_names.format_rows(is_excluded, ", ".join(matching))
    return options.update({"groups": None, "leave_out": leave_out}), differences


def _describe_absent_levels(options: Options, table: Table) -> Iterator[str]:
    for name, levels in options.preprocessing.keep:
        with suppress(KeyError):  # the analysis reports an absent column
            if absent := sorted(set(levels) - set(table.get_categories(name).present_levels)):
                yield f"The filter on {quote_text(name)} keeps {quote_items(absent)}, which this file lacks."


def _migrate_version_1(options: Options, table: Table) -> Options:
    """Version 1 had no presets, and stored the untouched end of a range as its column's extreme."""

    def open_range(name: str, minimum: float, maximum: float) -> tuple[str, float, float]:
        values = table.numbers[:, table.numeric_indices[name]] if name in table.numeric_indices else [np.nan]
        return (
            name,
            -UNBOUNDED if minimum == np.fmin.reduce(values) else minimum,
            UNBOUNDED if maximum == np.fmax.reduce(values) else maximum,
        )

    has_images = table.photo or assign_roles(table, options.preprocessing).image
    ranges = [open_range(*each) for each in options.preprocessing.ranges]
    return options.update({"preset": "images" if has_images else "measurements", "ranges": ranges})


def _remove_invalid_flips(options: Options, table: Table) -> Transfer:
    """Version 1 may list flips of components that do not exist, which had no effect."""
    row_count, feature_count = build_feature_matrix(table, options.preprocessing).values.shape
    valid = tuple(number for number in options.fitting.flip if number <= min(row_count - 1, feature_count))
    invalid = join_items(f"PC{number}" for number in options.fitting.flip if number not in valid)
    differences = [f"Not applied: the flip of {invalid}, which this fit lacks."] if invalid else []
    return options.update({"flip": valid}), differences
