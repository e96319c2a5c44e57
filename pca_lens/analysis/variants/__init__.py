"""The registry of decompositions."""

from pca_lens.analysis.variant import Variant
from pca_lens.analysis.variants.kernel import KernelPca
from pca_lens.analysis.variants.mixed import MixedPca
from pca_lens.analysis.variants.robust import RobustPca
from pca_lens.analysis.variants.sparse import SparsePca
from pca_lens.analysis.variants.standard import StandardPca
from pca_lens.specs import parse_spec

VARIANTS: tuple[type[Variant], ...] = (StandardPca, RobustPca, MixedPca, SparsePca, KernelPca)


def parse_variant(text: str) -> Variant:
    return parse_spec(text, VARIANTS, "variant")
