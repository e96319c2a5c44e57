"""Options that control how a file is read. None means that the value is detected."""

from typing import Annotated, Literal

import msgspec

type NonNegativeInt = Annotated[int, msgspec.Meta(ge=0)]
type Separator = Literal["comma", "semicolon", "tab", "bar", "spaces"]
type Decimal = Literal["point", "comma"]


class ReadingOptions(msgspec.Struct, frozen=True):
    sheet: str | None = None
    encoding: str | None = None
    separator: Separator | None = None
    decimal: Decimal | None = None
    skip_rows: NonNegativeInt | None = None
    header_rows: NonNegativeInt | None = None
    transpose: bool | None = None  # true if the samples are in the columns
    pivot: str | None = None  # the value column of a table in long format; "" for no pivoting
    answer_scales: bool = True  # convert answers in words to numbers
    keep_totals: bool = False
    merge_case: bool = False
    patch: Annotated[int, msgspec.Meta(ge=0, le=32)] = 0  # side of a photo's patches; 0 for pixel rows
