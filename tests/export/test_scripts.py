"""Generated scripts are run on the original file, and must give the app's scores."""

import gzip
import runpy
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from data.simulate import simulate_counts, simulate_spectra
from pca_lens import analyse
from pca_lens.export import scripts
from pca_lens.notes import Problem
from tests.reading.writers import build_gene_frame, write_matrix
from tests.samples import (
    MARKUP_STRINGS,
    analyse_content,
    convert_to_bytes,
    make_markup_table,
    make_measurements,
    write_to_bytes,
)

CLEAN = make_measurements(40, 6)
INCOMPLETE = CLEAN.mask(np.random.default_rng(0).random(CLEAN.shape) < [0.1, 0, 0.1, 0, 0, 0.1, 0])
CITIES = CLEAN.rename(index="Orléans {}".format, columns={"heat": "Février"})
ONE_LINE_EACH = make_markup_table().replace("\n", " ", regex=True).rename(columns={"two\nlines": "a\\b"})
CODED = CLEAN.assign(mass=CLEAN.mass.mask(CLEAN.index % 9 == 0, -999), flat=1.5)
COUNTS = np.random.default_rng(0).poisson(np.geomspace(20, 5000, 30), (8, 30))
INCH_MARKS = (
    CLEAN.replace({"north": "INCHES", "south": 'a,b "c"'}).to_csv(index=False).replace("INCHES", '2" é')
)
SPARSE = simulate_counts(gene_count=150).iloc[:, 1:].T.rename(columns="g{}".format).assign(absent=0)
SPARSE *= np.random.default_rng(0).random(SPARSE.shape) > 0.4

# Each case: the file, and the options. Base R reads these as well.
PLAIN = {
    "defaults": (CLEAN, {}),
    "two columns, tied weights": (CLEAN[["length", "width"]], {}),
    "semicolons": (CITIES.to_csv(sep=";", decimal=",").encode("cp1252"), {"leave_out": "7", "flip": [2]}),
    "title, no header": ("Notes\n\n" + CLEAN.to_csv(sep=" ", header=False, index=False), {"scale": "none"}),
    "utf-16": (CITIES.to_csv(sep="\t").encode("utf-16"), {"scale": "pareto", "convention": "factominer"}),
    "short header": (CITIES.to_csv(index_label=False), {"convention": "sklearn"}),
    "incomplete rows dropped": (INCOMPLETE, {"transform": "log", "exclude": ["width"]}),
    "mean imputation": (INCOMPLETE, {"missing": "mean", "normalise": "snv"}),
    "pairwise": (INCOMPLETE, {"missing": "pairwise", "transform": "log", "top": 5}),
    "pairwise, pareto": (INCOMPLETE, {"missing": "pairwise", "scale": "pareto", "convention": "factominer"}),
    "code and constant": (CODED, {"normalise": "total", "transform": "log2p1", "top": 4}),
    "filters": (CLEAN, {"rows": "3-35", "keep": [["site", ["north", "east"]]], "ranges": [["mass", 0, 1e3]]}),
    "transposed": (
        make_measurements(120, 6).drop(columns="site").rename(index="g{}".format).to_csv(index_label="gene"),
        {"transpose": True, "top": 50},
    ),
    "steps": (CLEAN, {"steps": ["sqrt", "top:count=5", "snv"], "scale": "none"}),
    "rounding error": (CLEAN.assign(total=1 + 2.0**-52 * (CLEAN.index % 3)), {}),
    "detected orientation": (build_gene_frame(COUNTS, "gene", "/run/s{}.bam"), {"preset": "measurements"}),
    "stacked tables": ("a,b\n1,5\n2,3\n4,4\n\nResults\n" + CLEAN.to_csv(index=False), {}),
    "wide": (make_measurements(12, 100), {"flip": [1, 3]}),
    "markup": (ONE_LINE_EACH, {"keep": [["<i>kind</i>", MARKUP_STRINGS[:6]]]}),
    "inch marks": (INCH_MARKS, {"keep": [["site", ['2" é', 'a,b "c"']]]}),
    "open-ended ranges": (CLEAN, {"ranges": [["mass", CLEAN.mass.median(), np.inf], ["heat", -np.inf, 1e3]]}),
    "closed range": (CLEAN, {"ranges": [["mass", *np.sort(CLEAN.mass)[[5, 30]]]]}),
    "counts": (simulate_counts(gene_count=600), {"transpose": True}),
    "sparse counts": (SPARSE, {"preset": "counts"}),
    "intensities": (SPARSE, {"preset": "intensities"}),
    "composition": (SPARSE, {"preset": "composition"}),
    "community": (SPARSE, {"preset": "community"}),
    "spectra": (
        simulate_spectra(),
        {"steps": ["wavelength_range:minimum=1300", "msc", "savgol:derivative=1"]},
    ),
    "batch": (INCOMPLETE, {"steps": ["remove_batch:label=site", "robust_scale"], "leave_out": "2"}),
    "named batch": (CLEAN, {"steps": ["remove_batch:label=named group"], "groups": [["early", "1-9"]]}),
}
PYTHON_ONLY = {
    "workbook": (write_to_bytes(CLEAN.to_excel, index=False, startrow=2), {"labels": ["speed"]}),
    "long format": (CITIES.iloc[:, :4].reset_index().melt("index"), {}),
    "detection limits": (CLEAN.assign(mass=CLEAN.mass.mask(CLEAN.index < 9, 0).replace(0, "<5")), {}),
    "answers in words": (
        pd.DataFrame(np.array(["Never", "Often", "Always"])[COUNTS[:, :4] % 3]).add_prefix("Q"),
        {},
    ),
    "program export": (write_matrix("featurecounts", COUNTS), {"preset": "measurements"}),
    "parquet": (CLEAN.to_parquet(), {}),
    "gzip": (gzip.compress(convert_to_bytes(CLEAN)), {}),
    "currency": (CLEAN.assign(mass=CLEAN.mass.map("${:,.3f}".format)), {}),
    "thousands points": ("a\tb\n850\t1.204\n1.031\t977\n640\t2.500\n720\t810\n", {"decimal": "comma"}),
    "line breaks in names": (make_markup_table(), {}),
    "iterative imputation": (INCOMPLETE, {"missing": "pca"}),
}


