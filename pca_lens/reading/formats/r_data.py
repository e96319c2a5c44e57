"""R's workspaces (.RData, .rda) and single objects (.rds)."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
lazy import rdata

from pca_lens.notes import Note, quote_items
from pca_lens.reading.answer_scales import apply_value_labels
from pca_lens.reading.arrays import ColumnSet, read_objects
from pca_lens.reading.columns import make_unique_names
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable


class RData(FileFormat, frozen=True, tag="r"):
    title = "R"
    signature = rb"RD[XAB][23]\r?\n|X\n\0\0\0"

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        is_workspace = content.startswith(b"RD")
        objects, unreadable = {}, []
        with warnings.catch_warnings(action="ignore"):  # about classes without a constructor
            parsed = rdata.parser.parse_data(content, extension=".rda" if is_workspace else ".rds")
            for name, node in (
                _iterate_pairlist(parsed.object) if is_workspace else [("object", parsed.object)]
            ):
                try:
                    objects[name] = _convert_object(replace(parsed, object=node))
                except AssertionError, NotImplementedError, ValueError, TypeError, RecursionError:
                    unreadable.append(name)
        if not is_workspace and isinstance(objects.get("object"), dict):
            objects = objects["object"]
        raw = read_objects(self.title, objects, options)
        notes = (
            [Note(f"Skipped objects that cannot be read: {quote_items(unreadable)}.")] if unreadable else []
        )
        return replace(raw, notes=(*raw.notes, *notes))


def _iterate_pairlist(node: Any) -> Iterator[tuple[str, Any]]:
    """Yield the (name, node) pairs of a parsed pairlist, such as a workspace or an object's attributes."""
    while node is not None and node.info.type == rdata.parser.RObjectType.LIST:
        symbol = node.tag.referenced_object or node.tag
        yield symbol.value.value.decode(errors="replace"), node.value[0]
        node = node.value[1]


def _convert_object(parsed: Any) -> Any:
    _number_duplicate_names(parsed.object)
    constructors = {
        **{kind: rdata.conversion.DEFAULT_CLASS_MAP[kind] for kind in ("factor", "ordered")},
        "data.frame": _build_column_set,
        "Date": lambda days, _: np.asarray(days, dtype=float).astype("datetime64[D]"),
        "POSIXct": lambda seconds, _: np.asarray(seconds, dtype=float).astype("datetime64[s]"),
        "integer64": _convert_integer64,
        "haven_labelled": _Labelled,
    }
    return rdata.conversion.convert(parsed, constructors, default_encoding="utf-8")


def _number_duplicate_names(node: Any) -> None:
    """Make the names in a list or data frame unique, as rdata keeps only the last element of each name."""
    if node.info.type != rdata.parser.RObjectType.VEC:
        return
    names = dict(_iterate_pairlist(node.attributes)).get("names")
    if names is not None and names.info.type == rdata.parser.RObjectType.STR:
        unique_names, _ = make_unique_names([(each.value or b"").decode("latin-1") for each in names.value])
        for each, name in zip(names.value, unique_names, strict=True):
            each.value = name.encode("latin-1")
    for child in node.value:
        _number_duplicate_names(child)


@dataclass(frozen=True)
class _Labelled:
    """A column that the haven package imported from SPSS, Stata or SAS."""

    values: Any
    attributes: Mapping[str, Any]


def _build_column_set(columns: Mapping[str, Any], attributes: Mapping[str, Any]) -> ColumnSet:
    labelled = {name: column for name, column in columns.items() if isinstance(column, _Labelled)}
    values, labels = {}, {}
    for name, column in labelled.items():
        codes: Any = column.attributes.get("labels")
        if column.values.dtype.kind in "fi" and hasattr(codes, "coords"):
            numbers = np.ma.filled(column.values.astype(float), np.nan)
            low, high = column.attributes.get("na_range", (np.nan, np.nan))
            is_missing = np.isin(numbers, column.attributes.get("na_values", [])) | (
                (low <= numbers) & (numbers <= high)
            )
            values[name] = np.where(is_missing, np.nan, numbers)
            labels[name] = dict(
                zip(codes.values.tolist(), codes.coords[codes.dims[0]].values.tolist(), strict=True)
            )
    unwrapped = {name: column.values for name, column in labelled.items()}
    return ColumnSet(
        {**columns, **unwrapped, **apply_value_labels(values, labels)}, attributes.get("row.names")
    )


def _convert_integer64(values: Any, _: object) -> Any:
    """The bit64 package stores integers in the bits of doubles, with the smallest one for NA."""
    return np.ma.masked_equal(np.asarray(values, dtype=np.float64).view(np.int64), np.iinfo(np.int64).min)
