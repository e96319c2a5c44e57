"""Factor analysis of mixed data (FAMD), and multiple correspondence analysis (MCA), as in FactoMineR."""

from dataclasses import dataclass, field, replace

import numpy as np

from pca_core import Convention, Model, Scale
from pca_core.arrays import FloatArray
from pca_core.blocks import compute_mean_and_variance
from pca_lens.analysis.variant import Variant
from pca_lens.analysis.variants.standard import StandardPca
from pca_lens.notes import format_count


@dataclass(frozen=True, eq=False)
class MixedModel(Model):
    """A PCA whose last features are the indicators of categorical variables."""

    level_counts: tuple[int, ...] = field(kw_only=True)  # of each categorical variable

    @property
    def numeric_count(self) -> int:
        return len(self.mean) - sum(self.level_counts)

    @property
    def dimension_count(self) -> int:
        """The indicators of one variable sum to 1, so they span one dimension fewer."""
        return min(self.n_rows - 1, len(self.mean) - len(self.level_counts))


class MixedPca(Variant, frozen=True, tag="mixed"):
    title = "Factor analysis of mixed data"
    short_title = "Mixed (FAMD, MCA)"
    purpose = "Categorical columns take part beside the numeric ones, and every column has equal weight."
    capabilities = frozenset({"loadings", "reconstruction", "residuals", "categories"})
    required_scale = "standard"

    categorical: tuple[str, ...] = ()  # the active categorical columns; by default they are detected

    def get_categorical_columns(self) -> tuple[str, ...]:
        return self.categorical

    def fit(
        self,
        values: FloatArray,
        scale: Scale,
        convention: Convention,
        n_components: int | None,
        level_counts: tuple[int, ...] = (),
    ) -> MixedModel:
        n, p = values.shape
        numeric_count = p - sum(level_counts)
        mean, variance = compute_mean_and_variance(values)
        # A category is weighted by its proportion. MCA also averages over the variables.
        variance[numeric_count:] = mean[numeric_count:] * (1 if numeric_count else len(level_counts))
        divisors = np.sqrt(np.where(variance > 0, variance * (n / (n - 1) if convention == "r" else 1), 1))
        max_count = max(2, p - len(level_counts))
        model = StandardPca().fit(values / divisors, "none", convention, n_components)
        model = replace(
            model,
            mean=model.mean * divisors,
            scale=divisors,
            components=model.components[:max_count],
            singular_values=model.singular_values[:max_count],
        )
        return MixedModel(**vars(model), level_counts=level_counts)

    def get_title(self, model: Model) -> str:
        assert isinstance(model, MixedModel)
        return self.title if model.numeric_count else "Multiple correspondence analysis"

    def describe(self, model: Model) -> str:
        assert isinstance(model, MixedModel)
        if not model.level_counts:
            return "No column is categorical, so the components equal those of standardised PCA."
        if not model.numeric_count:
            return (
                f"Each category was weighted by its proportion, and the {len(model.level_counts):,} "
                "variables "
                "were averaged, as in FactoMineR's MCA."
            )
        return (
            f"Beside {format_count(model.numeric_count, 'standardised numeric feature')}, each category was "
            "weighted by its proportion, as in FactoMineR's FAMD."
        )
