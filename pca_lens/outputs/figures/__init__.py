"""The registry of figures."""

from pca_lens.outputs.figures.accuracy_by_k import AccuracyCurve
from pca_lens.outputs.figures.category_map import CategoryMap
from pca_lens.outputs.figures.clustered_heatmap import ClusteredHeatmap
from pca_lens.outputs.figures.clusters import ClusterPlot, ClusterProfileHeatmap, Dendrogram
from pca_lens.outputs.figures.confusion_matrix import ConfusionMatrix
from pca_lens.outputs.figures.correlation_circle import CorrelationCircle
from pca_lens.outputs.figures.correlation_heatmap import CorrelationHeatmap, CovarianceHeatmap
from pca_lens.outputs.figures.decision_regions import DecisionRegions
from pca_lens.outputs.figures.distance_contributions import DistanceContributions
from pca_lens.outputs.figures.distance_map import DistanceMapPlot
from pca_lens.outputs.figures.label_associations import LabelAssociationHeatmap
from pca_lens.outputs.figures.loading_intervals import LoadingIntervals
from pca_lens.outputs.figures.loadings import LoadingsPlot
from pca_lens.outputs.figures.missing_values import MissingValueMap
from pca_lens.outputs.figures.outliers import OutlierPlot
from pca_lens.outputs.figures.pairplot import FeaturePairplot, ScorePairplot
from pca_lens.outputs.figures.reconstruction_curves import ReconstructedRow, ReconstructionErrorCurve
from pca_lens.outputs.figures.reconstruction_error import ReconstructionError
from pca_lens.outputs.figures.regression import ErrorCurve, PredictionPlot
from pca_lens.outputs.figures.rotated_loadings import RotatedLoadings
from pca_lens.outputs.figures.row_totals import LibrarySizes, MissingBySample
from pca_lens.outputs.figures.scores import ScorePlot
from pca_lens.outputs.figures.scree import ScreePlot
from pca_lens.outputs.figures.sensitivity import SensitivityPlot
from pca_lens.outputs.figures.spectra import SpectraPlot
from pca_lens.outputs.figures.step_distribution import StepDistribution
from pca_lens.outputs.spec import FigureSpec

FIGURES: tuple[type[FigureSpec], ...] = (
    ScorePlot,
    ScreePlot,
    LoadingsPlot,
    CorrelationCircle,
    CategoryMap,
    RotatedLoadings,
    LabelAssociationHeatmap,
    LoadingIntervals,
    SensitivityPlot,
    OutlierPlot,
    DistanceMapPlot,
    DistanceContributions,
    FeaturePairplot,
    ScorePairplot,
    CorrelationHeatmap,
    CovarianceHeatmap,
    ClusteredHeatmap,
    ClusterPlot,
    Dendrogram,
    ClusterProfileHeatmap,
    MissingValueMap,
    MissingBySample,
    LibrarySizes,
    SpectraPlot,
    StepDistribution,
    ReconstructionError,
    ReconstructionErrorCurve,
    ReconstructedRow,
    DecisionRegions,
    ConfusionMatrix,
    AccuracyCurve,
    PredictionPlot,
    ErrorCurve,
)
