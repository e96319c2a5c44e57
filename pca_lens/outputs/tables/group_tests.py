"""PERMANOVA of each label, its pairwise comparisons, and the test of equal dispersion."""

from collections.abc import Mapping
from dataclasses import astuple

import pandas as pd

from pca_core.permutation import adjust_by_holm
from pca_lens.analysis import Study, group_tests
from pca_lens.analysis.permutation_tests import AnovaResult
from pca_lens.notes import Problem
from pca_lens.outputs.parameters import Choice, Parameter
from pca_lens.outputs.spec import TableSpec

_COLUMN_TITLES = frozendict(
    label="Label", pair="Groups", f="F", r2="R²", p_value="p-value", p_adjusted="p-value, Holm"
)


class GroupTests(TableSpec, frozen=True, tag="group_tests"):
    title = "PERMANOVA"
    column_titles = _COLUMN_TITLES

    def compute(self, study: Study) -> pd.DataFrame:
        return _build_results_frame(group_tests.run_permanovas(study.unflipped), "label")


class DispersionTests(TableSpec, frozen=True, tag="dispersion_tests"):
    title = "Dispersion tests"
    column_titles = _COLUMN_TITLES

    def compute(self, study: Study) -> pd.DataFrame:
        return _build_results_frame(group_tests.run_dispersion_tests(study.unflipped), "label")


class PairwiseGroupTests(TableSpec, frozen=True, tag="pairwise_group_tests"):
    title = "Pairwise PERMANOVA"
    page = "components"
    column_titles = _COLUMN_TITLES

    tested_label: str = ""

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        matrix, max_count = study.matrix, group_tests.MAX_PAIRWISE_LEVEL_COUNT
        labels = {
            name: name
            for name in group_tests.get_testable_labels(study)
            if name in matrix.grouping_labels and len(matrix.get_categories(name).present_levels) <= max_count
        }
        if not labels:
            raise Problem(f"Pairwise comparisons need a testable label with 2 to {max_count} groups.")
        return {"tested_label": Choice("Label", labels, default=next(iter(labels)))}

    def compute(self, study: Study) -> pd.DataFrame:
        results = group_tests.run_pairwise_permanovas(study.unflipped, self.tested_label)
        return _build_results_frame({" vs ".join(pair): result for pair, result in results.items()}, "pair")


def _build_results_frame(results: Mapping[str, AnovaResult], index_name: str) -> pd.DataFrame:
    index = pd.Index(list(results), name=index_name, dtype="str")
    table = pd.DataFrame(list(map(astuple, results.values())), index, ["f", "r2", "p_value"], dtype=float)
    return table.assign(p_adjusted=adjust_by_holm(table["p_value"].to_numpy()))
