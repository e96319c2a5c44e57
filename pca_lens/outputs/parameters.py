"""The values that a view's parameter may take for one study. Validation and controls derive from these."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

import msgspec

from pca_lens.analysis import Study
from pca_lens.notes import join_items

AUTO = 0  # the default of a Count field whose real default depends on the study

type Count = Annotated[int, msgspec.Meta(ge=1)]
type Level = Annotated[float, msgspec.Meta(gt=0, lt=1)]


@dataclass(frozen=True)
class Parameter:
    """`default` replaces the field's own default, unless it is None."""

    label: str
    _: KW_ONLY
    default: Any = None
    help: str | None = None

    def allows(self, value: Any) -> bool:
        return value is not None

    def describe_domain(self) -> str:
        return "any value"

    def resolve(self, value: Any) -> Any:
        return value if self.allows(value) else self.default


@dataclass(frozen=True)
class Flag(Parameter):
    """True or false."""


@dataclass(frozen=True)
class Choice(Parameter):
    options: Mapping[Any, str]  # each value with its title

    def allows(self, value: Any) -> bool:
        return value in self.options

    def describe_domain(self) -> str:
        return f"one of {join_items(map(repr, self.options), len(self.options), 12)}"


@dataclass(frozen=True)
class MultiChoice(Parameter):
    options: Sequence[str]
    max_count: int | None = None

    def allows(self, value: Any) -> bool:
        selected = set(value)
        return len(selected) == len(value) <= (self.max_count or len(value)) and selected <= set(self.options)

    def describe_domain(self) -> str:
        limit = f"at most {self.max_count} " if self.max_count else ""
        return f"{limit}distinct values among {join_items(map(repr, self.options), len(self.options), 12)}"


@dataclass(frozen=True)
class Number(Parameter):
    minimum: float
    maximum: float
    step: float | None = None

    def __post_init__(self) -> None:
        if self.default is not None:
            object.__setattr__(self, "default", min(max(self.default, self.minimum), self.maximum))

    def allows(self, value: Any) -> bool:
        return value is not None and self.minimum <= value <= self.maximum

    def describe_domain(self) -> str:
        return f"from {self.minimum:g} to {self.maximum:g}"


def define_component_count(study: Study, default: int | None = None, maximum: int | None = None) -> Number:
    """A number of leading components. By default all are allowed, and all are used."""
    limit = min(maximum or study.model.n_components, study.model.n_components)
    return Number("Components", 1, limit, default=default or limit)


def define_axis(label: str, study: Study, default: int, taken: Sequence[int] = ()) -> Choice:
    """A component number, from 1, that is not `taken` by another axis."""
    options = {
        number: study.components.get_name(number - 1)
        for number in range(1, study.model.n_components + 1)
        if number not in taken
    }
    return Choice(label, options, default=default if default in options else next(iter(options), AUTO))


def define_axes(study: Study, x: int) -> dict[str, Parameter]:
    """The parameters `x` and `y`, where the latter differs from the requested `x`."""
    x_axis = define_axis("X axis", study, 1)
    return {"x": x_axis, "y": define_axis("Y axis", study, 2, [x_axis.resolve(x)])}


def define_column(label: str, study: Study, default: str = "", extra_options: Iterable[str] = ()) -> Choice:
    """A label or a feature by name, or "" for none."""
    names = (*extra_options, *study.matrix.labels, *study.features)
    return Choice(label, {"": "(none)"} | dict(zip(names, names, strict=True)), default=default)


def define_level(label: str, suggested: Iterable[float], requested: float) -> Choice:
    """Any probability. The control lists the `suggested` ones."""
    return Choice(label, {level: format_level(level) for level in sorted({*suggested, requested})})


def define_feature_limit(default: int | None = None) -> Number:
    return Number("Features drawn", 2, 200, default=default)


def format_level(level: float) -> str:
    return f"{100 * level:g}%"
