"""Whether the features are correlated enough for a PCA."""

import pandas as pd

from pca_lens.analysis import Study
from pca_lens.analysis.adequacy import compute_sampling_adequacy
from pca_lens.outputs.frames import build_feature_frame
from pca_lens.outputs.spec import TableSpec

_STATISTIC_TITLES = frozendict(
    kmo="Kaiser-Meyer-Olkin (KMO)",
    bartlett_chi2="Bartlett's χ²",
    bartlett_df="Degrees of freedom",
    bartlett_p_value="p-value",
)


class Adequacy(TableSpec, frozen=True, tag="adequacy"):
    title = "KMO and Bartlett's test"
    requires = frozenset({"rotation"})
    column_titles = frozendict(statistic="Statistic", value="Value")

    def compute(self, study: Study) -> pd.DataFrame:
        adequacy = compute_sampling_adequacy(study)
        values = {name: getattr(adequacy, name) for name in _STATISTIC_TITLES}
        return pd.DataFrame({"value": values}).rename_axis("statistic")

    def format_for_display(self, table: pd.DataFrame) -> pd.DataFrame:
        kmo, statistic, degrees_of_freedom, p_value = table["value"]
        texts = [
            f"{kmo:.3f}",
            f"{statistic:,.2f}",
            f"{degrees_of_freedom:,.0f}",
            "< 0.001" if p_value < 0.001 else f"{p_value:.3f}",
        ]
        return super().format_for_display(table.assign(value=texts).rename(index=dict(_STATISTIC_TITLES)))


class FeatureAdequacy(TableSpec, frozen=True, tag="feature_adequacy"):
    title = "KMO by feature"
    requires = frozenset({"rotation"})
    column_titles = frozendict(feature="Feature", kmo="KMO")

    def compute(self, study: Study) -> pd.DataFrame:
        return build_feature_frame(study, {"kmo": compute_sampling_adequacy(study).feature_kmo})
