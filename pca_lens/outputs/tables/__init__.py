"""The registry of tables."""

from pca_lens.outputs.spec import TableSpec
from pca_lens.outputs.tables.adequacy import Adequacy, FeatureAdequacy
from pca_lens.outputs.tables.categories import CategoryCoordinates, VariableAssociations
from pca_lens.outputs.tables.classification import (
    BaselineAccuracy,
    ClassificationMetrics,
    ClassPrediction,
    ClassSummary,
)
from pca_lens.outputs.tables.clusters import ClusterAgreement, ClusterProfiles, Clusters
from pca_lens.outputs.tables.correlation_matrix import CorrelationMatrix, CovarianceMatrix, ProductMoments
from pca_lens.outputs.tables.data import PreprocessedData, ReconstructedData, ReconstructionErrors
from pca_lens.outputs.tables.discriminating_features import DiscriminatingFeatures
from pca_lens.outputs.tables.eigenvalue_intervals import EigenvalueIntervals
from pca_lens.outputs.tables.eigenvalues import Eigenvalues
from pca_lens.outputs.tables.feature_summary import FeatureSummary
from pca_lens.outputs.tables.group_tests import DispersionTests, GroupTests, PairwiseGroupTests
from pca_lens.outputs.tables.label_associations import LabelAssociations
from pca_lens.outputs.tables.loadings import Contributions, Correlations, Cos2, Eigenvectors, Loadings
from pca_lens.outputs.tables.outliers import Outliers
from pca_lens.outputs.tables.regression import Predictions, RegressionCoefficients, RegressionErrors
from pca_lens.outputs.tables.retention import Retention
from pca_lens.outputs.tables.robust_distances import RobustDistances
from pca_lens.outputs.tables.rotation import (
    ComponentCorrelations,
    RotatedLoadingTable,
    RotatedVariance,
    StructureMatrix,
)
from pca_lens.outputs.tables.scores import RowQuality, ScoreCovariances, Scores
from pca_lens.outputs.tables.sensitivity import SensitivityChecks, SensitivitySummary
from pca_lens.outputs.tables.supplementary import Centroids, SupplementaryCorrelations, VTests

TABLES: tuple[type[TableSpec], ...] = (
    Scores,
    RowQuality,
    ScoreCovariances,
    Eigenvalues,
    EigenvalueIntervals,
    Retention,
    Eigenvectors,
    Loadings,
    Correlations,
    Cos2,
    Contributions,
    RotatedLoadingTable,
    StructureMatrix,
    ComponentCorrelations,
    RotatedVariance,
    Adequacy,
    FeatureAdequacy,
    CategoryCoordinates,
    VariableAssociations,
    Outliers,
    RobustDistances,
    LabelAssociations,
    GroupTests,
    PairwiseGroupTests,
    DispersionTests,
    SensitivitySummary,
    SensitivityChecks,
    SupplementaryCorrelations,
    Centroids,
    VTests,
    DiscriminatingFeatures,
    Clusters,
    ClusterProfiles,
    ClusterAgreement,
    FeatureSummary,
    CorrelationMatrix,
    CovarianceMatrix,
    ProductMoments,
    PreprocessedData,
    ReconstructedData,
    ReconstructionErrors,
    ClassificationMetrics,
    ClassSummary,
    ClassPrediction,
    BaselineAccuracy,
    RegressionErrors,
    Predictions,
    RegressionCoefficients,
)
