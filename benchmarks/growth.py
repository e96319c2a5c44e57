"""Every format, step, variant, output and export, on a table and on one ten times its size."""

import gzip
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.harness import Result, format_times, make_pixel_table, make_table, measure_seconds
from pca_lens import analyse, get_figure, get_findings, get_table
from pca_lens.analysis.variants import VARIANTS
from pca_lens.export import scripts, spreadsheets
from pca_lens.export.model_file import encode_model
from pca_lens.export.project_file import encode_project
from pca_lens.export.report import build_report
from pca_lens.export.settings import Settings
from pca_lens.notes import Problem
from pca_lens.outputs.figures import FIGURES
from pca_lens.outputs.tables import TABLES
from pca_lens.preprocessing.steps import STEPS
from pca_lens.project import Project
from pca_lens.reading import Source, read_table
from tests.reading.writers import TAGS, write_matrix
from tests.samples import convert_to_bytes

MAX_GROWTH = 15  # leaves room for a sort, and for a table that outgrows the processor's cache
MIN_JUDGED_SECONDS = 0.25

TEXT_DIALECTS = {
    "decimal commas": lambda frame: frame.to_csv(sep=";", decimal=",").encode("cp1252"),
    "UTF-16": lambda frame: frame.to_csv(sep="\t").encode("utf-16"),
    "currency signs": lambda frame: convert_to_bytes(frame.assign(m0=frame.m0.map("${:.2f}".format))),
    "runs of spaces": lambda frame: convert_to_bytes(frame).replace(b",", b"   "),
    "gzip": lambda frame: gzip.compress(convert_to_bytes(frame), 1),
}
EXPORTS = {
    "findings": get_findings,
    "report": build_report,
    "Python script": partial(scripts.build_python_script, n_components=3),
    "R script": partial(scripts.build_r_script, n_components=3),
    "CSV": lambda study: spreadsheets.encode_csv(get_table(study, "preprocessed_data")),
    "Parquet": lambda study: spreadsheets.encode_parquet(get_table(study, "preprocessed_data")),
    "workbook": lambda study: spreadsheets.build_workbook(
        study, spreadsheets.get_export_specs(study, Project())
    ),
    "project": lambda study: encode_project(study, Project()),
    "model": encode_model,
    "settings": lambda study: Settings.from_study(study).encode(),
}


def compare_sizes(name, function, small, large):
    """Yield the growth of `function` from `small` to `large`, unless it does not apply to such a table."""
    try:
        function(small)  # triggers the lazy imports
        before, after = (measure_seconds(partial(function, each)) for each in (small, large))
    except Problem:
        return
    yield Result(
        name,
        format_times(after, before),
        after / before,
        at_most=MAX_GROWTH if after > MIN_JUDGED_SECONDS else None,
    )


def call_uncached(function, study):
    return function(replace(study))  # the copy has an empty cache


def add_missing_values(frame):
    numbers = frame.select_dtypes("number")
    return numbers.mask(np.random.default_rng(0).random(numbers.shape) < 0.05)


def measure_formats():
    rng = np.random.default_rng(0)
    for tag in TAGS:
        for kind, shapes in (("tall", [(2000, 20), (20_000, 20)]), ("wide", [(20, 1000), (20, 10_000)])):
            sources = [Source.of("t", write_matrix(tag, rng.integers(1, 256, shape))) for shape in shapes]
            yield from compare_sizes(f"Read {tag}, {kind}", read_table, *sources)
    for name, write in TEXT_DIALECTS.items():
        sources = [Source.of("t", write(make_table(n, 20))) for n in (20_000, 200_000)]
        yield from compare_sizes(f"Read text with {name}", read_table, *sources)


def measure_fits(kind, frames):
    positive = [(frame.select_dtypes("number").abs() + 1).join(frame.batch) for frame in frames]
    for step in STEPS:
        text = step.get_name() + (":label=batch" if "label" in step.__struct_fields__ else "")
        yield from compare_sizes(f"Step {text}, {kind}", partial(analyse, steps=[text]), *positive)
    yield from compare_sizes(
        f"PCA imputation, {kind}", partial(analyse, missing="pca"), *map(add_missing_values, frames)
    )
    for name in (variant.get_name() for variant in VARIANTS):
        yield from compare_sizes(f"Variant {name}, {kind}", partial(analyse, variant=name), *frames)


def measure_outputs(kind, frames):
    functions = {
        f"Table {name}": partial(get_table, name=name) for name in (spec.get_name() for spec in TABLES)
    }
    functions |= {
        f"Figure {name}": partial(get_figure, name=name) for name in (spec.get_name() for spec in FIGURES)
    }
    functions |= {f"Export {name}": function for name, function in EXPORTS.items()}
    studies = [analyse(Source.of("t.csv", convert_to_bytes(frame))) for frame in frames]
    for name, function in functions.items():
        yield from compare_sizes(f"{name}, {kind}", partial(call_uncached, function), *studies)


def run_benchmark():
    yield from measure_formats()
    for kind, frames in {
        "tall": (make_table(20_000, 20), make_table(200_000, 20)),
        "wide": (make_table(100, 1000), make_table(100, 10_000)),
    }.items():
        yield from measure_fits(kind, frames)
        yield from measure_outputs(kind, frames)
    yield from measure_outputs("images", (make_pixel_table(500), make_pixel_table(5000)))
