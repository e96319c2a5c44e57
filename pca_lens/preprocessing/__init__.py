"""Table to FeatureMatrix: column roles, row filters, missing values and the pipeline of steps."""

lazy from pca_lens.preprocessing.feature_matrix import FeatureMatrix, build_feature_matrix

__all__ = ["FeatureMatrix", "build_feature_matrix"]
