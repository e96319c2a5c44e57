"""What a user sets on a figure in the editor, as one immutable value."""

from typing import Annotated, Literal, Self

import msgspec

type Colour = Annotated[str, msgspec.Meta(pattern=r"^#[0-9a-fA-F]{6}\Z")]
type Text = Annotated[str, msgspec.Meta(max_length=200)]
type Millimetres = Annotated[float, msgspec.Meta(ge=30, le=500)]
type Coordinate = Annotated[float, msgspec.Meta(ge=-1e300, le=1e300)]  # finite
type Offset = Annotated[float, msgspec.Meta(ge=-5000, le=5000)]
type Marker = Literal[
    "circle",
    "square",
    "diamond",
    "triangle-up",
    "cross",
    "triangle-left",
    "triangle-down",
    "bowtie",
    "pentagon",
    "hourglass",
    "star",
    "x",
    "circle-open",
    "square-open",
    "diamond-open",
    "triangle-up-open",
]
type LegendPosition = Literal[
    "auto", "right", "top", "bottom", "top left", "top right", "bottom left", "bottom right", "none"
]


class _Style(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    def replace(self, **changes: object) -> Self:
        return msgspec.structs.replace(self, **changes)


class GroupStyle(_Style, frozen=True):
    name: Text = ""
    colour: Colour | None = None
    marker: Marker | None = None
    order: Annotated[int, msgspec.Meta(ge=1, le=999)] | None = None  # in the legend
    hidden: bool = False


class AxisStyle(_Style, frozen=True):
    title: Text | None = None
    minimum: Coordinate | None = None
    maximum: Coordinate | None = None

    def __post_init__(self) -> None:
        if self.minimum is not None and self.maximum is not None and self.minimum >= self.maximum:
            raise ValueError(f"minimum {self.minimum:g} must be less than maximum {self.maximum:g}")


class FigureStyle(_Style, frozen=True):
    """A field left at None keeps the figure's own value. The size and `dpi` apply to files only.

    Axes, groups and labels are identified by their default text. So an entry for "PC1 (36.2%)" never
    applies to another component, and an entry that the figure lacks has no effect.
    """

    width_mm: Millimetres = 85.0
    height_mm: Millimetres | None = None
    font_pt: Annotated[float, msgspec.Meta(ge=4, le=40)] = 8.0
    dpi: Annotated[int, msgspec.Meta(ge=72, le=1200)] = 600
    title: Text | None = None
    legend: LegendPosition = "auto"
    grid: bool = True
    colour: Colour | None = None  # of a figure without groups
    point_scale: Annotated[float, msgspec.Meta(ge=0.2, le=4)] = 1.0
    point_opacity: Annotated[float, msgspec.Meta(ge=0.05, le=1)] | None = None
    axes: frozendict[str, AxisStyle] = frozendict()
    groups: frozendict[str, frozendict[str, GroupStyle]] = frozendict()  # by column, then by group
    names: frozendict[str, Text] = frozendict()  # display names of columns and rows
    auto_labels: bool = True  # whether the figure's own point labels are drawn
    labelled_points: tuple[str, ...] = ()  # row names
    # From a label's point to the centre of its text: right and up, in units of the font size.
    label_offsets: frozendict[str, tuple[Offset, Offset]] = frozendict()
    eye: tuple[Offset, Offset, Offset] | None = None  # the camera position of a 3D figure

    def __post_init__(self) -> None:
        # The encoder omits a mapping only if it is the very default.
        for name, default in zip(self.__struct_fields__, self.__struct_defaults__, strict=True):
            if getattr(self, name) == default:
                msgspec.structs.force_setattr(self, name, default)

    def inherit_shared_fields(self, shared: FigureStyle) -> Self:
        """Return this style on top of the groups and names of `shared`."""
        return self.replace(groups=shared.groups | self.groups, names=shared.names | self.names)


DEFAULT_STYLE = FigureStyle()
