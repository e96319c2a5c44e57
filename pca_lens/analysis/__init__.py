"""FeatureMatrix to Study: the fit, and the tests, outliers, classifiers and findings derived from it."""

lazy from pca_lens.analysis.study import Study, analyse

__all__ = ["Study", "analyse"]
