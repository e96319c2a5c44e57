"""Settings mean the same in a later file, say what does not apply, and open from version 1."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pytest

from pca_lens import analyse
from pca_lens.export.settings import Settings, is_settings_file
from pca_lens.export.settings_transfer import apply_settings, apply_valid_settings
from pca_lens.notes import Problem
from pca_lens.preprocessing.filters import UNBOUNDED
from pca_lens.project import Project
from pca_lens.reading import Source
from pca_lens.reading.bundled import load_bundled_source
from pca_lens.reading.metadata import read_labelled_table
from tests.paths import PROJECT_DIRECTORY
from tests.samples import analyse_content, convert_to_bytes, make_measurements

PLOTS = make_measurements(40, 6).rename(index="plot {}".format).rename_axis("name").reset_index()
VERSION_1_DIRECTORY = PROJECT_DIRECTORY / "tests" / "reference" / "settings-v1"
VERSION_1_RESULTS = json.loads((VERSION_1_DIRECTORY / "expected.json").read_bytes())
VERSION_1 = (VERSION_1_DIRECTORY / "filters.json").read_bytes()


def save_settings(content, views=frozendict(), **options):
    return Settings.from_study(analyse_content(content, **options), Project().update(views)).encode()


def encode_version_1(**choices):
    return json.dumps({"format": "pca-lens-settings", "version": 1, "choices": choices}).encode()


def open_settings(content, data, is_strict=False):
    """Return the applied settings and the study under them, as the command (`is_strict`) or a page does."""
    source = data if isinstance(data, Source) else Source.of("table.csv", convert_to_bytes(data))
    arguments = (
        Settings.decode(content),
        source.digest,
        lambda options: read_labelled_table(source, options.reading),
    )
    applied = (
        apply_settings(*arguments)
        if is_strict
        else apply_valid_settings(*arguments, partial(analyse, source))
    )
    return applied, analyse(source, applied.project.options)


def test_options_and_views_round_trip_without_measurements():
    options = {"leave_out": "4", "transform": "log", "groups": [["mine", "1-3"]], "flip": [1]}
    views = {"scores.y": 3, "colour": "site"}
    transient = {"typed": [123.456, 2], "export_tab": "Model", "distance_contributions.row": 7}
    content = save_settings(PLOTS, views | transient, **options)
    applied, _ = open_settings(content, PLOTS)
    assert (applied.project, applied.differences) == (
        Project().update(options | views | {"preset": "measurements"}),
        (),
    )
    assert "transform = log, flip = [1]" in applied.describe_applied()
    assert [value for value in (PLOTS.mass[3], 123.456) if str(value).encode() in content] == []
    assert is_settings_file(content)


@pytest.mark.parametrize("leave_out", ["", "4"])
def test_description_agrees_with_the_file(leave_out):
    settings = Settings.from_study(analyse_content(PLOTS, leave_out=leave_out))
    assert (b"plot 3" in settings.encode()) == ("“plot 3”" in settings.describe_contents()) == bool(leave_out)


def test_figure_style_round_trips_and_its_row_names_are_disclosed():
    project = Project().update({"scores.style": {"labelled_points": ["plot 3"], "names": {"mass": "Mass"}}})
    settings = Settings.from_study(analyse_content(PLOTS), project)
    assert open_settings(settings.encode(), PLOTS)[0].project == project.update({"preset": "measurements"})
    assert "rows that you labelled" in settings.describe_contents()


@pytest.mark.parametrize("open_end", [UNBOUNDED, np.inf])
def test_open_end_of_a_range_stays_open(open_end):
    content = save_settings(PLOTS, ranges=[("mass", PLOTS.mass.median(), open_end)])
    assert json.loads(content)["choices"]["ranges"][0][2] is None
    assert open_settings(content, PLOTS.assign(mass=PLOTS.mass + 1000))[1].n_rows == len(PLOTS)


def test_detected_roles_hold_where_the_detection_would_differ():
    first = PLOTS.assign(batch=np.arange(40) % 3)
    later = PLOTS.assign(batch=np.arange(40) // 2, length=np.arange(40) % 2)
    assert "batch" in analyse_content(later).features
    assert "length" not in analyse_content(later).features
    applied, study = open_settings(save_settings(first), later)
    assert (study.features, applied.differences) == (analyse_content(first).features, ())


def test_detected_preset_and_orientation_hold_for_a_file_without_their_evidence():
    raw = analyse(load_bundled_source("simulated-counts")).matrix.raw
    counts = pd.DataFrame(raw.values.T).rename(index="f{}".format, columns="WT_rep{}".format)
    first = analyse_content(counts.to_csv())
    assert (first.matrix.table.dialect.transposed, first.matrix.preset.get_name()) == (True, "counts")
    later = (counts.iloc[:30, :4] + 0.5).set_axis(["oak", "elm", "ash", "yew"], axis=1).to_csv()
    assert not analyse_content(later).matrix.table.dialect.transposed
    _, study = open_settings(Settings.from_study(first).encode(), later)
    assert (study.n_rows, study.matrix.preset.get_name()) == (4, "counts")


def test_exclusions_transfer_by_name_and_by_pattern():
    content = save_settings(PLOTS, leave_out='4, 6, 31-40, "plot 3?"')
    later = pd.concat([PLOTS[::-1].drop(index=5), PLOTS[:1].assign(name="plot 3b")])
    applied, study = open_settings(content, later)
    assert study.matrix.get_row_names() == [name for name in later.name if not name.startswith("plot 3")]
    assert applied.differences == ("Not applied: the exclusion of “plot 5”, which this file lacks.",)


def test_each_setting_that_does_not_apply_is_named_and_the_others_apply():
    content = save_settings(
        PLOTS.drop(columns="name"),
        {"scores.y": 5, "scores.arrows": 3},
        exclude=["speed"],
        leave_out="4",
        groups=[["mine", "1-3"]],
        transform="log",
        ranges=[("mass", 0, 1000), ("width", 0, 1e6)],
        keep=[("site", ["north", "east"])],
        scale="pareto",
    )
    later = PLOTS.drop(columns=["name", "speed", "heat", "length"]).query("site != 'east'")
    later = later.assign(mass=later.mass + 1000, extra=later.depth - later.depth.mean())
    applied, study = open_settings(content, later)
    expected = ["transform = log", "the filter on “mass”", "“speed”, “length” and “heat”", "“extra”"]
    expected += ["named groups", "selected by number", "keeps “east”", "scores.y = 5"]
    assert [sum(text in each for each in applied.differences) > 0 for text in expected] == [True] * 8
    assert len(applied.differences) == 8
    assert applied.project.to_dict().keys() == {"preset", "keep", "ranges", "scale", "scores.arrows"}
    assert (study.n_rows, study.scale) == (14, "pareto")
    with pytest.raises(Problem, match="three rows"):
        open_settings(content, later, is_strict=True)


def test_settings_on_an_invalid_table_raise_its_problem():
    with pytest.raises(Problem, match="No numbers"):
        open_settings(save_settings(PLOTS, scale="pareto"), PLOTS[["name", "site"]])


@pytest.mark.parametrize("name", VERSION_1_RESULTS)
def test_version_1_opens_whole_and_gives_the_scores_of_its_release(name):
    content, expected = (VERSION_1_DIRECTORY / f"{name}.json").read_bytes(), VERSION_1_RESULTS[name]
    applied, study = open_settings(content, Source.at(VERSION_1_DIRECTORY / expected["file"]))
    assert applied.differences == ()
    assert applied.project.to_dict().keys() >= json.loads(content)["choices"].keys()
    np.testing.assert_allclose(study.scores(2)[:8], expected["scores"], atol=1e-8)


def test_version_1_excludes_rows_by_name_in_another_file():
    later = pd.read_csv(VERSION_1_DIRECTORY / "plots.csv")[::-1]
    applied, study = open_settings(VERSION_1, later)
    assert study.matrix.get_row_names() == list(later[:22].query("site != 'south' and name != 'plot 3'").name)
    assert applied.differences == ("Not applied: the named groups, which were selected in another file.",)


def test_version_1_range_end_at_the_extreme_of_its_column_becomes_open():
    applied, _ = open_settings(encode_version_1(ranges=[["mass", 50, PLOTS.mass.max()]]), PLOTS)
    assert applied.project.options.preprocessing.ranges == (("mass", 50, UNBOUNDED),)


def test_version_1_with_a_flip_of_a_nonexistent_component_opens():
    applied, study = open_settings(encode_version_1(flip=[2, 9]), PLOTS, is_strict=True)
    assert study.options.fitting.flip == (2,)
    assert "PC9" in applied.differences[0]


def test_version_1_does_not_detect_a_preset():
    _, study = open_settings(encode_version_1(), load_bundled_source("simulated-spectra"))
    assert (study.matrix.preset.get_name(), study.scale, len(study.features)) == (
        "measurements",
        "standard",
        142,
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a,b", "not a PCA Lens settings"),
        (VERSION_1[:-20], "not a PCA Lens settings"),
        (b'{"format": "pca-lens-settings", "version": 99, "choices": []}', "Upgrade"),
        (VERSION_1.replace(b"pareto", b"big"), "scale"),
        (VERSION_1.replace(b"transform", b"transfrom"), "transfrom"),
    ],
    ids=["not json", "truncated", "newer", "bad value", "bad name"],
)
def test_invalid_settings_name_their_error(content, message):
    with pytest.raises(Problem, match=message):
        Settings.decode(content)
