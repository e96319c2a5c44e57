"""The other choices that would be reasonable for a study, each as a change of options."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pca_lens.analysis import outliers
from pca_lens.analysis.study import Study
from pca_lens.analysis.variants.robust import RobustPca
from pca_lens.analysis.variants.standard import StandardPca
from pca_lens.preprocessing.presets.community import Community
from pca_lens.preprocessing.presets.measurements import Measurements
from pca_lens.preprocessing.row_ranges import format_row_ranges
from pca_lens.preprocessing.step import Step
from pca_lens.preprocessing.steps import parse_step
from pca_lens.preprocessing.steps.impute import Impute
from pca_lens.specs import format_spec

_LOGS = frozenset({"log", "log2", "log10", "log1p", "log2p1"})
_LOG_SUBSTITUTES = frozenset({"sqrt", "hellinger"})
_STEPS_BEFORE_A_LOG = frozenset({"total", "size_factors", "zero_as_missing", "missing_filter"})


@dataclass(frozen=True, eq=False)
class Alternative:
    name: str  # the choice that it changes
    title: str
    choice: str  # a noun phrase that completes "PC2 depends on"
    changes: Mapping[str, object]  # option names and values


def find_alternatives(study: Study) -> list[Alternative]:
    """Return the alternatives that apply to `study`. Each changes one choice."""
    finders = (_change_scaling, _change_log, _exclude_outliers, _change_imputation, _change_variant)
    return [alternative for find in finders if (alternative := find(study))]


def _change_scaling(study: Study) -> Alternative | None:
    if study.variant.required_scale:
        return None
    title, scale = ("Centred only", "none") if study.scale == "standard" else ("Standardised", "standard")
    return Alternative("scaling", title, "the scaling", {"scale": scale})


def _change_log(study: Study) -> Alternative | None:
    """Remove the log, or add one. The other data types have a bounded scale or a log of their own."""
    matrix = study.matrix
    names = [step.get_name() for step in matrix.steps]
    if not isinstance(matrix.preset, Measurements | Community) or {"clr", "vst"}.intersection(names):
        return None
    steps = [step for step in matrix.steps if step.get_name() not in _LOGS | _LOG_SUBSTITUTES]
    if _LOGS.intersection(names):
        return Alternative("log", "No log", "the log", _replace_steps(study, steps))
    minimum = np.fmin.reduce(matrix.raw.values, axis=None, initial=np.inf)
    if not 0 <= minimum < np.inf:
        return None
    index = max((i + 1 for i, step in enumerate(steps) if step.get_name() in _STEPS_BEFORE_A_LOG), default=0)
    title, name = ("Log", "log") if minimum > 0 else ("Log of 1 + x", "log1p")
    steps.insert(index, parse_step(name))
    return Alternative("log", title, "the log", _replace_steps(study, steps))


def _exclude_outliers(study: Study) -> Alternative | None:
    if not (study.variant.supports("outlier_test") and outliers.can_test_outliers(study)):
        return None
    if not len(row_indices := outliers.find_outlier_row_indices(study)):
        return None
    row_ranges = filter(None, [study.options.preprocessing.leave_out, format_row_ranges(row_indices)])
    return Alternative("outliers", "Outliers excluded", "the outliers", {"leave_out": ", ".join(row_ranges)})


def _change_imputation(study: Study) -> Alternative | None:
    matrix = study.matrix
    creates_missing = any(step.creates_missing for step in matrix.steps) and not matrix.raw.values.all()
    if not (matrix.incomplete_row_count or creates_missing or np.isnan(matrix.raw.values.sum())):
        return None
    title, method = ("Mean", "mean") if Impute("pca") in matrix.pipeline.steps else ("PCA", "pca")
    changes = _replace_steps(study, [step for step in matrix.steps if not step.imputes])
    return Alternative("imputation", f"{title} imputation", "the imputation", {**changes, "missing": method})


def _change_variant(study: Study) -> Alternative | None:
    if isinstance(study.variant, RobustPca):
        return Alternative("robust", "Ordinary PCA", "the robust fit", {"variant": None})
    if isinstance(study.variant, StandardPca):
        return Alternative("robust", "Robust fit", "the robust fit", {"variant": "robust"})
    return None


def _replace_steps(study: Study, steps: Sequence[Step]) -> dict[str, object]:
    """Return the option changes that give `study` these `steps`, and keep its scale."""
    if tuple(steps) == study.matrix.steps:
        return {}
    changes: dict[str, object] = dict.fromkeys(("normalise", "transform", "top"))
    changes["steps"] = tuple(map(format_spec, steps))
    sets_scale = any(step.yields_common_unit for step in study.matrix.steps)
    return changes | {"scale": study.scale} if sets_scale else changes
