"""Scripts in Python and base R that reproduce the scores from the original file.

Both templates are filled from the same values. User text enters them only as a literal.
"""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from pca_lens import __version__
from pca_lens.analysis import Study, pairwise
from pca_lens.analysis.components import ROTATION_DESCRIPTIONS
from pca_lens.export.native_reading import NativeReading, find_native_reading, list_values
from pca_lens.literals import format_python_literal, format_r_literal
from pca_lens.notes import Problem
from pca_lens.options import Options
from pca_lens.outputs.frames import convert_table
from pca_lens.paths import PACKAGE_DIRECTORY
from pca_lens.preprocessing.step import FittedStep
from pca_lens.reading import DELIMITERS, Source, read_table
from pca_lens.specs import get_changed_fields

_MAX_NAMED_COLUMN_COUNT = 80  # the columns of a wider table are referred to by number


def read_frame(path: str | Path, **choices: object) -> pd.DataFrame:
    """Read a file as PCA Lens does. Scripts call this where pandas alone would read it differently."""
    return convert_table(read_table(Source.at(path), Options.of(choices).reading))


def build_python_script(study: Study, n_components: int) -> str:
    study.variant.check_capabilities({"scripts"})
    if len(study.source.files) != 1:
        raise Problem("A script reads exactly one file. Put several images in a zip, and upload that.")
    lines = [
        line
        for fitted in _get_effective_steps(study)
        for line in fitted.step.build_python_lines(fitted.state)
    ]
    import_lines = [line for line in dict.fromkeys(lines) if line.startswith(("import ", "from "))]
    step_lines = [line for line in lines if line not in import_lines]
    return _render_script(
        "script.py.jinja", study, n_components, find_native_reading(study), step_lines, import_lines
    )


def build_r_script(study: Study, n_components: int) -> str:
    study.variant.check_capabilities({"scripts"})
    if (kind := study.matrix.table.dialect.kind) != "text":
        raise Problem(f"Base R cannot read this {kind} file as PCA Lens did. Use the Python script.")
    step_lines = [
        line for fitted in _get_effective_steps(study) for line in fitted.step.build_r_lines(fitted.state)
    ]
    if (native := find_native_reading(study)) is None:
        raise Problem(
            "Base R's read.table cannot repeat how this file was unpacked or cleaned (see the notes on the "
            "data). Use the Python script, or start from the preprocessed data."
        )
    return _render_script("script.R.jinja", study, n_components, native, step_lines)


def _get_effective_steps(study: Study) -> list[FittedStep]:
    return [fitted for fitted in study.matrix.pipeline.fitted_steps if fitted.describe()]


def _build_quoted_cell_pattern(study: Study) -> str | None:
    """Return a regular expression for a quoted cell, if the file has a quotation mark outside one."""
    dialect, content = study.matrix.table.dialect, study.source.files[0][1]
    if dialect.separator in (None, "spaces") or b'"' not in content:  # between spaces, R takes it literally
        return None
    pattern = f'(?<![^{DELIMITERS[dialect.separator]}\n]) *"(?:[^"]++|"")*+"'
    text = content.decode(dialect.encoding or "utf-8", "replace").removeprefix("\ufeff").replace("\r", "\n")
    return pattern if '"' in re.sub(pattern, "", text) else None


def _render_script(
    template_name: str,
    study: Study,
    n_components: int,
    native: NativeReading | None,
    step_lines: list[str],
    import_lines: Iterable[str] = (),
) -> str:
    matrix, options, table = study.matrix, study.options.preprocessing, study.matrix.table
    names = table.file_columns
    if native:
        names = names[1:] if native.sample_columns else table.dialect.columns
    uses_numbers = len(names) > _MAX_NAMED_COLUMN_COUNT
    keys = {
        name: number if uses_numbers else name
        for number, name in enumerate((*names, *table.joined_columns), 1)
    }
    used_columns = {
        *matrix.raw.columns,
        *matrix.raw.labels,
        *dict(options.keep),
        *(name for name, _, _ in options.ranges),
    }
    joined_columns = table.joined_columns if used_columns & {*table.joined_columns} else ()

    def get_keys(columns: Iterable[str]) -> list[Any]:
        return [keys[name] for name in columns]

    def get_row_numbers(row_ranges: str) -> list[int]:
        return (np.flatnonzero(matrix.row_names.find_rows(row_ranges)) + 1).tolist()

    def get_levels(name: str, requested: tuple[str, ...]) -> list[Any]:
        levels = [level for level in table.get_categories(name).levels if level in requested]
        return levels if name in table.text_columns else [float(level) for level in levels]

    loader = jinja2.FileSystemLoader(PACKAGE_DIRECTORY / "export")
    environment = jinja2.Environment(loader=loader, trim_blocks=True, keep_trailing_newline=True)
    environment.filters |= {"py": format_python_literal, "r": format_r_literal}
    inputs = set(matrix.raw.columns)
    codes = {
        code: get_keys(filter(inputs.__contains__, columns)) for code, columns in matrix.missing_codes.items()
    }
    return environment.get_template(template_name).render(
        version=__version__,
        file=study.source.name,
        dialect=table.dialect,
        native=native,
        reading=get_changed_fields(study.options.reading),
        names=None if uses_numbers else list(names),
        joined={keys[name]: list_values(table, name) for name in joined_columns},
        row_names=keys.get(matrix.roles.row_names or ""),
        features=get_keys(matrix.raw.columns),
        codes={code: columns for code, columns in codes.items() if columns},
        rows=(matrix.row_indices + 1).tolist()
        if study.options.fitting.keep_clusters
        else get_row_numbers(options.rows),
        keep=[
            (keys[name], get_levels(name, levels), name in table.text_columns)
            for name, levels in options.keep
        ],
        ranges=[(keys[name], minimum, maximum) for name, minimum, maximum in options.ranges],
        excluded_rows=get_row_numbers(options.leave_out),
        drops_incomplete_rows=matrix.missing_method == "drop",
        labels=[(name, keys[name], name in table.text_columns) for name in matrix.raw.labels if name in keys],
        named_groups={
            name: label.codes.tolist() for name, label in matrix.raw.labels.items() if name not in keys
        },
        quoted_cell_pattern=_build_quoted_cell_pattern(study) if native else None,
        is_pairwise=pairwise.is_pairwise(matrix),
        import_lines=import_lines,
        step_lines=step_lines,
        has_constants=not study.model.feature_variance.all(),
        shape=matrix.values.shape,
        scale=study.scale,
        convention=study.convention,
        **_get_component_values(study, n_components),
    )


def _get_component_values(study: Study, n_components: int) -> dict[str, Any]:
    """Return the template values that count, flip, rotate and name the components."""
    components, flips = study.components, study.options.fitting.flip
    rotated_count = components.rotated_count
    count = max(n_components, rotated_count)
    return {
        "k": count,
        "flip": [number for number in flips if rotated_count < number <= count],
        "component_names": components.get_names(count) if rotated_count or components.custom_names else None,
        "rotation": components.rotation,
        "rotation_description": ROTATION_DESCRIPTIONS.get(components.rotation),
        "rotation_start": components.transformation.round(2).ravel().tolist(),
        "rotated_count": rotated_count,
        "rotated_flip": [number for number in flips if number <= rotated_count],
    }
