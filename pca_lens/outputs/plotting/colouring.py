"""How a column colours the rows: by a legend of groups, or along a continuous scale."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_lens.analysis import Study
from pca_lens.outputs.parameters import Choice, define_column
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.chart import Layout, escape_text
from pca_lens.preprocessing.feature_matrix import Column
from pca_lens.reading import Categories

MAX_LEGEND_SIZE = 20


@dataclass(frozen=True, eq=False)
class Legend:
    codes: Array  # (n,) each row's entry
    names: list[str]
    style_indices: list[int | None]  # None for the entries of pooled groups and of missing values


@dataclass(frozen=True, eq=False)
class ColourEncoding:
    title: str = ""
    column: Column | None = None
    legend: Legend | None = None

    @classmethod
    def from_column(cls, study: Study, name: str | None) -> Self:
        if not name:
            return cls()
        column = study.matrix.get_column(name)
        return cls(name, column, build_legend(column) if isinstance(column, Categories) else None)

    @property
    def codes(self) -> Array | None:
        return self.legend.codes if self.legend else None

    @property
    def style_indices(self) -> list[int | None]:
        return self.legend.style_indices if self.legend else [0]

    @property
    def numbers(self) -> FloatArray | None:
        return None if isinstance(self.column, Categories) else self.column

    def build_layout(self) -> Layout:
        title = {"text": escape_text(self.title, 24)}
        if self.numbers is None:
            return {"legend": {"title": title}, "showlegend": self.legend is not None}
        minimum, maximum = self.get_range()
        axis = {
            "colorscale": style.build_colour_scale(style.CONTINUOUS),
            "cmin": minimum,
            "cmax": maximum,
            "colorbar": {"title": {**title, "side": "right"}, "thickness": 12, "outlinewidth": 0},
        }
        return {"coloraxis": axis, "legend": style.LEGEND_BELOW}

    def get_range(self) -> tuple[float, float]:
        assert self.numbers is not None
        minimum, maximum = (float(np.nan_to_num(ufunc.reduce(self.numbers))) for ufunc in (np.fmin, np.fmax))
        return minimum, maximum if maximum > minimum else minimum + 1

    def get_row_colours(self, rows: Array) -> list[str]:
        if self.legend:
            return [style.get_colour(self.style_indices[code]) for code in self.legend.codes[rows]]
        if self.numbers is None:
            return [style.BLUE] * len(rows)
        minimum, maximum = self.get_range()
        colours = style.interpolate_colours(
            style.CONTINUOUS, (self.numbers[rows] - minimum) / (maximum - minimum)
        )
        return [
            style.GREY if np.isnan(rgb).any() else "#" + rgb.astype(np.uint8).tobytes().hex()
            for rgb in colours
        ]

    def build_hover_texts(self, names: list[str], rows: Array) -> Array:
        """Return the name of each of `rows` with its value in the column."""
        if self.column is None:
            return np.array([escape_text(name) for name in names], dtype=object)
        values, title = format_column(self.column[rows]), escape_text(self.title)
        escaped = {value: escape_text(value) for value in set(values)}
        texts = [
            f"{escape_text(name)}<br>{title}: {escaped[value]}"
            for name, value in zip(names, values, strict=True)
        ]
        return np.array(texts, dtype=object)


def build_legend(categories: Categories) -> Legend:
    """Give each level an entry or, above MAX_LEGEND_SIZE levels, the ten largest and one for the rest."""
    present = shown = np.flatnonzero(categories.counts)
    if len(present) > MAX_LEGEND_SIZE:
        shown = np.sort(present[np.argsort(-categories.counts[present], kind="stable")[:10]])
    names = list(categories.levels[shown])
    # Styles follow the whole table's levels, so a group keeps its colour when others are filtered out.
    styles: list[int | None] = list(shown if len(categories.levels) <= MAX_LEGEND_SIZE else range(len(shown)))
    entries = np.full(len(categories.levels) + 1, len(shown), dtype=np.int32)
    entries[shown] = np.arange(len(shown))
    if len(shown) < len(present):
        names.append(f"{len(present) - len(shown):,} other groups")
    entries[-1] = len(names)
    if categories.counts.sum() < len(categories.codes):
        names.append("(missing)")
    return Legend(entries[categories.codes], names, styles + [None] * (len(names) - len(shown)))


def define_colour(study: Study) -> Choice:
    """The default is the first label with a readable legend, else a numeric label, else any grouping."""
    matrix = study.matrix
    readable = [
        name
        for name in (*matrix.derived_labels, *matrix.grouping_labels, *matrix.pipeline.category_levels)
        if len(matrix.get_categories(name).present_levels) <= MAX_LEGEND_SIZE
    ]
    numeric = [name for name, label in matrix.labels.items() if not isinstance(label, Categories)]
    return define_column("Colour by", study, next(iter(readable + numeric + matrix.grouping_labels), ""))


def format_column(column: Column) -> list[str]:
    if isinstance(column, Categories):
        return column.to_strings().tolist()
    return ["" if value != value else f"{value:.6g}" for value in column.tolist()]
