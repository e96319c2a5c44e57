"""Frozen values as JSON and raw array buffers. Decoding builds the permitted types only, and runs no code.

A JSON object has one key that gives its kind: "float", "mapping", "array" or "type". A list is a tuple.
"""

import dataclasses
import math
from collections.abc import Callable, Mapping
from typing import Any, get_args, get_type_hints

import msgspec
import numpy as np

from pca_lens.specs import Spec

_NUMERIC_KINDS = "biuf"


def find_reachable_types(root: type) -> dict[str, type]:
    """Return by name the dataclasses and specs that the fields of `root` can hold, at any depth."""
    types: dict[str, type] = {}

    def visit_annotation(annotation: Any) -> None:
        is_record = isinstance(annotation, type) and (
            dataclasses.is_dataclass(annotation) or issubclass(annotation, Spec)
        )
        children = list(get_args(annotation))
        if is_record and _get_type_name(annotation) not in types:
            types[_get_type_name(annotation)] = annotation
            children += [*get_type_hints(annotation).values(), *annotation.__subclasses__()]
        for child in children:
            visit_annotation(child)

    visit_annotation(root)
    return types


def encode_value(value: Any, buffers: list[bytes]) -> Any:
    """Return `value` as JSON values, and append the content of each of its arrays to `buffers`."""
    match value:
        case np.generic():
            return encode_value(value.item(), buffers)
        case float() if not math.isfinite(value):
            return {"float": str(value)}
        case None | bool() | int() | float() | str():
            return value
        case tuple() | list():
            return [encode_value(item, buffers) for item in value]
        case Mapping():
            return {"mapping": encode_value(list(value.items()), buffers)}
        case np.ndarray() if value.dtype.kind in _NUMERIC_KINDS:
            # The memory order decides the order of summation, and so the last bit of a score.
            order: Any = "F" if value.ndim > 1 and value.strides[0] < value.strides[-1] else "C"
            buffers.append(value.tobytes(order))
            return {"array": len(buffers) - 1, "dtype": value.dtype.str, "shape": value.shape, "order": order}
        case Spec():
            fields = msgspec.structs.asdict(value)
        case _ if dataclasses.is_dataclass(value):
            fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        case _:
            raise TypeError(f"cannot serialise a value of type {type(value).__name__}")
    encoded_fields = {name: encode_value(item, buffers) for name, item in fields.items()}
    return {"type": _get_type_name(type(value)), "fields": encoded_fields}


def decode_value(encoded: Any, types: Mapping[str, type], read_buffer: Callable[[int], bytes]) -> Any:
    """Invert `encode_value`. `types` are the permitted ones, and `read_buffer` takes an index."""

    def decode_item(item: Any) -> Any:
        match item:
            case list():
                return tuple(map(decode_item, item))
            case {"float": str(text)}:
                return float(text)
            case {"mapping": list(pairs)}:
                return frozendict(decode_item(pairs))
            case {"array": int(index), "dtype": str(dtype), "shape": list(shape), "order": order}:
                return np.frombuffer(read_buffer(index), dtype).reshape(shape, order=order)
            case {"type": str(name), "fields": dict(fields)} if name in types:
                values = {field: decode_item(value) for field, value in fields.items()}
                record_type = types[name]
                return (
                    record_type.from_dict(values) if issubclass(record_type, Spec) else record_type(**values)
                )
            case dict():
                raise ValueError(f"unknown kind of value: {item.get('type', list(item))}")
        return item

    return decode_item(encoded)


def _get_type_name(record_type: type) -> str:
    """Return the class name, or for a spec its public name."""
    return record_type.get_name() if issubclass(record_type, Spec) else record_type.__name__
