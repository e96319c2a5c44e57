"""Position labels so that they avoid each other, the points and the lines. All lengths are in pixels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pca_core.arrays import Array, FloatArray
from pca_lens.outputs.plotting import style
from pca_lens.outputs.plotting.chart import DECORATION, Label, Trace, build_line, build_segments
from pca_lens.outputs.plotting.text import FONT_SIZE, escape_text, measure_text

# A position costs its distance from the label's point, plus these for what it covers or breaks.
CONFLICT_COST = 5000.0  # another label, or the edge of the plot
_QUADRANT_COST, _CROSSING_COST, _POINT_COST, _ARROW_COST, _LINE_COST = 600.0, 120.0, 80.0, 15.0, 7.0
_MAX_REQUIRED_COUNT = 16
_CELL_SIZE, _CLEARANCE, _PADDING = 2.0, 4.0, 1.5
# Plotly offsets a text by 1 + size / 1.6 from its marker, which here is invisible.
_ADJACENT_MARKER_SIZE, _LEADER_MARKER_SIZE = 9.0, 1.6

_DIRECTIONS = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])
_UNIT_VECTORS = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(24) * np.pi / 12])
_RADII = (12, 20, 30, 42, 56, 72, 92, 116, 145)
# The candidates: first those adjacent to the point, then those at the end of a leader line.
_LEADERS = np.vstack([np.zeros((8, 2)), *(radius * _UNIT_VECTORS for radius in _RADII)])
_SIDES = np.vstack([_DIRECTIONS, *[np.round(_UNIT_VECTORS * (1.2, 0.6))] * len(_RADII)])
_MARKER_SIZES = np.where(_LEADERS.any(axis=1), _LEADER_MARKER_SIZE, _ADJACENT_MARKER_SIZE)
_LEADER_COSTS = np.hypot(*_LEADERS.T) + (_LEADERS**2).sum(axis=1) / 150
_LEADER_FRACTIONS = np.linspace(0.15, 1, 6)


@dataclass(frozen=True, eq=False)
class PlotArea:
    size: FloatArray  # (2,) width and height
    ranges: FloatArray  # (2, 2) the minimum and maximum of x, and those of y

    @property
    def scale(self) -> FloatArray:
        return self.size / np.ptp(self.ranges, axis=1)

    def convert_to_pixels(self, points: FloatArray) -> FloatArray:
        return (points - self.ranges[:, 0]) * self.scale

    def convert_to_data(self, pixels: FloatArray) -> FloatArray:
        return pixels / self.scale + self.ranges[:, 0]


@dataclass(frozen=True, eq=False)
class Placement:
    label: Label
    point: FloatArray  # (2,) like the next three
    centre: FloatArray
    half_size: FloatArray
    leader_end: FloatArray
    candidate: int | None  # None for a position that the user chose
    cost: float

    def get_placed_label(self) -> Label:
        x, y = ((self.centre - self.point) / FONT_SIZE).round(2).tolist()
        return replace(self.label, offset=(x, y))


def build_labels(points: FloatArray, texts: Sequence[str]) -> tuple[Label, ...]:
    """Label `points` (m, 2 or 3), in order of priority. Of many, those that do not fit are omitted."""
    is_required = len(points) <= _MAX_REQUIRED_COUNT
    return tuple(
        Label(escape_text(text, 24), tuple(point), is_required)
        for point, text in zip(points.tolist(), texts, strict=True)
    )


def measure_label(label: Label) -> FloatArray:
    """Return the width and the height of the text of `label`."""
    lines = label.text.split("<br>")
    return np.array([max(map(measure_text, lines)), FONT_SIZE * (1.3 * len(lines) - 0.3)])


def place_labels(labels: Sequence[Label], obstacles: ObstacleMap) -> list[Placement]:
    """Give each label in turn its cheapest position. Dragged and required ones come first."""
    area, placements = obstacles.area, list[Placement]()
    boxes, leaders = np.empty((0, 4)), np.empty((0, 2))  # centres with half sizes, and points on leaders
    tips = area.convert_to_pixels(np.reshape([label.position for label in labels if label.is_arrow], (-1, 2)))
    for label in sorted(labels, key=lambda label: (label.offset is None, not label.is_required)):
        point = area.convert_to_pixels(np.array(label.position))
        if (point < 0).any() or (point > area.size).any():
            continue
        half_size = measure_label(label) / 2
        if label.offset is None:
            other_tips = tips[(tips != point).any(axis=1)]
            placement = _find_position(label, point, half_size, obstacles, boxes, leaders, other_tips)
        else:
            centre = (point + FONT_SIZE * np.array(label.offset)).clip(half_size, area.size - half_size)
            end = point.clip(centre - half_size - _PADDING, centre + half_size + _PADDING)
            placement = Placement(label, point, centre, half_size, end, None, 0)
        if label.is_required or placement.cost < _POINT_COST:
            placements.append(placement)
            # Two labels must lie further apart than the lines of one.
            padding = _PADDING + 4 * ("<br>" in label.text)
            boxes = np.vstack([boxes, [*placement.centre, *(half_size + padding)]])
            if placement.leader_end.tolist() != point.tolist():
                leaders = np.vstack([leaders, np.linspace(point, placement.leader_end, 12)])
    return placements


def build_label_traces(placements: Sequence[Placement], area: PlotArea) -> list[Trace]:
    """Return the leader lines and the texts."""
    points, centres, ends = (
        np.array([getattr(placement, name) for placement in placements]).reshape(-1, 2)
        for name in ("point", "centre", "leader_end")
    )
    has_leader = np.hypot(*(ends - points).T) > 8
    leaders = build_segments(area.convert_to_data(points[has_leader]), area.convert_to_data(ends[has_leader]))
    candidates = [placement.candidate for placement in placements]
    is_dragged = np.array([candidate is None for candidate in candidates], dtype=bool)
    anchors = np.where(is_dragged[:, None], centres, ends)
    x, y = area.convert_to_data(anchors).T.tolist()
    texts = {
        "type": "scatter",
        "mode": "markers+text",
        "x": x,
        "y": y,
        "text": [placement.label.text for placement in placements],
        "textposition": [_get_text_position(candidate) for candidate in candidates],
        "marker": {"size": [float(_MARKER_SIZES[index or 0]) for index in candidates], "opacity": 0},
        "cliponaxis": False,
        "unselected": {"marker": {"opacity": 0}, "textfont": {"color": style.TEXT}},
    }
    line = {"color": style.GREY, "width": 1}
    return [build_line(leaders["x"], leaders["y"], style.GREY, line=line), texts | DECORATION]


def build_scene_labels(labels: Sequence[Label]) -> Trace:
    """Label points in three dimensions, where the camera decides what overlaps."""
    coordinates = np.array([label.position for label in labels]).T.tolist()
    texts = {"text": [label.text for label in labels], "textfont": {"size": 12}}
    return (
        {"type": "scatter3d", "mode": "text", **dict(zip("xyz", coordinates, strict=True))}
        | texts
        | DECORATION
    )


def iterate_points(traces: Sequence[Trace]) -> Iterator[tuple[Trace, FloatArray]]:
    """Yield each visible scatter trace with its points (m, 2), in which NaN breaks a line."""
    for trace in traces:
        if trace["type"] in ("scatter", "scattergl") and trace.get("visible", True):
            yield trace, np.column_stack([np.asarray(trace[axis], dtype=float) for axis in "xy"])


class ObstacleMap:
    """The cost of what is drawn, as a summed-area table, so that any box takes constant time."""

    def __init__(self, traces: Sequence[Trace], area: PlotArea) -> None:
        self.area, self.shape = area, (area.size // _CELL_SIZE).astype(int) + 1
        costs = np.zeros(self.shape + 1)
        for trace, points in iterate_points(traces):
            pixels, cost = area.convert_to_pixels(points), _POINT_COST
            if "lines" in trace["mode"]:
                pixels = _sample_line(pixels.clip(-10_000, 10_000))
                cost = _ARROW_COST if "markers" in trace["mode"] else _LINE_COST
            pixels = pixels[((pixels >= 0) & (pixels <= area.size)).all(axis=1)]
            np.add.at(costs, tuple((pixels // _CELL_SIZE).astype(int).T + 1), cost)
        self.sums = costs.cumsum(axis=0).cumsum(axis=1)

    def compute_costs(self, centres: FloatArray, half_size: FloatArray) -> FloatArray:
        (left, bottom), (right, top) = (
            ((centres + sign * half_size) / _CELL_SIZE).round().astype(int).clip(0, self.shape).T
            for sign in (-1, 1)
        )
        return (
            self.sums[right, top] - self.sums[left, top] - self.sums[right, bottom] + self.sums[left, bottom]
        )


def _sample_line(vertices: FloatArray) -> FloatArray:
    """Return points 3 pixels apart along the line through `vertices` (m, 2)."""
    steps = np.diff(vertices, axis=0)
    counts = np.ceil(np.nan_to_num(np.hypot(*steps.T)) / 3).astype(int)
    segments = np.repeat(np.arange(len(steps)), counts)
    fractions = (np.arange(len(segments)) - (counts.cumsum() - counts)[segments]) / counts[segments]
    return vertices[segments] + fractions[:, None] * steps[segments]


def _find_position(
    label: Label,
    point: FloatArray,
    half_size: FloatArray,
    obstacles: ObstacleMap,
    boxes: FloatArray,
    leaders: FloatArray,
    other_tips: FloatArray,
) -> Placement:
    area, candidates = obstacles.area, slice(None if label.is_required else len(_DIRECTIONS))
    ends = point + _LEADERS[candidates]
    centres = ends + _SIDES[candidates] * (half_size + 1 + _MARKER_SIZES[candidates, None] / 1.6)
    costs = _LEADER_COSTS[candidates] + obstacles.compute_costs(centres, half_size + _CLEARANCE)
    excess = (np.abs(centres - area.size / 2) + half_size + _PADDING - area.size / 2).clip(0).sum(axis=1)
    costs += np.where(excess > 0, CONFLICT_COST + 100 * excess, 0)
    costs += CONFLICT_COST * _count_overlaps(centres, boxes[:, :2], boxes[:, 2:] + half_size)
    costs += _CROSSING_COST * (_count_overlaps(centres, leaders, half_size[None]) > 0)
    if label.is_required:
        samples = (point + _LEADER_FRACTIONS[:, None, None] * _LEADERS).reshape(-1, 2)
        crossings = _count_overlaps(samples, boxes[:, :2], boxes[:, 2:]).reshape(-1, len(_LEADERS))
        costs += _CROSSING_COST * crossings.any(axis=0)
    if label.is_arrow:
        # A text beside another arrow's tip would be read as that arrow's.
        costs += _CROSSING_COST / 2 * _count_overlaps(centres, other_tips, half_size[None] + 10)
        origin = area.convert_to_pixels(np.zeros(2))
        for positions in (centres, ends):
            costs += _QUADRANT_COST * ((positions - origin) * (point - origin) < 0).any(axis=1)
        costs += 3 * _LINE_COST * (np.abs(centres[:, 1] - origin[1]) < half_size[1] - 2)  # the zero line
        directions = _SIDES / np.hypot(*_SIDES.T)[:, None]
        costs += 12 * (1 - directions @ (point - origin) / (np.hypot(*(point - origin)) or 1))
    best = int(costs.argmin())
    return Placement(label, point, centres[best], half_size, ends[best], best, float(costs[best]))


def _count_overlaps(points: FloatArray, centres: FloatArray, half_sizes: FloatArray) -> Array:
    """Count, for each of `points` (m, 2), the boxes with `centres` (k, 2) that contain it."""
    is_inside_x, is_inside_y = (
        np.abs(points[:, axis, None] - centres[:, axis]) < half_sizes[:, axis] for axis in (0, 1)
    )
    return np.count_nonzero(is_inside_x & is_inside_y, axis=1)


def _get_text_position(candidate: int | None) -> str:
    x, y = (0, 0) if candidate is None else _SIDES[candidate].astype(int)
    return f"{('middle', 'top', 'bottom')[y]} {('center', 'right', 'left')[x]}"
