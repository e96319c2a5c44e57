"""For every entry of STEPS and VARIANTS, a saved model scores as its study does and holds no training row."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from pca_lens import analyse, cli, load_model, save_model
from pca_lens.analysis import outliers
from pca_lens.analysis.new_rows import read_new_rows
from pca_lens.analysis.variants import VARIANTS
from pca_lens.export.model_file import decode_model, describe_stored_rows, encode_model
from pca_lens.export.project_file import encode_project
from pca_lens.notes import Problem
from pca_lens.preprocessing.steps import STEPS
from pca_lens.project import Project
from pca_lens.reading import Source
from tests.paths import PROJECT_DIRECTORY
from tests.samples import analyse_content, convert_to_bytes, make_measurements

ROW_COUNT = 37  # a prime that is no other dimension of a model
TABLE = (
    make_measurements(ROW_COUNT + 8, 12).rename(index="patient {}".format).rename_axis("name").reset_index()
)
TABLE.loc[[5, ROW_COUNT + 2], "f3"] = np.nan
TRAINING, BATCH = TABLE[:ROW_COUNT], TABLE[ROW_COUNT:].copy()
BATCH.loc[ROW_COUNT + 4, "f1"] *= 3

CASES = {
    **{
        step.get_name(): {"steps": [step.get_name() + ":label=site" * ("label" in step.__struct_fields__)]}
        for step in STEPS
    },
    **{variant.get_name(): {"variant": variant.get_name()} for variant in VARIANTS},
    "rotated": {"rotation": "oblimin", "n_rotated": 2, "flip": [2, 3], "component_names": ["size"]},
    "imputed": {"missing": "pca", "top": 6, "missing_codes": [TABLE.f2[ROW_COUNT]]},
    "pairwise": {"missing": "pairwise"},
    "rejecting": {"missing": "drop", "clusters": 2},
}


def read_members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edit_manifest(content, old, new):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, member in read_members(content).items():
            archive.writestr(name, member.replace(old, new) if name.endswith(".json") else member)
    return buffer.getvalue()


def find_stored_rows(study):
    """Return the indices of the rows with most of their values in the file, at any stage of the fit."""
    manifest, *buffers = read_members(encode_model(study)).values()
    stored = [np.frombuffer(buffer[: len(buffer) // 8 * 8]) for buffer in buffers]
    json.loads(manifest, parse_float=lambda text: stored.append([float(text)]))
    matrix, model = study.matrix, study.model
    forms = (matrix.raw.values, matrix.values, (matrix.values - model.mean) / model.scale, study.scores(5))
    is_stored = [np.isin(form, np.concatenate(stored)) & ~np.isin(form, (0, 1)) for form in forms]
    return np.flatnonzero(np.any([mask.mean(axis=1) > 0.5 for mask in is_stored], axis=0))


@pytest.fixture(params=CASES, scope="module")
def study(request):
    return analyse_content(TRAINING, **{"missing": "mean"} | CASES[request.param])


def test_loaded_model_equals_the_study(study):
    batch = BATCH[BATCH.columns[::-1]]
    actual = decode_model(encode_model(study)).transform(batch)
    pd.testing.assert_frame_equal(actual, study.transform(batch), rtol=1e-12, atol=1e-12)
    assert actual.iloc[:, 0].count() >= len(BATCH) - 1


def test_file_holds_no_training_row_unless_it_says_so(study):
    is_kernel = study.variant.get_name() == "kernel"
    assert (len(find_stored_rows(study)), bool(describe_stored_rows(study))) == (
        ROW_COUNT * is_kernel,
        is_kernel,
    )
    manifest = read_members(encode_model(study))["pca-lens-model.json"]
    shapes = []
    json.loads(manifest, object_hook=lambda item: shapes.extend(item.get("shape", ())) or item)
    assert (study.n_rows in shapes, b"patient" in manifest) == (is_kernel, False)


def test_verdicts_equal_those_of_the_pages():
    study = analyse_content(TRAINING, missing="mean")
    rows = read_new_rows(study, Source.from_data(BATCH))
    expected = pd.DataFrame(outliers.compute_new_row_statistics(study, rows.raw, rows.values))
    actual = decode_model(encode_model(study)).transform(BATCH).iloc[:, -4:]
    pd.testing.assert_frame_equal(actual.reset_index(drop=True), expected[actual.columns])
    assert np.flatnonzero(actual.is_outlier).tolist() == [4]


def test_transposed_file_keeps_its_orientation_and_not_its_sample_names():
    def transpose_frame(frame):
        return frame.drop(columns=["site", "f3"]).set_index("name").T.reset_index(names="gene")

    content = encode_model(study := analyse_content(transpose_frame(TRAINING), transpose=True))
    actual = decode_model(content).transform(Source.of("b.csv", convert_to_bytes(transpose_frame(BATCH))))
    assert list(actual.index) == list(BATCH.name)
    np.testing.assert_allclose(actual.PC1, study.transform(BATCH).PC1)
    assert b"patient" not in b"".join(read_members(content).values())


@pytest.mark.parametrize(
    ("options", "expected"),
    [({"variant": "kernel"}, "36 rows of the data"), ({"steps": ["remove_batch:label=site"]}, "“west”")],
)
def test_saving_warns_of_stored_rows(tmp_path, options, expected):
    study = analyse(TRAINING.assign(site=["west", *TRAINING.site[1:]]), missing="drop", **options)
    assert 0 in find_stored_rows(study)
    with pytest.warns(UserWarning, match=expected):
        save_model(study, tmp_path / "model")
    assert len(load_model(tmp_path / "model").transform(BATCH)) == len(BATCH)


@pytest.mark.parametrize(
    ("damage", "expected"),
    [
        (lambda content: content[: len(content) // 2], "damaged"),
        (lambda content: content[:100] + bytes(20) + content[120:], "damaged"),
        (lambda content: edit_manifest(content, b'"version": 1', b'"version": 2'), "Upgrade"),
        (lambda content: edit_manifest(content, b'"Pipeline"', b'"Source"'), "unknown kind of value: Source"),
        (lambda content: edit_manifest(content, b'"<f8"', b'"O"'), "damaged"),
        (lambda content: edit_manifest(content, b'"divisor"', b'"other"'), "damaged"),
        (lambda _: encode_project(analyse_content(TRAINING), Project()), "not a PCA Lens model"),
    ],
    ids=["truncated", "overwritten", "later version", "other type", "object array", "other field", "project"],
)
def test_invalid_file_names_its_error(damage, expected):
    with pytest.raises(Problem, match=expected):
        decode_model(damage(encode_model(analyse(TRAINING))))


def test_command_saves_and_applies_a_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TRAINING.to_csv("training.csv", index=False)
    BATCH.to_csv("batch.csv", index=False)
    runner = CliRunner()
    assert (
        runner.invoke(cli.print_report, ["training.csv", "--missing=drop", "--save-model=model"]).exit_code
        == 0
    )
    result = runner.invoke(cli.apply_model, ["model", "batch.csv"])
    expected = analyse("training.csv", missing="drop").transform("batch.csv")
    actual = pd.read_csv(io.StringIO(result.stdout), index_col=0, dtype={"is_outlier": "boolean"})
    pd.testing.assert_frame_equal(actual, expected)
    assert "Cannot score patient 39" in result.stderr
    assert "1 outlier among the 7 scored rows: “patient 41”" in result.stderr

    BATCH.drop(columns="f1").to_csv("batch.csv", index=False)
    assert "lack 1 column: “f1”" in runner.invoke(cli.apply_model, ["model", "batch.csv"]).stderr
    assert "overwritten" in runner.invoke(cli.print_report, ["batch.csv", "--save-model=batch.csv"]).stderr


def test_file_of_version_1_still_gives_its_scores():
    """The file is `save_model(analyse("data/wine.csv"), path)`, and fixes the names of the stored fields."""
    model = load_model(PROJECT_DIRECTORY / "tests" / "reference" / "wine-v1.pcamodel")
    wine = pd.read_csv(PROJECT_DIRECTORY / "data" / "wine.csv")
    result = model.transform(pd.concat([wine[:2], wine[2:3].assign(magnesium=900)]))
    np.testing.assert_allclose(result.PC1[:2], [3.307421, 2.203250], atol=1e-6)  # R's prcomp, negated
    assert result.is_outlier.tolist() == [False, False, True]
