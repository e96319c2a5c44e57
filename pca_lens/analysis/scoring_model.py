"""The part of a study that scores new rows. A model file stores this value."""

from dataclasses import dataclass
from typing import Any, Self

lazy import pandas as pd

from pca_core import distances
from pca_core.arrays import Array
from pca_lens.analysis import outliers
from pca_lens.analysis.components import Components
from pca_lens.analysis.new_rows import InputSchema, NewRows, evaluate_new_data
from pca_lens.analysis.outlier_model import OutlierModel
from pca_lens.analysis.study import Study
from pca_lens.analysis.variant import Variant
from pca_lens.reading import Source

_REPORTED_STATISTICS = ("t2", "q", "p_value", "is_outlier")


@dataclass(frozen=True, eq=False)
class ScoringModel:
    """The fitted pipeline, components and outlier limits, without the table."""

    schema: InputSchema
    variant: Variant
    components: Components
    test_component_count: int  # of T² and Q; 0 if the variant has no outlier test
    outlier_model: OutlierModel | None  # None if the variant or the row count allows no test

    @classmethod
    def from_study(cls, study: Study) -> Self:
        count = outliers.get_test_component_count(study) if study.variant.supports("outlier_test") else 0
        is_tested = count and outliers.can_test_outliers(study)
        outlier_model = outliers.run_outlier_test(study, count)[0] if is_tested else None
        return cls(
            InputSchema.from_matrix(study.matrix), study.variant, study.components, count, outlier_model
        )

    def transform(self, new_data: Any) -> pd.DataFrame:
        """Score a DataFrame, an array, a path or a Source, as `Study.transform` does."""
        return evaluate_new_data(self.schema, Source.from_data(new_data), self.score_rows)

    def score_rows(self, rows: NewRows) -> pd.DataFrame:
        """Return all scores of `rows`, and their outlier statistics if the variant has any."""
        scores = self.components.transform(rows.values)
        table = pd.DataFrame(scores, columns=self.components.get_names(scores.shape[1]))
        statistics = self.compute_statistics(rows)
        return table.assign(**{name: statistics[name] for name in _REPORTED_STATISTICS if statistics})

    def compute_statistics(self, rows: NewRows) -> dict[str, Array]:
        """Return the columns (m,) of `outliers.build_statistics`, or none if the variant has no test."""
        if not self.test_component_count:
            return {}
        observed = outliers.mask_imputed_values(self.schema.pipeline, rows.raw, rows.values)
        verdicts = self.outlier_model.test_new_rows(observed) if self.outlier_model else None
        t2, q = distances.compute_t2_and_q(self.components.model, rows.values, self.test_component_count)
        return outliers.build_statistics(t2, q, verdicts)
