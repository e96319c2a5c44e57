"""The whole process of `pca-lens report`, against a pandas and scikit-learn script."""

import sys
from statistics import median

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.harness import (
    PEER_DIRECTORY,
    Result,
    format_megabytes,
    format_times,
    make_pixel_table,
    make_table,
    run_process,
    write_csv_file,
    write_table,
)

REPORT_COMMAND = (sys.executable, "-m", "pca_lens", "report")


def measure_commands(*commands):
    """Return the median (seconds, peak bytes) of each command, from interleaved runs."""
    rounds = [[run_process(command) for command in commands] for _ in range(5)]
    assert not any(run.stderr for runs in rounds for run in runs), rounds
    return [
        (median(run.seconds for run in runs), median(run.peak_bytes for run in runs))
        for runs in zip(*rounds, strict=True)
    ]


def write_formatted_file(name, row_count, format_column):
    """Write a table of 20 features, each as `format_column(index, texts)` returns it."""
    table = pa.Table.from_pandas(make_table(row_count, 20))
    for index in range(20):
        table = table.set_column(index, f"m{index}", format_column(index, table[index].cast(pa.string())))
    return write_table(name, table)


def mark_missing_values(token):
    return lambda index, texts: pc.if_else(
        np.random.default_rng(index).random(len(texts)) < 0.002, token, texts
    )


def add_symbols(index, texts):
    if index % 2:
        return pc.binary_join_element_wise(texts, "%", "")
    return pc.replace_substring(pc.binary_join_element_wise("$", texts, ""), "$-", "-$")


def run_benchmark():
    files = {f"{n:,} × {p:,}": write_csv_file(n, p) for n, p in ((150, 4), (10**6, 20), (200, 20_000))}
    files["10,000 images of 28 × 28"] = write_table("images.csv", pa.table(make_pixel_table(10_000)))
    for name, file in files.items():
        (ours, _), (peer, _) = measure_commands(
            (*REPORT_COMMAND, file), (sys.executable, PEER_DIRECTORY / "report_script.py", file)
        )
        yield Result(name, format_times(ours, peer), peer / ours, "× faster", at_least=2)
    pairs = {
        "“-” for missing, over empty cells": (
            write_formatted_file("dashes.csv", 10**6, mark_missing_values("-")),
            write_formatted_file("empty.csv", 10**6, mark_missing_values("")),
        ),
        "“%” or “$” in every cell, over plain numbers": (
            write_formatted_file("symbols.csv", 10**6, add_symbols),
            write_csv_file(10**6, 20),
        ),
    }
    for name, pair in pairs.items():
        (seconds, peak), (clean_seconds, clean_peak) = measure_commands(
            *((*REPORT_COMMAND, file) for file in pair)
        )
        yield Result(name, format_times(seconds, clean_seconds), seconds / clean_seconds, at_most=1.5)
        yield Result("Its peak memory", format_megabytes(peak, clean_peak), peak / clean_peak, at_most=1.5)
