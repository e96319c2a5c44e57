"""What every entry of TABLES and FIGURES must satisfy. A new output is tested here without any change."""

import contextlib
import functools
import json

import numpy as np
import pandas as pd
import pytest

from pca_lens import get_figure, get_table
from pca_lens.analysis.variant import UnsupportedViewError
from pca_lens.analysis.variants import VARIANTS
from pca_lens.notes import Problem
from pca_lens.outputs.figures import FIGURES
from pca_lens.outputs.parameters import Choice, Flag, Number
from pca_lens.outputs.plotting.figure_style import AxisStyle, FigureStyle, GroupStyle
from pca_lens.outputs.plotting.rendering import render_for_print, render_for_screen
from pca_lens.outputs.plotting.styling import find_axes, find_groups, list_names
from pca_lens.outputs.spec import TableSpec
from pca_lens.outputs.tables import TABLES
from pca_lens.specs import format_spec, parse_spec
from tests.samples import analyse_content, make_markup_table, make_measurements


def make_incomplete(frame, column):
    return frame.assign(**{column: frame[column].mask(frame.index == 5)})


# Every output must succeed on the first two. On the others it may raise a Problem.
DATASETS = {
    "plain": make_incomplete(make_measurements(45, 5).assign(target=np.linspace(0, 1, 45)), "mass"),
    "markup": make_incomplete(
        make_markup_table().assign(
            **{"<i>kind</i>": ["<b>x</b>", "</script>"] * 12}, target=np.linspace(0, 1, 24)
        ),
        "=1+1",
    ),
    "tiny": "a,b\n1,2\n2,5\n4,4\n",
    "rank one": "a,b,c,kind\n" + "\n".join(f"{x}.5,{2 * x}.5,{-x},{'uv'[x % 2]}" for x in range(1, 9)),
    "wide": make_measurements(12, 60),
}


def for_each(spec_types):
    return pytest.mark.parametrize("spec_type", spec_types, ids=lambda spec_type: spec_type.__name__)


@functools.cache
def get_study(dataset, variant="standard"):
    content = DATASETS[dataset]
    if variant == "mixed" and isinstance(content, pd.DataFrame):  # one active column, beside the labels
        content = content.assign(shift=np.resize(["<b>x", "night", "night", "<b>x", "<b>x"], len(content)))
        variant = 'mixed:categorical=["shift"]'
    return analyse_content(content, variant=variant, labels=["target"] if "target" in content else [])


def get_supporting_study(spec_type, dataset):
    """Return the study of the first variant that has the capabilities which `spec_type` requires."""
    variant_type = next(each for each in VARIANTS if spec_type.requires <= each.capabilities)
    return get_study(dataset, variant_type.get_name())


def check_output(spec, study):
    if isinstance(spec, TableSpec):
        table = spec.build(study)
        assert table.index.name
        assert table.columns.is_unique
        assert not np.isinf(table.select_dtypes("number")).any(axis=None)
        assert spec.format_for_display(table).shape == (len(table), table.shape[1] + 1)
    else:
        chart = render_for_screen(spec.build(study))
        assert chart.build_figure().data  # Plotly validates every property
        assert chart.caption.endswith(".")
        content = str(json.loads(chart.json))
        assert [markup for markup in ("<b>x", "<i>", "</script>") if markup in content] == []


def get_boundary_values(parameter):
    match parameter:
        case Number():
            return [parameter.minimum, parameter.maximum]
        case Choice():
            return [*parameter.options][:5]
        case Flag():
            return [False, True]
    return []


@pytest.mark.parametrize("registry", [TABLES, FIGURES], ids=["tables", "figures"])
def test_names_are_unique(registry):
    assert len({spec_type.get_name() for spec_type in registry}) == len(registry)


def test_table_titles_are_distinct_valid_sheet_names():
    titles = [spec_type.title for spec_type in TABLES]
    assert len(set(titles)) == len(titles)
    assert [title for title in titles if len(title) > 31 or set(title) & set(r"[]:*?/\\")] == []


