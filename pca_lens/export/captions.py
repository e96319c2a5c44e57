"""A drafted figure caption: what the figure shows, and the analysis that it comes from."""

import re
import string
from collections.abc import Sequence

from pca_lens.analysis import Study
from pca_lens.export.methods import SCALINGS
from pca_lens.notes import format_count, join_items
from pca_lens.outputs.plotting.chart import Chart, get_title
from pca_lens.outputs.plotting.figure_style import FigureStyle, GroupStyle
from pca_lens.outputs.plotting.styling import find_axes, find_groups
from pca_lens.outputs.plotting.text import get_source_text
from pca_lens.reading import Categories

_INTERACTION_CLAUSE = re.compile(r"; (?:add|click|double-click|drag|hover|zoom)\b[^.]*")
_MAX_LISTED_GROUP_COUNT, _MAX_COMPONENT_COUNT = 10, 50


def draft_caption(
    study: Study, charts: Sequence[tuple[Chart, FigureStyle]], has_letters: bool = False
) -> str:
    """Describe each of `charts`, as its spec drew it and with its style, and then the analysis."""
    parts = [
        f"({letter}) " * has_letters + _describe_chart(study, *pair)
        for letter, pair in zip(string.ascii_uppercase, charts, strict=False)
    ]
    axis_titles = {title for chart, _ in charts for title in find_axes(chart)}
    count = min(study.model.n_components, _MAX_COMPONENT_COUNT)
    indices = [index for index in range(count) if study.get_axis_title(index) in axis_titles]
    sentences = [
        *parts,
        f"{study.variant.get_title(study.model)} of n = {format_count(study.n_rows, 'row')} and "
        f"{format_count(len(study.features), 'feature')}.",
        *study.matrix.pipeline.describe(),
        f"Features were {SCALINGS[study.scale]}.",
    ]
    if indices:
        names = join_items(map(study.components.get_name, indices), max_count=len(indices))
        ratios = [f"{study.components.get_explained_ratio([index]):.1%}" for index in indices]
        verb = "explain" if indices[1:] else "explains"
        sentences.append(f"{names} {verb} {join_items(ratios, max_count=len(ratios))} of the variance.")
    return " ".join(filter(None, sentences))


def _describe_chart(study: Study, chart: Chart, style: FigureStyle) -> str:
    title = style.title or get_source_text(get_title(chart.layout))
    sentences = [
        f"{title.rstrip('.')}." if title else "",
        _INTERACTION_CLAUSE.sub("", chart.caption),
        _describe_groups(study, chart, style),
    ]
    return " ".join(filter(None, sentences))


def _describe_groups(study: Study, chart: Chart, style: FigureStyle) -> str:
    groups = find_groups(chart)
    column = groups[0].column if groups else ""
    if not isinstance(label := study.matrix.labels.get(column), Categories):
        return ""
    counts, shown, hidden = dict(zip(label.levels, label.counts, strict=True)), list[str](), list[str]()
    for group in groups:
        if group.column == column and group.name in counts:
            group_style = style.groups.get(column, frozendict()).get(group.name, GroupStyle())
            text = f"{group_style.name or group.name} (n = {counts[group.name]:,})"
            (hidden if group_style.hidden else shown).append(text)
    listing = f": {join_items(shown, max_count=len(shown))}" if len(shown) <= _MAX_LISTED_GROUP_COUNT else ""
    sentence = f"Colours show {style.names.get(column) or column}{listing if shown else ''}."
    return f"{sentence} Fitted but not drawn: {join_items(hidden)}." if hidden else sentence
