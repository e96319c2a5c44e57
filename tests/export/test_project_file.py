"""A project reopens to the same result, even after the defaults have changed."""

import io
import json
import zipfile
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from pca_lens import analyse
from pca_lens.export import project_file
from pca_lens.export.project_file import decode_project, encode_project
from pca_lens.export.resolution import resolve_options
from pca_lens.notes import Problem
from pca_lens.options import OPTION_TYPES, Options
from pca_lens.project import Project
from pca_lens.reading import Source, limits
from pca_lens.reading.bundled import load_bundled_source
from pca_lens.views import ExportView
from tests.samples import convert_to_bytes, make_measurements

PLOTS = make_measurements(40, 6).rename(index="plot {}".format).rename_axis("name").reset_index()
SOURCE = Source.of("plots.csv", convert_to_bytes(PLOTS))
METADATA = Source.of("soil.csv", convert_to_bytes(PLOTS[["name"]].assign(soil=["clay", "sand"] * 20)))


def read_manifest(content):
    return json.loads(zipfile.ZipFile(io.BytesIO(content)).read("pca-lens-project.json"))


def test_data_metadata_options_and_views_round_trip():
    settings = {"groups": [("mine", "1-5")], "leave_out": "4", "colour": "soil", "scores.y": 3}
    project = Project().update(settings | {"scores.style": {"title": "Plots", "names": {"mass": "Mass"}}})
    study = analyse(replace(SOURCE, metadata=METADATA), project.options)
    saved = decode_project(content := encode_project(study, project, "projection", new_rows=SOURCE))
    assert saved.build_project(partial(analyse, saved.source)) == project
    assert (saved.source.files, saved.source.metadata.files) == (SOURCE.files, METADATA.files)
    assert (saved.page, saved.new_rows.files) == ("projection", SOURCE.files)
    assert "contains the data" in read_manifest(content)["notice"]


@pytest.mark.parametrize(
    ("dataset", "options", "expected"),
    [
        ("simulated-counts", {}, {"preset": "counts", "transpose": True}),
        ("simulated-questionnaire", {"rotation": "oblimin"}, {"rotation": "oblimin", "n_rotated": 3}),
        ("simulated-spectra", {"steps": ["savgol"]}, {"scale": "none", "pivot": ""}),
        ("iris", {"variant": "mixed"}, {"variant": 'mixed:categorical=["species"]'}),
        ("iris", {"variant": "sparse", "transform": "log"}, {"variant": "sparse:sparsity=0.5"}),
        ("iris", {"variant": "robust"}, {"variant": "robust:dimension=2", "labels": ["species"]}),
        ("iris", {"variant": "kernel"}, {"convention": "r", "subject": ""}),
        ("wine", {"clusters": 3, "keep_clusters": [1]}, {"cluster_components": 3}),
    ],
)
def test_resolved_options_alone_reproduce_the_study(monkeypatch, dataset, options, expected):
    monkeypatch.setattr(project_file, "resolve_views", lambda *_: {})
    study = analyse(load_bundled_source(dataset), **options)
    resolved = read_manifest(encode_project(study, Project()))["resolved_options"]
    assert resolved.keys() == OPTION_TYPES.keys()
    assert {name: resolved[name] for name in expected} == expected
    assert "null" not in resolved["variant"]
    np.testing.assert_allclose(analyse(study.source, Options.of(resolved)).scores(2), study.scores(2))


@pytest.mark.parametrize(
    "later_defaults",
    [
        {"preset": "composition"},
        {"transpose": True},
        {"labels": ["mass"]},
        {"scale": "pareto", "steps": ["snv"]},
        {"n_rotated": 4, "cluster_components": 5},
    ],
    ids=",".join,
)
def test_later_defaults_do_not_alter_a_project(later_defaults):
    def analyse_later(options):
        defaults = dict(later_defaults)
        if "mass" in options.preprocessing.features:
            defaults.pop("labels", None)
        return analyse(SOURCE, Options.of(defaults | options.to_dict()))

    project = Project().update({"rotation": "varimax", "clusters": 3})
    study = analyse(SOURCE, project.options)
    reopened = analyse_later(
        decode_project(encode_project(study, project)).build_project(analyse_later).options
    )
    np.testing.assert_allclose(reopened.scores(3), study.scores(3))
    np.testing.assert_array_equal(
        reopened.matrix.labels["cluster"].codes, study.matrix.labels["cluster"].codes
    )


def test_resolved_options_exclude_a_mostly_empty_column():
    study = analyse(PLOTS.assign(mass=PLOTS.mass[:5]))
    assert analyse(study.source, Options.of(resolve_options(study))).features == study.features
    assert "mass" not in study.features


def test_later_default_of_a_view_does_not_alter_a_project(monkeypatch):
    saved = decode_project(encode_project(analyse(SOURCE), Project()))
    monkeypatch.setattr(project_file, "__version__", "99")
    monkeypatch.setattr(ExportView, "resolve", lambda view, _: ExportView(1, 1))
    assert saved.build_project(partial(analyse, SOURCE)).get_view(ExportView).n_components == 6


def test_damaged_later_and_oversized_files_are_refused(monkeypatch):
    content = encode_project(study := analyse(SOURCE), Project())
    for damaged in (content[:-40], content[:-400] + bytes(8) + content[-392:]):
        with pytest.raises(Problem, match="damaged"):
            decode_project(damaged)
    with monkeypatch.context() as patch:
        patch.setattr(project_file, "PROJECT_FORMAT", replace(project_file.PROJECT_FORMAT, version=2))
        later = encode_project(study, Project())
    with pytest.raises(Problem, match="Upgrade"):
        decode_project(later)
    monkeypatch.setattr(limits, "MAX_BYTE_COUNT", len(content))
    with pytest.raises(Problem, match="once unpacked"):
        decode_project(content)
