"""Specs: named, immutable parameter sets, such as steps and outputs, and their text form.

The text form is `NAME[:key=value,...]`. Commands, links and stored files all use it.
"""

import difflib
import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import Any, Self, get_args

import msgspec

from pca_lens.notes import Problem, quote_items, quote_text

# A value is a JSON string or array, or else the text up to the next "key=".
_PARAMETER = re.compile(r'\s*(\w+)\s*=\s*("(?:[^"\\]|\\.)*"|.*?)\s*(?:,(?=\s*\w+\s*=)|\Z)', re.DOTALL)


class Spec(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, tag_field="spec"):
    """The base of all specs. A subclass gives its name as `tag`, and its parameters as fields."""

    @classmethod
    def get_name(cls) -> str:
        return str(cls.__struct_config__.tag)

    @classmethod
    def from_dict(cls, parameters: Mapping[str, object]) -> Self:
        """Validate `parameters`, and raise a Problem for an unknown name or an invalid value."""
        check_names(parameters, cls.__struct_fields__, f"parameter of {quote_text(cls.get_name())}")
        return convert_values(parameters, cls)

    def to_dict(self) -> dict[str, Any]:
        return get_changed_fields(self)

    def replace(self, **changes: object) -> Self:
        return msgspec.structs.replace(self, **changes)


def get_changed_fields(struct: msgspec.Struct) -> dict[str, Any]:
    """Return the fields of `struct` that differ from their defaults, which every field has."""
    fields = zip(
        struct.__struct_fields__, msgspec.structs.astuple(struct), struct.__struct_defaults__, strict=True
    )
    return {name: value for name, value, default in fields if value != default}


@cache
def get_field_types(struct_type: type[msgspec.Struct]) -> frozendict[str, Any]:
    return frozendict({field.name: field.type for field in msgspec.structs.fields(struct_type)})


def get_literal_values(alias: Any) -> tuple[str, ...]:
    """Return the values of a `type` alias of a Literal."""
    return get_args(alias.__value__)


def check_names(names: Iterable[str], known_names: Collection[str], kind: str) -> None:
    """Raise a Problem for the first of `names` that is unknown. `kind` is a noun, such as "option"."""
    for name in names:
        if name not in known_names:
            matches = difflib.get_close_matches(name, known_names, n=1)
            known = f"Valid names: {quote_items(known_names, 50) or 'none'}."
            hint = f"Did you mean {quote_text(matches[0])}?" if matches else known
            raise Problem(f"Unknown {kind}: {quote_text(name)}. {hint}")


def convert_values[T](values: Mapping[str, object], struct_type: type[T]) -> T:
    """Build a `struct_type` from `values`, which may hold numpy scalars, arrays and ranges."""

    def convert_to_builtin(value: Any) -> object:
        return value.tolist() if hasattr(value, "tolist") else list(value)

    try:
        return msgspec.convert(msgspec.to_builtins(dict(values), enc_hook=convert_to_builtin), struct_type)
    except (msgspec.ValidationError, TypeError) as error:
        raise Problem(f"Invalid value: {error}.") from error


def find_spec_type[T: Spec](name: str, spec_types: Iterable[type[T]], kind: str) -> type[T]:
    types_by_name = {spec_type.get_name(): spec_type for spec_type in spec_types}
    check_names([name], types_by_name, kind)
    return types_by_name[name]


def parse_spec[T: Spec](text: str, spec_types: Iterable[type[T]], kind: str) -> T:
    """Parse `NAME[:key=value,...]`, where NAME is one of `spec_types`. `kind` is a noun for errors."""
    name, _, remainder = text.partition(":")
    spec_type = find_spec_type(name.strip().lower(), spec_types, kind)
    field_types, parameters = get_field_types(spec_type), {}
    while remainder.strip():
        if not (match := _PARAMETER.match(remainder)):
            raise Problem(
                f"Expected key=value in the {kind} {quote_text(text)}, got {quote_text(remainder)}."
            )
        key, value = match.groups()
        # JSON comes first for a quoted value, which would otherwise pass as a string with its quotes.
        parameters[key] = parse_value(value, field_types.get(key, str), prefer_json=value.startswith('"'))
        remainder = remainder[match.end() :]
    return spec_type.from_dict(parameters)


def format_spec(spec: Spec, with_defaults: bool = False) -> str:
    """Return the text that `parse_spec` turns back into `spec`. `with_defaults` lists every parameter."""

    def format_value(value: object) -> str:
        return value if isinstance(value, str) and re.fullmatch(r"[\w.-]+", value) else encode_json(value)

    fields = msgspec.structs.asdict(spec) if with_defaults else spec.to_dict()
    parameters = [f"{key}={format_value(value)}" for key, value in fields.items()]
    return f"{spec.get_name()}:{','.join(parameters)}" if parameters else spec.get_name()


def parse_value(text: str, value_type: Any, prefer_json: bool = False) -> object:
    """Read `text` as a string if `value_type` takes one, else as JSON. Invalid text comes back unchanged."""
    for content in [text] if prefer_json else [encode_json(text), text]:
        try:
            return msgspec.json.decode(content, type=value_type)
        except msgspec.DecodeError:
            continue
    return text


def encode_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
