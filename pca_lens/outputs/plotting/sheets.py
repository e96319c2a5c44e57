"""One or several charts laid out as a page of a stated size, which plot.js turns into one SVG."""

import string
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pca_lens.outputs.plotting.chart import Chart
from pca_lens.outputs.plotting.figure_style import FigureStyle
from pca_lens.outputs.plotting.rendering import get_pixels_per_mm, render_for_print
from pca_lens.outputs.plotting.text import FONT_FAMILY, FONT_SIZE


@dataclass(frozen=True, eq=False)
class Panel:
    chart: Chart  # rendered for print
    x: float = 0  # of its top left corner, in pixels
    y: float = 0
    letter: str = ""


@dataclass(frozen=True, eq=False)
class Sheet:
    style: FigureStyle
    panels: Sequence[Panel]

    @property
    def height_mm(self) -> float:
        bottom = max(panel.y + panel.chart.layout["height"] for panel in self.panels)
        return self.style.height_mm or round(bottom / get_pixels_per_mm(self.style), 1)

    @property
    def warnings(self) -> list[str]:
        texts = (text for panel in self.panels for text in panel.chart.layout["meta"].get("warnings", ()))
        return list(dict.fromkeys(texts))

    def to_dict(self) -> dict[str, Any]:
        """Return what `renderSheet` in plot.js takes."""
        return {
            "widthMm": self.style.width_mm,
            "heightMm": self.height_mm,
            "pixelsPerMm": get_pixels_per_mm(self.style),
            "dpi": self.style.dpi,
            "font": {"family": FONT_FAMILY, "size": FONT_SIZE},
            "panels": [
                {"figure": panel.chart.json, "x": panel.x, "y": panel.y, "letter": panel.letter}
                for panel in self.panels
            ],
        }


def build_sheet(chart: Chart, style: FigureStyle) -> Sheet:
    return Sheet(style, [Panel(render_for_print(chart, style))])


def combine_charts(
    charts: Sequence[tuple[Chart, FigureStyle]], style: FigureStyle, column_count: int
) -> Sheet:
    """Arrange `charts`, each with its own style, in lettered rows. `style` gives the size of the whole.

    The panels of a row have one height, and those of an incomplete last row share its width.
    """
    scale, panels, y = get_pixels_per_mm(style), list[Panel](), 0.0
    starts = range(0, len(charts), column_count)
    for start in starts:
        row = list(zip(string.ascii_uppercase[start:], charts[start : start + column_count], strict=False))
        width_mm = style.width_mm / len(row)
        height_mm = style.height_mm and style.height_mm / len(starts)

        if not height_mm:
            rendered = [_render_panel(*pair, letter, style, width_mm, None) for letter, pair in row]
            height_mm = max(chart.layout["height"] for chart in rendered) / scale
        panels += [
            Panel(
                _render_panel(*pair, letter, style, width_mm, height_mm), index * width_mm * scale, y, letter
            )
            for index, (letter, pair) in enumerate(row)
        ]
        y += height_mm * scale
    return Sheet(style, panels)


def _render_panel(
    chart: Chart,
    style: FigureStyle,
    letter: str,
    sheet_style: FigureStyle,
    width_mm: float,
    height_mm: float | None,
) -> Chart:
    """The `label_offsets` of `sheet_style` have keys such as "B:proline"."""
    offsets = {
        key[2:]: offset for key, offset in sheet_style.label_offsets.items() if key[:2] == f"{letter}:"
    }
    style = style.replace(
        width_mm=width_mm,
        height_mm=height_mm,
        font_pt=sheet_style.font_pt,
        label_offsets=style.label_offsets | offsets,
    )
    return render_for_print(chart, style, has_letter=True)
