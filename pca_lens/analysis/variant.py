"""The protocol of a decomposition."""

from collections.abc import Iterable
from typing import ClassVar, Literal

from pca_core import Convention, Model, Scale
from pca_core.arrays import FloatArray
from pca_lens.notes import Problem, SuggestedAction
from pca_lens.specs import Spec

type Capability = Literal[
    "loadings",
    "reconstruction",
    "residuals",
    "rotation",
    "outlier_test",
    "sampling_inference",
    "scripts",
    "distance_map",
    "categories",
]

USE_ROBUST = SuggestedAction("Use robust PCA", {"variant": "robust"})
USE_STANDARD = SuggestedAction("Use ordinary PCA", {"variant": None})
# The message for a variant that lacks each capability, in which {} stands for the variant's title.
_UNSUPPORTED_MESSAGES = frozendict(
    loadings="{} has no loadings: its components are not linear combinations of the features.",
    reconstruction="{} cannot reconstruct rows: its components are not orthogonal axes of the features.",
    residuals="{} has no residuals: its components are not orthogonal axes of the features.",
    rotation="{} has no rotation or adequacy test: both need orthogonal loadings of numeric features.",
    outlier_test="{} has no outlier test: the p-values hold only for orthogonal axes of numeric features.",
    sampling_inference="{} has no parallel analysis or bootstrap: both are calibrated for ordinary PCA only.",
    scripts="{} has no script: the scripts reproduce ordinary PCA only. Export the tables or the settings.",
    distance_map="{} has no distance map, which needs the variant “robust”.",
    categories="{} has no active categories, which need the variant “mixed”.",
)
_REMEDIES = frozendict(
    distance_map=USE_ROBUST,
    categories=SuggestedAction("Include the categorical columns", {"variant": "mixed"}),
)


class UnsupportedViewError(Problem):
    """The fit is valid, but its variant cannot provide what was requested."""


class Variant(Spec, frozen=True):
    """A kind of PCA. Its fields are its parameters."""

    title: ClassVar[str]  # as the methods text names it
    short_title: ClassVar[str]  # as the sidebar names it
    purpose: ClassVar[str]  # one sentence on when to use it
    capabilities: ClassVar[frozenset[Capability]]
    required_scale: ClassVar[Scale | None] = None  # overrides the option `scale`
    sign_rule: ClassVar[str] = "Each eigenvector's largest entry was made positive"

    def fit(
        self,
        values: FloatArray,
        scale: Scale,
        convention: Convention,
        n_components: int | None,
        level_counts: tuple[int, ...] = (),
    ) -> Model:
        """Decompose `values` (n, p) into at most `n_components`, or by default as many as is practical.

        The last columns are the indicators of categorical variables with `level_counts` levels, if
        `get_categorical_columns` requested any.
        """
        raise NotImplementedError

    def get_categorical_columns(self) -> tuple[str, ...] | None:
        """Return the categorical columns that take part in the fit: () to detect them, None for none."""
        return None

    def get_title(self, model: Model) -> str:
        return self.title

    def describe(self, model: Model) -> str | None:
        """Return what distinguishes `model`, which this variant fitted, for the notes and methods text."""
        return None

    def supports(self, *capabilities: Capability) -> bool:
        return self.capabilities.issuperset(capabilities)

    def describe_limitation(self, capability: Capability) -> str:
        """Return a sentence on why this variant lacks `capability`."""
        return _UNSUPPORTED_MESSAGES[capability].format(self.title)

    def check_capabilities(self, capabilities: Iterable[Capability]) -> None:
        """Raise an UnsupportedViewError, with the reason, unless this variant has all `capabilities`."""
        for capability in sorted(set(capabilities) - self.capabilities):
            raise UnsupportedViewError(
                self.describe_limitation(capability), _REMEDIES.get(capability, USE_STANDARD)
            )
