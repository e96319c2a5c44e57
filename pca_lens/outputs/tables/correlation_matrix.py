"""The correlations and covariances of the features, before scaling."""

from typing import Annotated

import msgspec
import numpy as np
import pandas as pd

from pca_core.arrays import FloatArray
from pca_lens.analysis import Study, features
from pca_lens.outputs.spec import TableSpec


class CovarianceMatrix(TableSpec, frozen=True, tag="covariance_matrix"):
    title = "Covariance matrix"
    column_titles = frozendict(feature="Feature")

    max_features: Annotated[int, msgspec.Meta(ge=2)] = 2000  # beyond it, those with the largest communalities
    clustered: bool = False  # order the features so that correlated ones are adjacent

    def convert_covariances(self, covariances: FloatArray) -> FloatArray:
        return covariances

    def compute(self, study: Study) -> pd.DataFrame:
        indices = features.find_leading_features(study, self.max_features)
        covariances = features.compute_covariance_matrix(study, indices)
        order = np.arange(len(indices))
        if self.clustered:
            order = features.order_by_correlation(features.convert_to_correlations(covariances))
        names = [study.features[index] for index in indices[order]]
        values = self.convert_covariances(covariances)[np.ix_(order, order)]
        return pd.DataFrame(values, pd.Index(names, name="feature"), names)


class CorrelationMatrix(CovarianceMatrix, frozen=True, tag="correlation_matrix"):
    title = "Correlation matrix"

    def convert_covariances(self, covariances: FloatArray) -> FloatArray:
        return features.convert_to_correlations(covariances)


class ProductMoments(CovarianceMatrix, frozen=True, tag="product_moments"):
    """What the covariance matrix would be without centring."""

    title = "Product moments"

    def compute(self, study: Study) -> pd.DataFrame:
        covariances, n = super().compute(study), study.n_rows
        means = pd.Series(study.matrix.values.mean(axis=0), study.features)[covariances.index]
        return covariances + np.outer(means, means) * n / (n - (study.convention != "factominer"))
