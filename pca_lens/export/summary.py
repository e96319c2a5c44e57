"""The analysis in brief: as JSON, and as text for a terminal."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from pca_lens.analysis import Study
from pca_lens.analysis.features import find_leading_features
from pca_lens.analysis.findings import get_findings
from pca_lens.analysis.study import SCALE_DESCRIPTIONS
from pca_lens.analysis.variants.standard import StandardPca
from pca_lens.notes import Note, format_count, join_items, quote_items, quote_text, truncate_text
from pca_lens.outputs.tables.eigenvalues import Eigenvalues
from pca_lens.outputs.tables.loadings import Correlations, Eigenvectors, FeatureQuantity
from pca_lens.specs import format_spec

_SINGULAR_FLAGS = {"labels": "label", "features": "feature", "steps": "step", "missing_codes": "missing-code"}


def build_file_stem(study: Study, content_name: str) -> str:
    """Return a file name without extension that identifies the data, and is valid on any system."""
    return re.sub(r"[^\w-]+", "-", f"{PurePath(study.source.name).stem[:40]}-{content_name}").strip("-")


def describe_size(study: Study) -> str:
    parts = [format_count(study.n_rows, "row"), format_count(len(study.features), "feature")]
    variant = [] if study.variant == StandardPca() else [study.variant.get_name()]
    return " · ".join([*parts, SCALE_DESCRIPTIONS[study.scale], *variant])


def get_leading_quantity(study: Study, n_components: int) -> FeatureQuantity:
    """Return the table of eigenvectors, or of correlations if the variant has no eigenvectors."""
    return (Eigenvectors if study.variant.supports("loadings") else Correlations)(n_components)


def describe_reading(study: Study) -> str:
    """Say in one line what the rows are, which features were used and what was excluded."""
    matrix, table, roles = study.matrix, study.matrix.table, study.matrix.roles

    def list_names(names: Sequence[str], count: int) -> str:
        return ", ".join([*(truncate_text(name, 20) for name in names[:2]), *(["…"] if count > 2 else [])])

    rows = format_count(study.n_rows, "row")
    if table.dialect.transposed:
        rows += ", one per column of the file"
    elif roles.row_names and roles.row_names not in table.unnamed_columns:
        rows += f"{', pivoted to' if table.dialect.pivot else ','} one per {quote_text(roles.row_names)}"
    if roles.row_names:
        rows += f" ({list_names(matrix.get_row_names(slice(2)), study.n_rows)})"
    features = (
        f"{format_count(len(study.features), 'feature')} ({list_names(study.features, len(study.features))})"
    )
    parts = [rows, features]
    if labels := [name for name in roles.labels if name != roles.row_names]:
        parts.append(f"{format_count(len(labels), 'label')} ({list_names(labels, len(labels))})")

    used = {*matrix.raw.columns, *roles.labels, roles.row_names}
    columns = [*table.skipped_columns, *(name for name in table.names if name not in used)]
    counts = {
        "incomplete row": matrix.incomplete_row_count,
        "filtered row": table.n_rows - study.n_rows - matrix.incomplete_row_count,
        "non-data line": len(table.skipped_rows),
    }
    excluded = [format_count(count, noun) for noun, count in counts.items() if count]
    if columns:
        excluded.append(f"{format_count(len(columns), 'column')} ({list_names(columns, len(columns))})")
    if (removed_count := len(matrix.raw.columns) - len(study.features)) > 0:
        excluded.append(f"{format_count(removed_count, 'feature')} in preprocessing")
    return f"Read {'; '.join(parts)}. Excluded {join_items(excluded) or 'nothing'}."


def build_json_summary(study: Study) -> dict[str, Any]:
    return {
        "reading": describe_reading(study),
        "rows": study.n_rows,
        "features": study.features,
        "labels": list(study.matrix.labels),
        "preset": study.matrix.preset.get_name(),
        "steps": [format_spec(step) for step in study.matrix.steps],
        "variant": format_spec(study.variant),
        "scale": study.scale,
        "convention": study.convention,
        "explained_variance": study.model.explained_variance.tolist(),
        "explained_variance_ratio": study.model.explained_variance_ratio.tolist(),
        "components": study.model.components.tolist() if study.variant.supports("loadings") else None,
        "findings": [asdict(finding) for finding in get_findings(study)],
        "notes": [format_note(note) for note in study.notes],
    }


def build_text_summary(study: Study) -> str:
    count = min(3, study.model.n_components)
    quantity = get_leading_quantity(study, count)
    eigenvectors = (
        quantity.build(study).set_axis(study.feature_titles).iloc[find_leading_features(study, 15, count)]
    )
    eigenvalues = Eigenvalues().format_for_display(Eigenvalues().build(study).head(10))
    sections = {
        truncate_text(study.source.name): describe_size(study),
        "Labels": quote_items(study.matrix.labels, 10),
        "Variance": eigenvalues.to_string(float_format="{:.6g}".format, index=False),
        f"{quantity.title}, for the leading features": eigenvectors.rename(index=truncate_text).to_string(
            float_format="{:.4f}".format, index_names=False
        ),
        "Findings": "\n".join(f"- {finding.text}" for finding in get_findings(study)),
        "Notes": "\n".join(f"- {format_note(note)}" for note in study.notes),
    }
    return remove_control_characters(
        "\n\n".join(
            [describe_reading(study), *(f"{title}\n{body}" for title, body in sections.items() if body)]
        )
    )


def remove_control_characters(text: str) -> str:
    """Remove what a terminal would interpret, except for line feeds."""
    return re.sub(r"[\0-\t\x0b-\x1f\x7f-\x9f]", "", text)


def format_note(note: Note) -> str:
    """Format a note for the command line, where a question is answered by an option."""
    if not (note.is_question and note.action):
        return note.text
    flags = []
    for name, value in note.action.changes.items():
        flag = _SINGULAR_FLAGS.get(name, name).replace("_", "-")
        if value is False or value == ():
            flags.append(f"--no-{name.replace('_', '-')}")
        elif value is True:
            flags.append(f"--{flag}")
        elif value is not None:
            items = value if isinstance(value, tuple) else (value,)
            flags += [f'--{flag} "{item}"' if isinstance(item, str) else f"--{flag} {item}" for item in items]
    return f"{note.text} To change that: {' '.join(flags)}"
