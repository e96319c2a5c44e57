"""All options that change a result, grouped by the stage that they affect.

Python, the command, links and settings files share the option names, which are the stages' field names.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import msgspec

from pca_core import Convention, Scale
from pca_lens.preprocessing.options import PositiveInt, PreprocessingOptions
from pca_lens.reading.options import ReadingOptions
from pca_lens.specs import check_names, convert_values, get_changed_fields, get_field_types

type Rotation = Literal["none", "varimax", "oblimin", "promax"]

# These change how the components are reported, and need no new fit.
COMPONENT_OPTIONS = ("rotation", "n_rotated", "flip", "component_names")


class FitOptions(msgspec.Struct, frozen=True):
    variant: str = "standard"  # as NAME[:key=value,...]
    scale: Scale | None = None  # None for the default of the data
    convention: Convention = "r"
    flip: tuple[PositiveInt, ...] = ()  # component numbers, from 1
    rotation: Rotation = "none"
    n_rotated: Annotated[int, msgspec.Meta(ge=2)] | None = None  # None for the recommended count
    component_names: tuple[str, ...] = ()  # of the leading components; "" keeps a default name
    clusters: PositiveInt | None = None  # adds a label with this many clusters
    cluster_components: PositiveInt | None = None  # None for the retained components
    keep_clusters: tuple[PositiveInt, ...] = ()  # fits the rows of these clusters alone


OPTION_TYPES = frozendict(
    get_field_types(ReadingOptions) | get_field_types(PreprocessingOptions) | get_field_types(FitOptions)
)


class Options(msgspec.Struct, frozen=True):
    reading: ReadingOptions = ReadingOptions()
    preprocessing: PreprocessingOptions = PreprocessingOptions()
    fitting: FitOptions = FitOptions()

    @classmethod
    def of(cls, choices: Mapping[str, object]) -> Self:
        """Validate a flat mapping of option names to values, in which None stands for the default."""
        check_names(choices, OPTION_TYPES, "option")
        values = {name: value for name, value in choices.items() if value is not None}
        return cls(
            convert_values(values, ReadingOptions),
            convert_values(values, PreprocessingOptions),
            convert_values(values, FitOptions),
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the options that differ from their defaults, as `of` takes them."""
        stages = (self.reading, self.preprocessing, self.fitting)
        return {name: value for stage in stages for name, value in get_changed_fields(stage).items()}

    def remove_component_options(self) -> Self:
        return self.update(dict.fromkeys(COMPONENT_OPTIONS))

    def update(self, changes: Mapping[str, object]) -> Self:
        return self.of(self.to_dict() | dict(changes)) if changes else self
