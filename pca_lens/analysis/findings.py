"""What the analysis shows, as sentences built from this table's numbers."""

import numpy as np

from pca_core import interpretation
from pca_lens.analysis import inference_findings, retention
from pca_lens.analysis.features import find_curve_axis, find_largest
from pca_lens.analysis.finding import Finding
from pca_lens.analysis.study import Study
from pca_lens.notes import format_percent, quote_items, quote_text


def get_findings(study: Study) -> list[Finding]:
    """Return the conclusions about `study`, in reading order."""
    count = min(2, study.model.rank)
    recommendation = retention.recommend_component_count(
        study.model, retention.get_default_null_spectrum(study)
    )
    findings = [
        Finding("retention", recommendation.reason, "components"),
        _find_dominant_feature(study),
        *(
            Finding("component", _describe_component(study, index), "components", name)
            for index, name in enumerate(study.components.get_names(count))
        ),
        *inference_findings.report_separations(study),
        *inference_findings.report_confounding(study),
        *(inference_findings.report_outliers(study) if study.variant.supports("outlier_test") else ()),
        _find_dominant_row(study, count) if study.variant.supports("sampling_inference") else None,
    ]
    return [finding for finding in findings if finding]


def _describe_component(study: Study, index: int) -> str:
    if not study.variant.supports("loadings"):
        return _describe_correlation(study, index)
    eigenvector, title = study.components.compute_directions(index + 1)[index], study.get_axis_title(index)
    leading = find_largest(np.abs(eigenvector), 6)
    leading = leading[np.abs(eigenvector[leading]) >= 0.5 * np.abs(eigenvector).max()]
    if study.matrix.image:
        return f"{title} is a pattern of pixels: its eigenimage shows which get lighter and which darker."
    if find_curve_axis(study) is not None:
        has_one_sign = abs(np.sign(eigenvector).mean()) > 0.9
        effect = "moves the whole curve one way" if has_one_sign else "changes the curve's shape"
        return f"{title} {effect}, most at {quote_text(study.feature_titles[leading[0]])}."
    positive, negative = (
        [study.feature_titles[feature] for feature in leading if eigenvector[feature] * sign > 0][:3]
        for sign in (1, -1)
    )
    if positive and negative:
        return f"{title} contrasts {quote_items(positive)} with {quote_items(negative)}."
    return f"{title} {'rises' if positive else 'falls'} mainly with {quote_items(positive or negative)}."


def _describe_correlation(study: Study, index: int) -> str:
    """Describe a component that has no loadings by its strongest correlation with a feature."""
    correlations = interpretation.compute_correlations(study.model, index + 1)[:, index]
    strongest, title = int(np.abs(correlations).argmax()), study.get_axis_title(index)
    evidence = f"{quote_text(study.feature_titles[strongest])} (r = {correlations[strongest]:.2f})"
    if abs(correlations[strongest]) < 0.3:
        return f"{title} follows no single feature linearly; the closest is {evidence}."
    return f"{title} correlates most with {evidence}."


def _find_dominant_feature(study: Study) -> Finding | None:
    variances = study.model.feature_variance
    largest = int(variances.argmax())
    ratio = variances[largest] / variances.sum()
    if (
        study.scale == "standard"
        or ratio < 0.5
        or variances[largest] < 20 * np.median(np.delete(variances, largest))
    ):
        return None
    text = (
        f"{quote_text(study.feature_titles[largest])} alone holds {format_percent(ratio)} of the "
        "variance, so its units drive the result. Standardise, unless the features share a unit."
    )
    return Finding("dominant_feature", text, "data", study.feature_titles[largest])


def _find_dominant_row(study: Study, n_components: int) -> Finding | None:
    contributions = interpretation.compute_row_contributions(study.get_scores(n_components)).T / 100
    component, row = np.unravel_index(contributions.argmax(), contributions.shape)
    if (contribution := contributions[component, row]) < max(0.25, 6 / study.n_rows):
        return None
    name = study.matrix.format_row_name(int(row))
    text = (
        f"{format_percent(contribution)} of PC{component + 1} comes from {name} alone. See how it turns "
        "without that row."
    )
    return Finding("dominant_row", text, "outliers")
