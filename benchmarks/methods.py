"""Each method from a table in memory to its result, against the fastest peer that does the job.

The R peers need the Debian packages r-cran-rrcov, r-cran-vegan, r-cran-factominer and r-bioc-deseq2.
"""

import io
import subprocess
from functools import partial

import numpy as np
import pandas as pd
import prince
from sklearn.utils.extmath import randomized_svd

from benchmarks.harness import (
    PEER_DIRECTORY,
    Result,
    format_times,
    get_temporary_path,
    make_matrix,
    make_table,
    measure_medians,
    measure_peak_growth,
    measure_seconds,
)
from pca_core.filling import fill_by_pca
from pca_lens import analyse, get_table
from pca_lens.export.spreadsheets import build_workbook, get_export_specs
from pca_lens.project import Project


def make_counts(sample_count, gene_count):
    rng = np.random.default_rng(0)
    means = rng.lognormal(4, 2, gene_count) * rng.uniform(0.5, 2, (sample_count, 1))
    return pd.DataFrame(rng.negative_binomial(10, 10 / (10 + means))).add_prefix("gene")


def make_mixed_table(n, p):
    table = make_table(n, p)
    return table.assign(
        **{name: pd.qcut(table[name], 5, list("abcde")).astype(str) for name in table.columns[: p // 2]}
    )


def compute_scores(table, **options):
    return analyse(table, **options).scores(2)


def compute_group_tests(table):
    return get_table(analyse(table.drop(columns="batch")), "group_tests")


def measure_r_seconds(method, table):
    """Return the median that R measures, without its start-up and the reading of the table."""
    table.to_csv(path := get_temporary_path("peer.csv"), index=False)
    command = ["Rscript", PEER_DIRECTORY / "methods.R", method, path]
    return float(subprocess.run(command, capture_output=True, check=True).stdout.split()[-1])


def measure_median(function, *arguments):
    function(*arguments)  # triggers the lazy imports
    return measure_medians(partial(measure_seconds, partial(function, *arguments)), rounds=3)[0]


def impute_by_truncated_svd(X, k):
    """The direct loop: a randomised SVD of the standardised table, until the estimates settle."""
    is_missing, values = np.isnan(X), np.nan_to_num((X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0))
    for _ in range(200):
        left, singular_values, right = randomized_svd(values, k, n_iter=2, random_state=0)
        changes = np.where(is_missing, left * singular_values @ right - values, 0)
        values += changes
        if np.sqrt((changes**2).sum() / is_missing.sum()) < 1e-4:
            break
    return values


def compare_with_r():
    cases = [
        ("Robust PCA", "rrcov", partial(compute_scores, variant="robust"), make_table, (2000, 30), (60, 600)),
        ("PERMANOVA", "vegan", compute_group_tests, make_table, (120, 40), (400, 60)),
        (
            "Counts preset",
            "DESeq2",
            partial(compute_scores, preset="counts"),
            make_counts,
            (12, 20_000),
            (100, 15_000),
        ),
        ("Clustering", "HCPC", partial(compute_scores, clusters=3), make_table, (300, 12), (3000, 20)),
        ("FAMD", "FAMD", partial(compute_scores, variant="mixed"), make_mixed_table, (500, 12), (40_000, 24)),
    ]
    for name, method, function, make_input, *shapes in cases:
        for n, p in shapes:
            table = make_input(n, p)
            ours, peers = measure_median(function, table), {method: measure_r_seconds(method, table)}
            if method == "FAMD":
                peers["prince"] = measure_median(prince.FAMD().fit_transform, table)
            peer = min(peers, key=peers.get)
            yield Result(
                f"{name}, {n:,} × {p:,}, against {peer}",
                format_times(ours, peers[peer]),
                peers[peer] / ours,
                "× faster",
                at_least=2,
            )


def compare_imputation():
    X = make_matrix(5000, 500)
    X[np.random.default_rng(1).random(X.shape) < 0.4] = np.nan
    ours, peer = measure_median(fill_by_pca, X, 5), measure_median(impute_by_truncated_svd, X, 5)
    yield Result(
        "PCA imputation, 5,000 × 500, 40% missing, against an SVD loop",
        format_times(ours, peer),
        peer / ours,
        "× faster",
        at_least=1,
    )


def compare_workbook():
    study = analyse(make_table(50_000, 20))
    specs = get_export_specs(study, Project())

    def write_with_pandas():
        with pd.ExcelWriter(io.BytesIO(), engine="xlsxwriter") as writer:
            for spec in specs:
                spec.build(study).to_excel(writer, sheet_name=spec.title)

    growth = measure_peak_growth(partial(build_workbook, study, specs))
    ours, peer = measure_median(build_workbook, study, specs), measure_seconds(write_with_pandas)
    yield Result(
        "Workbook, 50,000 × 20, against to_excel",
        format_times(ours, peer),
        peer / ours,
        "× faster",
        at_least=4,
    )
    yield Result("Its extra memory", "", growth / 1e6, " MB", at_most=300)


def run_benchmark():
    yield from compare_workbook()
    yield from compare_imputation()
    yield from compare_with_r()
