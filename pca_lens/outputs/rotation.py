"""The parameters that the tables and the figure of a rotation share."""

from collections.abc import Mapping
from typing import Annotated, Literal

import msgspec

from pca_lens.analysis import Study, rotation
from pca_lens.analysis.components import Components
from pca_lens.notes import Problem
from pca_lens.outputs.parameters import AUTO, Choice, Count, Number, Parameter
from pca_lens.outputs.spec import View

_ROTATION_TITLES = frozendict(varimax="Varimax", oblimin="Oblimin", promax="Promax")


class RotationView(View, frozen=True):
    """Unset fields follow the study's rotation, or else mean varimax of the recommended components."""

    page = "components"
    requires = frozenset({"rotation"})

    rotation: Literal["varimax", "oblimin", "promax"] | None = None
    n_components: Count = AUTO
    # Displays omit a loading below this many standard deviations of its feature.
    cutoff: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.3

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        if (rank := study.model.rank) < 2:
            raise Problem("Rotation needs two components that carry variance, and this table has one.")
        return {
            "rotation": Choice(
                "Method",
                _ROTATION_TITLES,
                default=study.components.rotation if study.components.rotated_count else "varimax",
                help="Varimax keeps the components uncorrelated. Oblimin and promax let them correlate.",
            ),
            "n_components": Number(
                "Components to rotate", 2, rank, default=rotation.get_default_rotated_count(study)
            ),
            "cutoff": Number("Blank loadings below", 0.0, 1.0, step=0.05),
        }

    def get_components(self, study: Study) -> Components:
        return rotation.rotate_components(study, self.rotation or "varimax", self.n_components)
