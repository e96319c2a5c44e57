"""Options that select and transform the rows and columns. None means that the value is detected."""

from typing import Annotated, Literal

import msgspec

type PositiveInt = Annotated[int, msgspec.Meta(ge=1)]
type MissingMethod = Literal["drop", "mean", "pca", "pairwise"]
type Normalisation = Literal["none", "total", "snv"]
type Transform = Literal["none", "log", "log10", "log1p", "log2p1", "sqrt"]


class PreprocessingOptions(msgspec.Struct, frozen=True):
    preset: str | None = None
    features: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    row_names: str | None = None
    subject: str | None = None  # the label that identifies subjects with repeated rows; "" for none
    images: bool | None = None
    image_width: PositiveInt | None = None
    keep: tuple[tuple[str, tuple[str, ...]], ...] = ()  # (label, levels to keep)
    ranges: tuple[tuple[str, float, float], ...] = ()  # (column, minimum, maximum)
    rows: str = ""  # row numbers or names to keep, such as "1-50, 61"
    leave_out: str = ""  # row numbers or names to exclude
    groups: tuple[tuple[str, str], ...] = ()  # (group name, its row numbers)
    missing: MissingMethod | None = None
    missing_codes: tuple[float, ...] | None = None
    steps: tuple[str, ...] | None = None  # each as NAME[:key=value,...]
    # Shorthands for steps. They run in the order normalise, transform, steps, top.
    normalise: Normalisation | None = None
    transform: Transform | None = None
    top: Annotated[int, msgspec.Meta(ge=2)] | None = None
