"""The classic slips of a PCA by hand or in another tool, as the table that each of them would give."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
lazy import pandas as pd

from pca_core import Model
from pca_lens.analysis import Study
from pca_lens.analysis.study import SCALE_DESCRIPTIONS, cache_per_study
from pca_lens.analysis.variants.standard import StandardPca
from pca_lens.options import Options
from pca_lens.outputs.spec import TableSpec
from pca_lens.outputs.tables.correlation_matrix import CovarianceMatrix, ProductMoments
from pca_lens.outputs.tables.feature_summary import FeatureSummary

type StudyProvider = Callable[[Options], Study]

N_FOR_N_MINUS_1 = "You divided by n where this answer divides by n − 1."
N_MINUS_1_FOR_N = "You divided by n − 1 where this answer divides by n."
NOT_STANDARDISED = "That is the result when the features are not standardised."
NOT_CENTRED = "That is the result when the features are not centred. Subtract each mean first."


@dataclass(frozen=True)
class Slip:
    message: str
    build_table: Callable[[], pd.DataFrame]


def iterate_slips(study: Study, spec: TableSpec, get_study: StudyProvider) -> Iterator[Slip]:
    """Yield each slip for the table `spec`. `get_study` fits the data of `study` with other options."""

    def build_with_options(**changes: object) -> pd.DataFrame:
        return spec.build(get_study(study.options.update(changes)))

    def build_uncentred(keeps_axes: bool) -> pd.DataFrame:
        return spec.build(_build_uncentred_study(study, keeps_axes))

    if isinstance(spec, FeatureSummary):  # its variances follow no convention
        yield Slip(N_FOR_N_MINUS_1, partial(_scale_variances, study, spec, is_centred=True))
        yield Slip(NOT_CENTRED, partial(_scale_variances, study, spec, is_centred=False))
    for convention in {"r": ("sklearn", "factominer"), "sklearn": ("r", "factominer")}.get(
        study.convention, ("r", "sklearn")
    ):
        divides_by_n = study.convention == "r" or convention == "factominer"
        message = N_FOR_N_MINUS_1 if divides_by_n else N_MINUS_1_FOR_N
        yield Slip(message, partial(build_with_options, convention=convention))
    if study.scale != "none":
        yield Slip(NOT_STANDARDISED, partial(build_with_options, scale="none"))
    if study.scale != "standard":
        message = (
            f"That is the result for standardised features. Here they are {SCALE_DESCRIPTIONS[study.scale]}."
        )
        yield Slip(message, partial(build_with_options, scale="standard"))
    if type(spec) is CovarianceMatrix:
        yield Slip(NOT_CENTRED, partial(spec.derive(ProductMoments).build, study))
    elif study.variant == StandardPca() and not study.components.rotated_count:
        for keeps_axes in (False, True):
            yield Slip(NOT_CENTRED, partial(build_uncentred, keeps_axes))


def fit_uncentred(model: Model) -> Model:
    """Return the SVD of the scaled table that `model` was fitted on, without centring.

    XᵀX is the centred scatter matrix plus n times the outer product of the mean, so no row is needed.
    """
    offset = np.sqrt(model.n_rows) * model.mean / model.scale
    factor = np.vstack([model.singular_values[:, None] * model.components, offset])
    _, singular_values, components = np.linalg.svd(factor, full_matrices=False)
    return replace(
        model,
        mean=np.zeros_like(model.mean),
        components=components[: model.n_components],
        singular_values=singular_values[: model.n_components],
        feature_variance=model.feature_variance + offset**2 / model.divisor,
    )


@cache_per_study
def _build_uncentred_study(study: Study, keeps_axes: bool) -> Study:
    """With `keeps_axes` the eigenvectors are right, and only the projected rows are not centred."""
    model = study.model
    model = replace(model, mean=np.zeros_like(model.mean)) if keeps_axes else fit_uncentred(model)
    return Study(study.source, study.options, study.matrix, model)


def _scale_variances(study: Study, spec: FeatureSummary, is_centred: bool) -> pd.DataFrame:
    """Return the summary with variances over n if `is_centred`, or else around zero."""
    table, n = spec.build(study), study.n_rows
    variance = table["variance"]
    variance = variance * (n - 1) / n if is_centred else variance + table["mean"] ** 2 * n / (n - 1)
    return table.assign(variance=variance, standard_deviation=np.sqrt(variance))
