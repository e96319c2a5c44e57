"""The sentences that report the outlier test and the group tests, shared by findings and captions."""

import numpy as np

from pca_lens.analysis import group_tests, outliers
from pca_lens.analysis.finding import Finding
from pca_lens.analysis.permutation_tests import SIGNIFICANCE_LEVEL, Separation
from pca_lens.analysis.robust_fit import MIN_ROW_COUNT
from pca_lens.analysis.study import Study
from pca_lens.notes import format_count, format_percent, join_items, quote_items, quote_text

_MIN_SEPARATING_FRACTION = 0.15  # of a component's variance, above chance
_MAX_LISTED_ROW_COUNT = 6


def report_outliers(study: Study, n_components: int | None = None, level: float = 0.95) -> list[Finding]:
    """Name the outliers at the family-wise `level`, and report distinct groups and heavy tails."""
    if not outliers.can_test_outliers(study):
        text = f"An outlier test needs {MIN_ROW_COUNT} rows, and there are {study.n_rows}."
        return [Finding("outliers_untested", text, "outliers")]
    count = n_components or outliers.get_test_component_count(study)
    model, verdicts = outliers.run_outlier_test(study, count)
    outlier_count = int(np.count_nonzero(verdicts.compute_excess(1 - level) > 1))
    furthest = outliers.find_furthest_rows(study, count, level, _MAX_LISTED_ROW_COUNT)
    names = [study.matrix.format_row_name(row) for row in furthest.tolist()]
    sentences = {}
    if outlier_count:
        sentences["outliers"] = (
            f"{format_count(outlier_count, 'row')} {'lies' if outlier_count == 1 else 'lie'} further out "
            f"than chance would put any: {join_items(names[:outlier_count], outlier_count)}."
        )
    if model.fit.is_heavy_tailed:
        ranking = "" if outlier_count else f" The furthest, in order, are {join_items(names[:3])}."
        sentences["heavy_tails"] = (
            "The tails are heavier than normal, so extreme rows are expected and the limits are "
            f"wider.{ranking}"
        )
    if not sentences:
        rows = "No other row" if model.groups else "No row"
        sentences["no_outliers"] = (
            f"{rows} lies further out than chance would put one. The furthest is {names[0]}."
        )
    group_findings = []
    for label in dict.fromkeys(group.label for group in model.groups):
        groups = [group for group in model.groups if group.label == label]
        text = (
            f"The {sum(group.row_count for group in groups):,} rows whose {quote_text(label)} is "
            f"{quote_items([group.level for group in groups])} lie apart from the rest as "
            f"{'groups' if groups[1:] else 'a group'}, and are judged from their own centre."
        )
        group_findings.append(Finding("distinct_group", text, "outliers", label))
    return [*group_findings, *(Finding(kind, text, "outliers") for kind, text in sentences.items())]


def report_separations(study: Study) -> list[Finding]:
    """Report the labels that the leading components separate, or that none does, or that none is testable."""
    separations = group_tests.find_separations(study)
    significant = [each for each in separations if each.p_value <= SIGNIFICANCE_LEVEL]
    strong = [each for each in significant if is_strong(each)]
    findings = [_report_separation(study, each) for each in strong[:3] or significant[:1]]
    tested = [each.label for each in separations if not np.isnan(each.p_value)]
    if tested and not significant:
        count = group_tests.get_searched_component_count(study)
        components = study.components.get_name(0) if count == 1 else f"the first {count} components"
        p_value = min(each.p_value for each in separations if each.label in tested)
        text = (
            f"No more than chance links {quote_items(tested, 3)} to {components} ({format_p_value(p_value)})."
        )
        findings.append(Finding("no_group_separation", text, "components"))
    if untested := [each for each in separations if each.label not in tested]:
        text = (
            f"There are too few {'subjects' if study.matrix.subject else 'rows'} to test "
            f"{quote_items([each.label for each in untested], 3)}: chance could explain even a perfect "
            f"separation. In these rows {quote_text(untested[0].label)} accounts for "
            f"{format_percent(untested[0].explained_fraction)} of "
            f"{study.components.get_name(untested[0].component)}."
        )
        findings.append(Finding("groups_untested", text, "projection"))
    return findings


def report_confounding(study: Study) -> list[Finding]:
    findings = []
    for pair in group_tests.find_confounded_labels(study)[:2]:
        effect = "cannot be told apart" if pair.cramers_v > 0.99 else "may stand in for each other"
        text = (
            f"{quote_items(pair.labels)} are confounded (Cramér's V = {pair.cramers_v:.2f}): their effects "
            f"{effect}."
        )
        if used := [name for name in pair.labels if name in study.matrix.raw.labels]:
            text += f" Adjusting for {quote_text(used[0])} affects both."
        findings.append(Finding("confounded_labels", text, "components"))
    return findings


def _report_separation(study: Study, separation: Separation) -> Finding:
    is_grouping = separation.label in study.matrix.grouping_labels
    if is_strong(separation):
        relation = "separates the groups of" if is_grouping else "goes with"
    else:
        relation = "differs slightly between the groups of" if is_grouping else "goes weakly with"
    text = (
        f"{study.components.get_name(separation.component)} {relation} {quote_text(separation.label)}, which "
        "accounts for "
        f"{format_percent(separation.explained_fraction)} of its variance "
        f"(permutation test, {format_p_value(separation.p_value)})."
    )
    kind = "group_separation" if is_grouping else "label_correlation"
    return Finding(kind, text, "projection", separation.label)


def is_strong(separation: Separation) -> bool:
    """Whether the effect is large enough for the word "separates"."""
    return separation.excess_fraction >= _MIN_SEPARATING_FRACTION


def format_p_value(p_value: float) -> str:
    return "p ≤ 0.001" if p_value <= 0.001 else f"p = {p_value:.{3 if p_value < 0.1 else 2}f}"