@for_each(TABLES + FIGURES)
@pytest.mark.parametrize("dataset", ["plain", "markup"])
def test_defaults_build(spec_type, dataset):
    check_output(spec_type(), get_supporting_study(spec_type, dataset))


@for_each(TABLES + FIGURES)
def test_degenerate_data_gives_an_output_or_a_problem(spec_type):
    for dataset in ("tiny", "rank one", "wide"):
        with contextlib.suppress(Problem):
            check_output(spec_type(), get_supporting_study(spec_type, dataset))


@for_each(TABLES + FIGURES)
def test_allowed_parameter_values_give_an_output_or_a_problem(spec_type):
    study = get_supporting_study(spec_type, "plain")
    for name, parameter in spec_type().get_parameters(study).items():
        for value in get_boundary_values(parameter):
            with contextlib.suppress(Problem):
                check_output(spec_type.from_dict({name: value}), study)


@for_each(TABLES + FIGURES)
def test_numbers_outside_their_domain_are_rejected(spec_type):
    study = get_supporting_study(spec_type, "plain")
    for name, parameter in spec_type().get_parameters(study).items():
        if isinstance(parameter, Number):
            with pytest.raises(Problem, match=name):
                spec_type.from_dict({name: parameter.maximum + 1}).build(study)
    with pytest.raises(Problem, match="no_such_parameter"):
        spec_type.from_dict({"no_such_parameter": 1})


@for_each(TABLES + FIGURES)
def test_resolved_spec_is_stable_and_round_trips_as_text(spec_type):
    study = get_supporting_study(spec_type, "markup")
    spec = spec_type().resolve(study)
    assert spec.validate(study) == spec
    assert parse_spec(format_spec(spec), [spec_type], "output") == spec


@for_each(TABLES + FIGURES)
@pytest.mark.parametrize("variant_type", VARIANTS)
def test_output_builds_exactly_if_the_variant_has_its_capabilities(spec_type, variant_type):
    study = get_study("plain", variant_type.get_name())
    if spec_type.requires <= variant_type.capabilities:
        check_output(spec_type(), study)
    else:
        with pytest.raises(UnsupportedViewError, match=variant_type.title):
            spec_type().build(study)


@for_each(TABLES)
def test_modifying_a_table_does_not_change_the_next_one(spec_type):
    study = get_supporting_study(spec_type, "plain")
    table = get_table(study, spec_type.get_name())
    expected = table.copy()
    table.iloc[:, 0] = 0
    pd.testing.assert_frame_equal(get_table(study, spec_type.get_name()), expected)


@for_each(FIGURES)
def test_a_style_applies_to_every_figure_and_its_text_stays_text(spec_type):
    chart = spec_type().build(get_supporting_study(spec_type, "markup"))
    unstyled_json, groups = chart.copy().json, {}
    for group in find_groups(chart):
        groups.setdefault(group.column, {})[group.name] = GroupStyle("<b>x group", "#123456", "star")
    style = FigureStyle(
        width_mm=120,
        font_pt=9,
        title="<b>x title",
        legend="top",
        groups=groups,
        axes={key: AxisStyle("<b>x axis", 0, 1) for key in find_axes(chart)},
        names=dict.fromkeys(list_names(chart), "<b>x name"),
    )
    figure = render_for_print(chart, style).build_figure()  # Plotly validates every property
    assert figure.layout.title.text == "&lt;b&gt;x title"
    assert figure.layout.width == round(120 / 25.4 * 72 * 14 / 9)
    assert "<b>x" not in str(figure.to_dict())
    assert ("#123456" in str(figure.to_dict())) == any(group.colour for group in find_groups(chart))
    assert chart.copy().json == unstyled_json


@for_each(FIGURES)
def test_modifying_a_figure_does_not_change_the_next_one(spec_type):
    study = get_supporting_study(spec_type, "plain")
    figure = get_figure(study, spec_type.get_name())
    expected = figure.to_json()
    figure.update_traces(opacity=0).update_layout(title_text="changed", template_layout_font_size=3)
    assert get_figure(study, spec_type.get_name()).to_json() == expected
