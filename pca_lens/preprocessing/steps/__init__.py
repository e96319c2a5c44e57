"""The registry of preprocessing steps."""

from pca_lens.preprocessing.step import Step
from pca_lens.preprocessing.steps.clr import CentredLogRatio
from pca_lens.preprocessing.steps.detrend import Detrend
from pca_lens.preprocessing.steps.drop_constant import DropConstant
from pca_lens.preprocessing.steps.elementwise import Log, Log1p, Log2, Log2p1, Log10, Sqrt
from pca_lens.preprocessing.steps.hellinger import Hellinger
from pca_lens.preprocessing.steps.impute import Impute
from pca_lens.preprocessing.steps.impute_low import ImputeLow
from pca_lens.preprocessing.steps.median import MedianNormalisation
from pca_lens.preprocessing.steps.missing_filter import MissingFilter
from pca_lens.preprocessing.steps.msc import ScatterCorrection
from pca_lens.preprocessing.steps.remove_batch import RemoveBatch
from pca_lens.preprocessing.steps.savgol import SavitzkyGolay
from pca_lens.preprocessing.steps.scaling import RangeScaling, RobustScaling
from pca_lens.preprocessing.steps.size_factors import SizeFactors
from pca_lens.preprocessing.steps.snv import StandardNormalVariate
from pca_lens.preprocessing.steps.top import TopVariance
from pca_lens.preprocessing.steps.total import TotalNormalisation
from pca_lens.preprocessing.steps.vst import VarianceStabilisation
from pca_lens.preprocessing.steps.wavelength_range import WavelengthRange
from pca_lens.preprocessing.steps.zero_as_missing import ZeroAsMissing
from pca_lens.specs import parse_spec

STEPS: tuple[type[Step], ...] = (
    TotalNormalisation,
    MedianNormalisation,
    SizeFactors,
    Log,
    Log2,
    Log10,
    Log1p,
    Log2p1,
    Sqrt,
    VarianceStabilisation,
    Hellinger,
    CentredLogRatio,
    StandardNormalVariate,
    ScatterCorrection,
    SavitzkyGolay,
    Detrend,
    WavelengthRange,
    ZeroAsMissing,
    MissingFilter,
    Impute,
    ImputeLow,
    RemoveBatch,
    TopVariance,
    DropConstant,
    RobustScaling,
    RangeScaling,
)


def parse_step(text: str) -> Step:
    return parse_spec(text, STEPS, "step")
