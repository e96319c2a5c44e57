"""Which labels of a study can be tested, and the tests of them."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_core.permutation import Design
from pca_lens.analysis import permutation_tests
from pca_lens.analysis.permutation_tests import AnovaResult, Separation
from pca_lens.analysis.study import Study, cache_per_study
from pca_lens.preprocessing import FeatureMatrix
from pca_lens.preprocessing.filters import NAMED_GROUP_LABEL
from pca_lens.progress import track_progress
from pca_lens.reading import Categories

MAX_PAIRWISE_LEVEL_COUNT = 10
_MAX_LEVEL_COUNT = 100
_MAX_SEARCHED_LABEL_COUNT, _SEARCHED_COMPONENT_COUNT = 30, 3
_MIN_CONFOUNDED_V = 0.5


@dataclass(frozen=True)
class Confounding:
    labels: tuple[str, str]
    cramers_v: float


def get_untestable_labels(study: Study) -> dict[str, str]:
    """Return the labels for which a test would be circular or meaningless, each with the reason."""
    matrix = study.matrix
    reasons = dict.fromkeys([*matrix.raw.labels, *matrix.roles.features], "entered the fit")
    reasons[NAMED_GROUP_LABEL] = "was derived from the fit"
    if matrix.subject:
        reasons[matrix.subject] = "identifies the subjects"
    return {name: reasons[name] for name in matrix.labels if name in reasons}


def get_testable_labels(study: Study) -> dict[str, Array]:
    """Return each label that is independent of the fit, as group codes (n,) or as numbers (n,)."""
    matrix, untestable, labels = study.matrix, get_untestable_labels(study), {}
    for name, label in matrix.labels.items():
        if name in untestable:
            continue
        if not isinstance(label, Categories):
            if np.fmin.reduce(label) < np.fmax.reduce(label):
                labels[name] = label
        elif name in matrix.grouping_labels and np.count_nonzero(label.counts) <= _MAX_LEVEL_COUNT:
            labels[name] = label.codes
    return labels


def build_design(matrix: FeatureMatrix) -> Design:
    """Return the subjects, and as strata the combinations of the labels that a step used."""
    used_codes = [label.codes for label in matrix.raw.labels.values()]
    strata = np.unique(used_codes, axis=1, return_inverse=True)[1] if used_codes else None
    return Design(matrix.subject_codes, strata)


def get_searched_component_count(study: Study) -> int:
    return min(_SEARCHED_COMPONENT_COUNT, study.model.rank)


@cache_per_study
def find_separations(study: Study) -> list[Separation]:
    """Test the labels against the leading components, and sort them by decreasing effect."""
    if not (labels := dict(list(get_testable_labels(study).items())[:_MAX_SEARCHED_LABEL_COUNT])):
        return []
    scores = study.get_reported_scores(get_searched_component_count(study))
    separations = permutation_tests.run_separation_test(scores, labels, build_design(study.matrix))
    return sorted(separations, key=lambda separation: -separation.excess_fraction)


@cache_per_study
def run_permanovas(study: Study) -> dict[str, AnovaResult]:
    labels, values, design = get_testable_labels(study), _scale_values(study), build_design(study.matrix)
    return {
        name: permutation_tests.run_permanova(values, labels[name], design)
        for name in track_progress("Testing the labels", labels, len(labels))
    }


@cache_per_study
def run_dispersion_tests(study: Study) -> dict[str, AnovaResult]:
    values, design = _scale_values(study), build_design(study.matrix)
    return {
        name: permutation_tests.run_dispersion_test(values, codes, design)
        for name, codes in get_testable_labels(study).items()
        if name in study.matrix.grouping_labels
    }


@cache_per_study
def run_pairwise_permanovas(study: Study, label: str) -> dict[tuple[str, str], AnovaResult]:
    categories = study.matrix.get_categories(label)
    results = permutation_tests.run_pairwise_permanova(
        _scale_values(study), categories.codes, build_design(study.matrix)
    )
    return {(categories.levels[a], categories.levels[b]): result for (a, b), result in results.items()}


def find_confounded_labels(study: Study) -> list[Confounding]:
    """Return the pairs of categorical labels that largely coincide in these rows, strongest first."""
    matrix, testable = study.matrix, get_testable_labels(study)
    # A batch that a step removed matters most: it takes a confounded effect with it.
    names = [name for name in matrix.grouping_labels if name in testable or name in matrix.raw.labels]
    rows = np.random.default_rng(0).choice(study.n_rows, min(study.n_rows, 5000), replace=False)
    codes = {name: matrix.get_categories(name).codes[rows] for name in names[:_MAX_SEARCHED_LABEL_COUNT]}
    pairs = [
        Confounding((first, second), permutation_tests.compute_cramers_v(codes[first], codes[second]))
        for first, second in combinations(codes, 2)
    ]
    confounded = [pair for pair in pairs if pair.cramers_v >= _MIN_CONFOUNDED_V]
    return sorted(confounded, key=lambda pair: -pair.cramers_v)


def _scale_values(study: Study) -> FloatArray:
    return study.matrix.values if study.scale == "none" else study.matrix.values / study.model.scale
