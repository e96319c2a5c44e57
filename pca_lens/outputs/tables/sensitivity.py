"""Whether each finding holds under the alternatives, and the evidence."""

import pandas as pd

from pca_lens.analysis import Study
from pca_lens.analysis.sensitivity import run_sensitivity
from pca_lens.outputs.spec import TableSpec


class SensitivitySummary(TableSpec, frozen=True, tag="sensitivity"):
    title = "Sensitivity"
    column_titles = frozendict(
        finding="Finding",
        held_count="Holds under",
        checked_count="Alternatives checked",
        holds="Holds",
        conclusion="Conclusion",
    )

    def compute(self, study: Study) -> pd.DataFrame:
        rows = [
            (each.finding, each.held_count, len(each.checks), each.holds, each.text)
            for each in run_sensitivity(study).conclusions
        ]
        return pd.DataFrame(rows, columns=list(self.column_titles)).set_index("finding")


class SensitivityChecks(TableSpec, frozen=True, tag="sensitivity_checks"):
    title = "Sensitivity by alternative"
    column_titles = frozendict(
        finding="Finding", alternative="Alternative", holds="Holds", evidence="Evidence"
    )

    def compute(self, study: Study) -> pd.DataFrame:
        rows = [
            (conclusion.finding, alternative.title, check.holds, check.evidence)
            for conclusion in run_sensitivity(study).conclusions
            for alternative, check in conclusion.checks.items()
        ]
        table = pd.DataFrame(rows, columns=list(self.column_titles))
        return table.astype({"alternative": object}).set_index("finding")
