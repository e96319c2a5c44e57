"""The value that each default and each detection took in a study, as explicit settings."""

from contextlib import suppress
from typing import Any

import msgspec

from pca_lens.analysis import Study, analyse, clusters
from pca_lens.analysis.cluster_label import REMOVE_CLUSTERS
from pca_lens.analysis.variant import Variant
from pca_lens.analysis.variants.kernel import KernelModel
from pca_lens.analysis.variants.mixed import MixedModel
from pca_lens.analysis.variants.robust import RobustModel
from pca_lens.notes import Problem
from pca_lens.project import Project
from pca_lens.specs import format_spec
from pca_lens.views import VIEWS

_DIALECT_OPTIONS = ("sheet", "encoding", "separator", "decimal", "skip_rows", "header_rows")


def resolve_options(study: Study) -> dict[str, Any]:
    """Return the value of every option in `study`, so that none depends on a default or a detection.

    They are in the order of the stages, where the value of one may alter the defaults of the later ones.
    """
    matrix, options = study.matrix, study.options
    dialect, image, layout = matrix.table.dialect, matrix.roles.image, resolve_layout(study)
    steps = [format_spec(step, with_defaults=True) for step in matrix.steps]
    resolved = {
        **{name: getattr(dialect, name) for name in _DIALECT_OPTIONS},
        **layout,
        # Naming a mostly empty column as a feature would prevent its removal.
        "features": matrix.raw.columns,
        "exclude": [*layout["exclude"], *sorted(set(matrix.roles.features) - set(matrix.raw.columns))],
        "preset": matrix.preset.get_name(),
        "subject": matrix.subject or "",
        "images": image is not None,
        "image_width": image.width if image and not matrix.table.image else None,
        "missing": matrix.missing_method,
        "missing_codes": sorted(matrix.missing_codes),
        "steps": None if _has_shorthands(study) else steps,  # these would repeat the shorthands
        "variant": format_spec(_resolve_variant(study), with_defaults=True),
        "scale": study.scale,
        "n_rotated": study.components.rotated_count or None,
        "cluster_components": _resolve_cluster_components(study),
    }
    stages = (options.reading, options.preprocessing, options.fitting)
    given = {name: value for stage in stages for name, value in msgspec.structs.asdict(stage).items()}
    return given | {name: value for name, value in resolved.items() if value is not None}


def resolve_layout(study: Study) -> dict[str, Any]:
    """Return the options that fix the orientation of the table and the role of each of its columns."""
    roles, table = study.matrix.roles, study.matrix.table
    used = {*roles.features, *roles.labels, roles.row_names}
    return {
        "transpose": table.dialect.transposed,
        "pivot": table.dialect.pivot or "",
        "row_names": roles.row_names or "",
        "labels": roles.labels,
        "exclude": [name for name in table.names if name not in used],
        "features": roles.features,
    }


def resolve_views(study: Study, project: Project) -> dict[str, Any]:
    """Return every field of every view that `study` supports, by its setting name."""
    settings: dict[str, Any] = {}
    for view_type in VIEWS:
        if view_type.requires <= study.variant.capabilities:
            with suppress(Problem):  # the view has nothing to show
                fields = msgspec.structs.asdict(project.get_view(view_type).resolve(study))
                settings |= {f"{view_type.get_name()}.{name}": value for name, value in fields.items()}
    return settings


def _resolve_variant(study: Study) -> Variant:
    """Return the variant with the parameters that it chose from the data."""
    match study.model:
        case KernelModel(kernel=kernel):
            return study.variant.replace(gamma=float(kernel.gamma))
        case RobustModel(subspace_dimension=dimension):
            return study.variant.replace(dimension=int(dimension))
        case MixedModel():
            return study.variant.replace(categorical=tuple(study.matrix.pipeline.category_levels))
    return study.variant


def _resolve_cluster_components(study: Study) -> int | None:
    options = study.options
    if not options.fitting.clusters or options.fitting.cluster_components:
        return None
    if options.fitting.keep_clusters:  # the clusters come from the fit of all rows
        study = analyse(study.source, options.remove_component_options().update(REMOVE_CLUSTERS.changes))
    return clusters.get_default_component_count(study.unflipped)


def _has_shorthands(study: Study) -> bool:
    options = study.options.preprocessing
    return any((options.normalise, options.transform, options.top))
