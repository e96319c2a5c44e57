"""The active categories of a mixed fit in the space of the components."""

import numpy as np
import pandas as pd

from pca_core import interpretation
from pca_core.arrays import divide_or_zero
from pca_lens.analysis.study import Study, get_component_names
from pca_lens.notes import Problem


def compute_category_coordinates(study: Study, n_components: int) -> pd.DataFrame:
    """Return each category's coordinates, as FactoMineR gives them, row count, variable and level.

    A category lies at the mean score of its rows. MCA divides that by the square root of the eigenvalue.
    """
    if not (levels := study.matrix.pipeline.category_levels):
        raise Problem("No categorical column takes part in this fit.")
    pairs = [(name, level) for name, names in levels.items() for level in names]
    indicators = study.matrix.values[:, -len(pairs) :]
    counts = indicators.sum(axis=0)
    coordinates = indicators.T @ study.get_scores(n_components) / counts[:, None]
    if is_correspondence_analysis(study):
        coordinates = divide_or_zero(coordinates, np.sqrt(study.model.explained_variance[:n_components]))
    index = pd.Index(study.features[-len(pairs) :], name="category")
    variables, names = zip(*pairs, strict=True)
    table = pd.DataFrame(coordinates, index, get_component_names(n_components))
    return table.assign(row_count=counts.astype(int), variable=variables, level=names)


def compute_variable_associations(study: Study, n_components: int) -> pd.DataFrame:
    """Return each variable's association with each component: r² if numeric, and η² if categorical."""
    levels, model = study.matrix.pipeline.category_levels, study.model
    numeric_count = len(study.features) - sum(map(len, levels.values()))
    sizes = [1] * numeric_count + [len(names) for names in levels.values()]
    starts = np.cumsum([0, *sizes[:-1]])
    # The squared loadings of a variable's indicators sum to η², in units of the variable's weight.
    squares = np.add.reduceat(interpretation.compute_loadings(model, n_components) ** 2, starts)
    weights = np.add.reduceat(model.feature_variance, starts) / np.maximum(1, np.array(sizes) - 1)
    index = pd.Index([*study.features[:numeric_count], *levels], name="variable")
    return pd.DataFrame(divide_or_zero(squares, weights[:, None]), index, get_component_names(n_components))


def is_correspondence_analysis(study: Study) -> bool:
    """Whether every feature is the indicator of a category."""
    return sum(map(len, study.matrix.pipeline.category_levels.values())) == len(study.features)
