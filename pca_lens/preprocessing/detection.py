"""Choose a table's preset together with its column roles, and suggest presets on weaker evidence."""

from dataclasses import replace

import msgspec
import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.notes import Note, SuggestedAction, quote_items
from pca_lens.preprocessing.missing_codes import find_missing_codes, mask_missing_codes
from pca_lens.preprocessing.options import PreprocessingOptions
from pca_lens.preprocessing.preset import Evidence, Preset
from pca_lens.preprocessing.presets import PRESETS, parse_preset
from pca_lens.preprocessing.presets.images import Images
from pca_lens.preprocessing.presets.measurements import Measurements
from pca_lens.preprocessing.roles import Roles, assign_roles
from pca_lens.reading import Table

_SAMPLE_CELL_COUNT, _MIN_SAMPLE_ROW_COUNT, _MAX_SAMPLE_ROW_COUNT = 200_000, 30, 2000


def resolve_preset(table: Table, options: PreprocessingOptions) -> tuple[Preset, Roles]:
    """Return the preset that `options` name or that is detected, and the column roles under it."""
    preset = parse_preset(options.preset) if options.preset else None
    if preset and options.images is None and not table.photo:
        options = msgspec.structs.replace(options, images=preset == Images())
    roles = assign_roles(table, options)
    if preset in (None, Images()):
        preset = Images() if roles.image or table.photo else None
    if preset in (Images(), Measurements()) or len(roles.features) < 2:
        return preset or Measurements(), roles

    evidence = collect_evidence(table, roles.features, options)
    matching = (preset_type() for preset_type in PRESETS if preset_type().matches(evidence))
    preset = preset or next(matching, Measurements())
    labels = [name for name in preset.find_label_columns(evidence) if name not in options.features]
    if not labels:
        return preset, roles
    roles = assign_roles(table, msgspec.structs.replace(options, labels=(*options.labels, *labels)))
    note = Note(
        f"Took {quote_items(labels)} for {'labels' if labels[1:] else 'a label'}, not part of the "
        f"{preset.get_name()}.",
        SuggestedAction(
            "Use as features" if labels[1:] else "Use as a feature",
            {"features": (*options.features, *labels)},
        ),
    )
    return preset, replace(roles, notes=(*roles.notes, note))


def collect_evidence(table: Table, features: tuple[str, ...], options: PreprocessingOptions) -> Evidence:
    """Sample evenly spaced rows of the numeric `features`, with their missing-value codes masked."""
    columns = tuple(name for name in features if name in table.numeric_indices)
    row_count = np.clip(_SAMPLE_CELL_COUNT // len(features), _MIN_SAMPLE_ROW_COUNT, _MAX_SAMPLE_ROW_COUNT)
    rows = np.linspace(0, table.n_rows, min(row_count, table.n_rows), endpoint=False).astype(int)
    values = table.numbers[rows][:, [table.numeric_indices[name] for name in columns]]
    codes = find_missing_codes(values, options.missing_codes)
    return Evidence(table, columns, mask_missing_codes(values, codes))


def suggest_preprocessing(evidence: Evidence, values: FloatArray) -> list[Note]:
    """Return at most one question on a table of measurements, whose features in use are `values` (n, p)."""
    if len(evidence.columns) < 2:
        return []
    for preset_type in PRESETS:
        if (question := preset_type().build_question(evidence)) and np.nanmin(values) >= 0:
            action = SuggestedAction(
                f"Treat as {preset_type.title.lower()}", {"preset": preset_type.get_name()}
            )
            return [Note(question, action, is_question=True)]
    if _is_lognormal(evidence.values) and np.nanmin(values) > 0:
        question = (
            "Are these concentrations or similar amounts? Most features are strongly right-skewed, so "
            "without a logarithm a few large values decide the components."
        )
        return [Note(question, SuggestedAction("Apply log transform", {"transform": "log10"}), True)]
    return []


def _is_lognormal(values: FloatArray) -> bool:
    """Whether most columns of `values` (m, p) are positive, right-skewed, and symmetric after a logarithm."""
    minima, maxima = np.fmin.reduce(values), np.fmax.reduce(values)
    is_wide = maxima > 20 * minima
    if len(values) < 10 or (minima <= 0).any() or 2 * is_wide.sum() <= len(is_wide):
        return False
    wide = values[:, is_wide]
    skewness = _compute_skewness(wide)
    is_skewed = (skewness > 1) & (np.abs(_compute_skewness(np.log(wide))) < skewness / 2)
    return bool(2 * is_skewed.sum() > len(is_wide))


def _compute_skewness(values: FloatArray) -> FloatArray:
    centred = values - np.nanmean(values, axis=0)
    return np.asarray(np.nanmean(centred**3, axis=0) / np.nanmean(centred**2, axis=0) ** 1.5)