def write_script(build_script, case, directory):
    content, options = case
    (directory / "table.csv").write_bytes(convert_to_bytes(content))
    study = analyse_content(content, **options)
    (directory / "script").write_text(build_script(study, min(3, study.model.n_components)), encoding="utf-8")
    return study


def assert_same_scores(study, directory):
    scores = pd.read_csv(directory / "scores.csv", index_col="row")
    np.testing.assert_allclose(scores, study.scores(min(3, study.model.n_components)), atol=1e-8)


@pytest.mark.parametrize("name", PLAIN | PYTHON_ONLY)
def test_python_script_reproduces_the_scores(name, tmp_path, monkeypatch):
    study = write_script(scripts.build_python_script, (PLAIN | PYTHON_ONLY)[name], tmp_path)
    monkeypatch.chdir(tmp_path)
    runpy.run_path("script")
    assert_same_scores(study, tmp_path)
    assert name not in PLAIN or "pca_lens" not in (tmp_path / "script").read_text(encoding="utf-8")


@pytest.mark.needs("Rscript")
@pytest.mark.parametrize("name", PLAIN)
def test_r_script_reproduces_the_scores(name, tmp_path):
    study = write_script(scripts.build_r_script, PLAIN[name], tmp_path)
    subprocess.run([shutil.which("Rscript"), "script"], cwd=tmp_path, check=True)
    assert_same_scores(study, tmp_path)


@pytest.mark.parametrize("name", PYTHON_ONLY)
def test_r_script_names_what_base_r_cannot_do(name):
    content, options = PYTHON_ONLY[name]
    with pytest.raises(Problem, match=r"workbook|Parquet|featureCounts|read\.table|iterative PCA"):
        scripts.build_r_script(analyse_content(content, **options), 2)


def test_python_script_keeps_ids_as_text(tmp_path, monkeypatch):
    ids = [f"{row:05}" for row in range(40)]
    write_script(scripts.build_python_script, (CLEAN.assign(code=ids), {}), tmp_path)
    monkeypatch.chdir(tmp_path)
    runpy.run_path("script")
    assert pd.read_csv("scores.csv", dtype=str)["row"].tolist() == ids


@pytest.mark.parametrize(
    ("build_script", "program"),
    [
        (scripts.build_python_script, sys.executable),
        pytest.param(scripts.build_r_script, "Rscript", marks=pytest.mark.needs("Rscript")),
    ],
    ids=["python", "r"],
)
def test_script_keeps_existing_files_and_uses_a_batch_from_metadata(build_script, program, tmp_path):
    table = CITIES.rename_axis("name").reset_index()
    table.drop(columns="site").to_csv(tmp_path / "table.csv", index=False)
    study = analyse(
        tmp_path / "table.csv", metadata=table[["name", "site"]][::-1], steps=["remove_batch:label=site"]
    )
    (tmp_path / "script").write_text(build_script(study, 2), encoding="utf-8")
    existing_paths = [tmp_path / "scores.csv", tmp_path / "scores-2.csv"]
    for path in existing_paths:
        path.write_text("earlier result")
    subprocess.run([program, "script"], cwd=tmp_path, check=True)
    assert [path.read_text() for path in existing_paths] == ["earlier result"] * 2
    np.testing.assert_allclose(
        pd.read_csv(tmp_path / "scores-3.csv", index_col=0), study.scores(2), atol=1e-8
    )
