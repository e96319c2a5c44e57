"""Refit a study under each alternative, and check whether each of its findings holds."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import FloatArray
from pca_lens.analysis.alternatives import Alternative, find_alternatives
from pca_lens.analysis.finding_checks import Check, Comparison, check_finding, name_findings
from pca_lens.analysis.study import Study, analyse_table, cache_per_study, is_cached
from pca_lens.notes import Problem, format_count, join_items
from pca_lens.progress import track_progress


@dataclass(frozen=True, eq=False)
class Refit:
    """What is kept of the fit under one alternative."""

    alternative: Alternative
    scores: FloatArray  # (n, 2) in the order and signs closest to the study's; NaN for a row that it excludes
    axis_titles: tuple[str, ...]
    checks: dict[str, Check]  # by finding; without those that this fit cannot check


@dataclass(frozen=True, eq=False)
class Conclusion:
    finding: str  # a noun phrase, such as "PC2"
    checks: dict[Alternative, Check]

    @property
    def held_count(self) -> int:
        return sum(check.holds for check in self.checks.values())

    @property
    def holds(self) -> bool:
        return self.held_count == len(self.checks)

    @property
    def text(self) -> str:
        if not self.holds:
            choices = [alternative.choice for alternative, check in self.checks.items() if not check.holds]
            return f"{self.finding} depends on {join_items(choices)}."
        scope = {1: "the one alternative", 2: "both alternatives"}.get(
            len(self.checks), f"all {format_count(len(self.checks), 'alternative')}"
        )
        return f"{self.finding} holds under {scope}."


@dataclass(frozen=True, eq=False)
class Sensitivity:
    refits: list[Refit]
    conclusions: list[Conclusion]
    failures: list[str]  # a sentence for each alternative that could not be fitted


def is_sensitivity_done(study: Study) -> bool:
    return is_cached(run_sensitivity, study)


@cache_per_study
def run_sensitivity(study: Study) -> Sensitivity:
    """Fit the alternatives one at a time, and keep only the scores and checks of each."""
    alternatives, refits, failures = find_alternatives(study), [], []
    for alternative in track_progress("Fitting the alternatives", alternatives, len(alternatives)):
        try:
            refits.append(_fit_alternative(study, alternative))
        except Problem as problem:
            failures.append(f"“{alternative.title}” cannot be fitted. {problem}")
    if not refits:
        reason = "The variant fixes the scaling, and the table has no value to impute or to take a log of."
        raise Problem(" ".join(["No alternative applies to this fit.", *(failures or [reason])]))
    conclusions = [
        Conclusion(name, {refit.alternative: refit.checks[name] for refit in refits if name in refit.checks})
        for name in name_findings(study)
    ]
    return Sensitivity(refits, [conclusion for conclusion in conclusions if conclusion.checks], failures)


def _fit_alternative(study: Study, alternative: Alternative) -> Refit:
    # Flips and names belong to the study's own components, and an unused cluster label only costs time.
    unused = ["flip", "component_names", *([] if study.options.fitting.keep_clusters else ["clusters"])]
    rotated_count = study.components.rotated_count or None
    options = study.options.update(
        {**dict.fromkeys(unused), "n_rotated": rotated_count, **alternative.changes}
    )
    is_same_matrix = (
        options.preprocessing == study.options.preprocessing and not study.options.fitting.clusters
    )
    other = analyse_table(study.source, study.matrix.table, options, study.matrix if is_same_matrix else None)
    comparison = Comparison(study, other)
    indices, signs = comparison.align_axes()
    scores = np.full((study.n_rows, 2), np.nan)
    scores[comparison.rows] = (
        other.get_reported_scores(max(indices) + 1)[comparison.other_rows][:, indices] * signs
    )
    checks = {
        name: check
        for name, finding in name_findings(study).items()
        if (check := check_finding(finding, comparison))
    }
    return Refit(alternative, scores, tuple(map(other.get_axis_title, indices)), checks)
