"""Whether a finding of one study holds in another fit of the same table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
lazy from scipy.optimize import linear_sum_assignment

from pca_core.arrays import Array, FloatArray, divide_or_zero
from pca_lens.analysis import group_tests, inference_findings, outliers, retention
from pca_lens.analysis.finding import Finding
from pca_lens.analysis.findings import get_findings
from pca_lens.analysis.partitions import sample_rows
from pca_lens.analysis.permutation_tests import SIGNIFICANCE_LEVEL
from pca_lens.analysis.study import Study, cache_per_study
from pca_lens.notes import Problem, format_count, format_percent, quote_items, quote_text

MIN_AGREEMENT = 0.9
_MIN_REMAINING_OUTLIER_FRACTION = 0.9
_MAX_RANKED_ROW_COUNT = 20_000
# A noun phrase for each kind of finding that a choice can change. {} stands for the finding's target.
_FINDING_NAMES = frozendict(
    retention="The number of components",
    dominant_feature="The dominance of {}",
    group_separation="The difference between the groups of {}",
    label_correlation="The correlation with {}",
    no_group_separation="The absence of a link to the labels",
    distinct_group="The distinct group in {}",
    outliers="The list of outliers",
    no_outliers="The absence of outliers",
    heavy_tails="The heaviness of the tails",
    dominant_row="The dominance of one row",
)


@dataclass(frozen=True)
class Check:
    holds: bool
    evidence: str


class Comparison:
    """A study beside another fit of its table, whose rows and features may differ."""

    def __init__(self, study: Study, other: Study) -> None:
        self.study, self.other = study, other
        _, self.rows, self.other_rows = np.intersect1d(
            study.matrix.row_indices, other.matrix.row_indices, assume_unique=True, return_indices=True
        )
        if len(self.rows) < 3 or other.model.n_components < 2:
            raise Problem("A comparison needs three shared rows and two components.")

    @cached_property
    def agreement(self) -> FloatArray:
        """The signed agreement (2, k) of the study's first two components with the other's leading ones.

        It is the smaller of the scores' rank correlation and the congruence of the features' correlations.
        Scores alone can miss a change, since almost any direction follows a dominant factor.
        """
        study, other = self.study, self.other
        count = max(min(3, other.model.n_components), other.components.rotated_count)
        sample = sample_rows(len(self.rows), _MAX_RANKED_ROW_COUNT)
        ranks, other_ranks = (
            pd.DataFrame(scores).rank().to_numpy() - (len(sample) + 1) / 2
            for scores in (
                study.get_reported_scores(2)[self.rows[sample]],
                other.get_reported_scores(count)[self.other_rows[sample]],
            )
        )
        other_indices = pd.Index(other.features).get_indexer(pd.Index(study.features))
        is_shared = other_indices >= 0
        congruence = _compute_cosines(
            study.components.compute_feature_correlations(2)[is_shared],
            other.components.compute_feature_correlations(count)[other_indices[is_shared]],
        )
        correlation = _compute_cosines(ranks, other_ranks)
        return np.copysign(np.minimum(np.abs(correlation), np.abs(congruence)), correlation)

    def align_axes(self) -> tuple[list[int], Array]:
        """Return two of the other's components, and their signs (2,), to plot like the study's first two."""
        candidates = self.agreement[:, : max(2, self.other.components.rotated_count)]
        _, indices = linear_sum_assignment(np.abs(candidates), maximize=True)
        return indices.tolist(), np.where(candidates[[0, 1], indices] < 0, -1, 1)


@cache_per_study
def name_findings(study: Study) -> dict[str, Finding]:
    """Return the findings that a choice can change, each by a noun phrase."""
    names = {}
    for finding in get_findings(study):
        if finding.kind == "component":
            names[finding.target] = finding
        elif finding.kind in _FINDING_NAMES:
            names[_FINDING_NAMES[finding.kind].format(quote_text(finding.target))] = finding
    return names


def check_finding(finding: Finding, comparison: Comparison) -> Check | None:
    """Check a finding of `comparison.study` in the other fit. None if that fit cannot test it."""
    study, other = comparison.study, comparison.other
    match finding.kind:
        case "retention":
            return _check_component_count(study, other)
        case "component":
            return _check_component(comparison, study.components.get_names(2).index(finding.target))
        case "group_separation" | "label_correlation":
            return _check_separation(study, other, finding.target)
        case "no_group_separation":
            separations = group_tests.find_separations(other)
            labels = [each.label for each in separations if each.p_value <= SIGNIFICANCE_LEVEL]
            return Check(not labels, f"{quote_items(labels) or 'No label'} is significant")
        case "outliers" | "no_outliers":
            return _check_outliers(study, other)
        case "dominant_row" if not other.variant.supports("sampling_inference"):
            return None
    is_found = any((each.kind, each.target) == (finding.kind, finding.target) for each in get_findings(other))
    return Check(is_found, "Found again" if is_found else "Not found")


def _check_component_count(study: Study, other: Study) -> Check | None:
    null, other_null = map(retention.get_default_null_spectrum, (study, other))
    if null and not other_null:  # the elbow is a different rule, and no check of parallel analysis
        return None
    count = retention.recommend_component_count(study.model, null).n_components
    other_count = retention.recommend_component_count(other.model, null and other_null).n_components
    evidence = format_count(other_count, "component") + ("" if other_count == count else f", not {count}")
    return Check(other_count == count, evidence)


def _check_component(comparison: Comparison, index: int) -> Check:
    agreement, components = np.abs(comparison.agreement[index]), comparison.other.components
    closest = int(agreement.argmax())
    # The order of rotated components has no meaning.
    has_same_rank = closest == index or closest < components.rotated_count
    evidence = (
        f"Agreement {np.floor(100 * agreement[closest] + 1e-6) / 100:.2f} with {components.get_name(closest)}"
    )
    return Check(has_same_rank and bool(agreement[closest] >= MIN_AGREEMENT), evidence)


def _check_separation(study: Study, other: Study, label: str) -> Check | None:
    before, after = (
        next((each for each in group_tests.find_separations(fit) if each.label == label), None)
        for fit in (study, other)
    )
    if before is None or after is None or np.isnan(after.p_value):
        return None
    is_weaker = inference_findings.is_strong(before) and not inference_findings.is_strong(after)
    evidence = (
        f"{format_percent(after.explained_fraction)} of {other.components.get_name(after.component)}, "
        f"{inference_findings.format_p_value(after.p_value)}"
    )
    return Check(bool(after.p_value <= SIGNIFICANCE_LEVEL) and not is_weaker, evidence)


def _check_outliers(study: Study, other: Study) -> Check | None:
    if not outliers.can_test_outliers(other):
        return None
    before, after = map(outliers.find_outlier_row_indices, (study, other))
    if not len(before):
        return Check(not len(after), format_count(len(after), "outlier"))
    if not np.isin(before, other.matrix.row_indices).any():
        return None
    count = int(np.isin(before, after).sum())
    evidence = f"{count:,} of the {format_count(len(before), 'outlier')}, and {len(after) - count:,} more"
    return Check(count >= _MIN_REMAINING_OUTLIER_FRACTION * len(before), evidence)


def _compute_cosines(first: FloatArray, second: FloatArray) -> FloatArray:
    """Return the cosines (j, k) between the columns of `first` (m, j) and of `second` (m, k)."""
    norms = np.outer(np.linalg.norm(first, axis=0), np.linalg.norm(second, axis=0))
    return divide_or_zero(first.T @ second, norms)
