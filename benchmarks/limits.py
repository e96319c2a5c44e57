"""Tables either side of the limits, through `pca-lens report`, with the peak memory of its process."""

import gzip
import zipfile

import pandas as pd

from benchmarks.command import REPORT_COMMAND, add_symbols, write_formatted_file
from benchmarks.harness import Result, get_temporary_path, make_table, run_process, write_csv_file

# A rejected file may take this much memory beyond its own size; past that the process is killed.
MEMORY_CAP_BYTES = 2**30


def write_repeated_csv(name, times, opener=open):
    header, rows = write_csv_file(100_000, 48).read_bytes().split(b"\n", 1)
    with opener(get_temporary_path(name), "wb") as file:
        file.write(header + b"\n")
        for _ in range(times):
            file.write(rows)
    return get_temporary_path(name)


def write_oversized_files():
    piece = b"1,2\n" * 2**22
    with gzip.open(get_temporary_path("bomb.gz"), "wb", 1) as file:
        file.writelines([piece] * 80)
    yield "A gzip that unpacks to 1.3 GB", get_temporary_path("bomb.gz")
    with (
        zipfile.ZipFile(
            get_temporary_path("bomb.zip"), "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as archive,
        archive.open("t.csv", "w") as file,
    ):
        file.writelines([piece] * 80)
    yield "A zip that unpacks to 1.3 GB", get_temporary_path("bomb.zip")
    yield "105 million cells", write_repeated_csv("large.csv", 21)


def write_workbook_with_far_cells():
    with pd.ExcelWriter(path := get_temporary_path("far.xlsx"), engine="xlsxwriter") as writer:
        for name in "ABC":
            make_table(30, 5).to_excel(writer, sheet_name=name, index=False)
            writer.sheets[name].write("CV999999", "x")
    return path


def measure_analysis(name, file, at_most=None):
    run = run_process((*REPORT_COMMAND, file), 16 * MEMORY_CAP_BYTES)
    assert not run.stderr, run.stderr
    return Result(f"{name}, analysed", f"{run.seconds:.3g} s", run.peak_bytes / 1e9, " GB", at_most=at_most)


def run_benchmark():
    yield measure_analysis("95 million cells", write_repeated_csv("large.csv", 19))
    yield measure_analysis(
        "60 million cells with symbols", write_formatted_file("large.csv", 3 * 10**6, add_symbols)
    )
    yield measure_analysis("A workbook with three far cells", write_workbook_with_far_cells(), at_most=0.6)
    for name, file in write_oversized_files():
        run = run_process((*REPORT_COMMAND, file), MEMORY_CAP_BYTES + file.stat().st_size)
        assert "limit" in run.stderr, run.stderr
        yield Result(f"{name}, refused", f"{run.peak_bytes / 1e9:.2f} GB", run.seconds, " s", at_most=10)
        file.unlink()
