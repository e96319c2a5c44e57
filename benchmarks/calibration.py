"""Simulate the error rate and the power of every test. `python -m benchmarks.calibration [WORD]` prints them.

A trial takes a random generator and returns one observation: a bool, a fraction, or NaN for none.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from pca_lens import analyse, get_table
from pca_lens.analysis import inference_findings, retention
from pca_lens.analysis.bootstrap import compute_bootstrap_intervals

DISTORTIONS = {
    "normal": lambda values, rng: values,
    "lognormal": lambda values, rng: np.exp(values),
    "shifted lognormal": lambda values, rng: np.exp(values) - 3,
    "t₅": lambda values, rng: values / np.sqrt(rng.chisquare(5, (len(values), 1)) / 5),
    "three groups": lambda values, rng: (
        values + rng.normal(0, 2, (3, values.shape[1]))[np.arange(len(values)) % 3]
    ),
    "10% missing": lambda values, rng: np.where(rng.random(values.shape) < 0.1, np.nan, values),
}


@dataclass(frozen=True)
class Scenario:
    name: str
    trial: Callable[[np.random.Generator], float]
    trial_count: int
    minimum: float = 0.0
    maximum: float = 1.0

    def run(self, trial_count=None):
        """Return the mean of the seeded trials."""
        seeds = range(trial_count or self.trial_count)
        return float(np.nanmean([self.trial(np.random.default_rng(seed)) for seed in seeds]))


def sample_rows(rng, n, p, distribution="normal"):
    """Return rows (n, p) with unit variances, from zero to three factors and noise, and then distorted."""
    loadings = rng.standard_normal((rng.integers(4), p))
    values = rng.standard_normal((n, len(loadings))) @ loadings + rng.standard_normal((n, p))
    if distribution == "skewed factors":
        return rng.lognormal(0, 0.7, (n, 3)) @ rng.standard_normal((3, p)) + values / 5
    return DISTORTIONS[distribution](values / np.sqrt((loadings**2).sum(axis=0) + 1), rng)


def analyse_values(values, labels=None, **options):
    frame = pd.DataFrame(values).add_prefix("x").assign(**labels or {})
    return analyse(frame, preset="measurements", **options)


def has_finding(findings, *kinds):
    return any(finding.kind in kinds for finding in findings)


def check_outlier_claim(n, p, distribution, rng, kind="outliers"):
    study = analyse_values(sample_rows(rng, n, p, distribution), missing="mean")
    return has_finding(inference_findings.report_outliers(study), kind)


def measure_new_row_rate(n, p, distribution, rng, shift=0):
    values = sample_rows(rng, n + 100, p, distribution)
    new_rows = pd.DataFrame(values[n:] + shift * rng.choice([-1, 1], p)).add_prefix("x")
    return (analyse_values(values[:n]).transform(new_rows)["p_value"] < 0.05).mean()


def measure_outlier_recall(n, p, count, distance, rng):
    """Shift `count` rows by `distance` standard deviations in one random direction."""
    values, direction = sample_rows(rng, n, p), rng.standard_normal(p)
    values[:count] += distance * direction / np.linalg.norm(direction)
    return get_table(analyse_values(values), "outliers")["is_outlier"][:count].mean()


def check_skewed_outlier(rng):
    values = sample_rows(rng, 100, 10, "lognormal")
    values[0, :3] *= 1000
    return get_table(analyse_values(values), "outliers")["is_outlier"].iloc[0]


def check_replicate_claim(unit_count, repeat_count, p, rng, error=0):
    """Each unit has similar replicates. `error` is added to one row, in standard deviations."""
    units = np.arange(unit_count).repeat(repeat_count)
    values = sample_rows(rng, unit_count, p)[units] + rng.normal(0, 0.3, (len(units), p))
    values[0] += rng.normal(0, error, p)
    study = analyse_values(values, {"sample": [f"s{unit}" for unit in units]})
    return has_finding(inference_findings.report_outliers(study), "outliers", "distinct_group")


def check_rare_group(rng):
    values, species = sample_rows(rng, 150, 8), np.where(np.arange(150) < 10, "rare", "common")
    values[:10] += 5 * rng.choice([-1, 1], 8)
    study = analyse_values(values, {"species": species})
    is_reported = has_finding(inference_findings.report_outliers(study), "distinct_group")
    return is_reported and not get_table(study, "outliers")["is_outlier"][:10].any()


def sample_labelled_study(rng, n, p, effect=0.0, spread=1.0, distribution="normal", repeat_count=1):
    """The label `group` shifts every feature by `effect` and scales it by `spread`. Two labels are noise."""
    units = np.arange(n) // repeat_count
    values = sample_rows(rng, n // repeat_count, p, distribution)[units]
    labels = {"group": np.array(["a", "b"])[units % 2]}
    if repeat_count > 1:
        values, labels["subject"] = values + rng.normal(0, 0.3, (n, p)), [f"s{unit}" for unit in units]
    else:
        labels |= {name: rng.permutation(np.resize(list(name), n)) for name in ("uv", "xyz")}
    is_treated = (units % 2)[:, None]
    return analyse_values(values * spread**is_treated + effect * is_treated, labels)


def check_separation_claim(rng, **design):
    findings = inference_findings.report_separations(sample_labelled_study(rng, **design))
    return has_finding(findings, "group_separation")


def check_group_test(table, rng, **design):
    return get_table(sample_labelled_study(rng, **design), table).loc["group", "p_value"] <= 0.05


def check_group_test_after_batch_removal(rng):
    batches = np.arange(24) // 4
    values = rng.standard_normal((24, 200)) + rng.standard_normal((6, 200))[batches]
    labels = {"group": np.resize(["a", "b"], 24), "batch": [f"b{batch}" for batch in batches]}
    study = analyse_values(values, labels, steps=["remove_batch:label=batch"])
    return get_table(study, "group_tests").loc["group", "p_value"] <= 0.05


def measure_subject_accuracy(effect, rng):
    study = sample_labelled_study(rng, 120, 30, effect, repeat_count=6)
    return get_table(study, "classification", n_components=10, testing="folds").loc["accuracy", "value"]


def check_component_claim(method, factor_sd, rng):
    values = rng.standard_normal((40, 8)) + rng.normal(0, factor_sd, (40, 1)) * np.resize([1, -1], 8)
    if method == "total":
        study = analyse_values(values + 20, steps=["total"])
    else:
        study = analyse_values(np.where(rng.random(values.shape) < 0.2, np.nan, values), missing=method)
    null = retention.run_parallel_analysis(study)
    return retention.recommend_component_count(study.model, null).n_components > 0


def measure_coverage(n, p, eigenvalues, quantity, rng):
    """Return the coverage of the intervals that are given for two components above unit noise."""
    directions = np.linalg.qr(rng.standard_normal((p, 2)))[0]
    signal = rng.standard_normal((n, 2)) * np.sqrt(np.subtract(eigenvalues, 1)) @ directions.T
    study = analyse_values(signal + rng.standard_normal((n, p)), scale="none")
    intervals = compute_bootstrap_intervals(study, 2, 100)
    is_given = ~np.isnan(intervals.eigenvalues[0])
    if quantity == "given":
        return is_given[0]
    signs = np.sign((study.model.components[:2].T * directions).sum(axis=0))
    expected = eigenvalues if quantity == "eigenvalues" else directions * signs * np.sqrt(eigenvalues)
    lower, upper = getattr(intervals, quantity)
    return ((lower <= expected) & (expected <= upper))[..., is_given].mean() if is_given.any() else np.nan


def build_scenarios():
    shapes = {
        (15, 5): 1000,
        (30, 10): 500,
        (20, 2000): 300,
        (60, 400): 500,
        (1000, 20): 300,
        (100_000, 30): 50,
    }
    for (n, p), count in shapes.items():
        for distribution, maximum in (("normal", 0.08), ("lognormal", 0.15)):
            trial = partial(check_outlier_claim, n, p, distribution)
            yield Scenario(f"outlier claim, {distribution}, {n} × {p}", trial, count, maximum=maximum)
    yield Scenario("outlier claim, normal, 10 × 1000", partial(check_outlier_claim, 10, 1000, "normal"), 200)
    for n, p in ((100, 10), (60, 400), (1000, 20)):
        for distribution in ("three groups", "10% missing", "shifted lognormal", "skewed factors", "t₅"):
            maximum = {"three groups": 0.08, "10% missing": 0.08, "t₅": 1.0}.get(distribution, 0.15)
            trial = partial(check_outlier_claim, n, p, distribution)
            count = 300 if distribution == "skewed factors" else 75
            yield Scenario(f"outlier claim, {distribution}, {n} × {p}", trial, count, maximum=maximum)
    for design in ((20, 6, 10), (10, 3, 400), (12, 2, 400), (30, 4, 100)):
        name = "{} samples in {} replicates × {}".format(*design)
        yield Scenario(f"outlier claim, {name}", partial(check_replicate_claim, *design), 100, maximum=0.08)
    yield Scenario(
        "outliers found, among replicates", partial(check_replicate_claim, 10, 3, 400, error=4), 50, 0.9
    )
    for distribution, bounds in (("t₅", (0.9, 1)), ("normal", (0, 0.05))):
        trial = partial(check_outlier_claim, 1000, 20, distribution, kind="heavy_tails")
        yield Scenario(f"heavy tails reported, {distribution}, 1000 × 20", trial, 100, *bounds)
    for n, p, distance in ((15, 5, 15), (100, 10, 10), (60, 400, 40), (100_000, 30, 12)):
        for count in (1, n // 5):
            trial = partial(measure_outlier_recall, n, p, count, distance)
            yield Scenario(
                f"outliers found, {count} at {distance} SD, {n} × {p}", trial, 100 if n < 1000 else 10, 0.9
            )
    yield Scenario("outliers found, lognormal, 100 × 10", check_skewed_outlier, 100, 0.9)
    yield Scenario("rare group reported as a group", check_rare_group, 100, 0.9)
    for n, p in ((15, 5), (60, 400), (1000, 20)):
        for distribution in ("normal", "lognormal"):
            trial = partial(measure_new_row_rate, n, p, distribution)
            yield Scenario(f"new rows with p < 0.05, {distribution}, {n} × {p}", trial, 75, 0.025, 0.08)
    yield Scenario(
        "new rows with p < 0.05, shifted, 60 × 400",
        partial(measure_new_row_rate, 60, 400, "normal", shift=1),
        50,
        0.9,
    )

    designs = {
        "noise, 12 × 5": {"n": 12, "p": 5},
        "noise, 20 × 200": {"n": 20, "p": 200},
        "lognormal, 30 × 10": {"n": 30, "p": 10, "distribution": "lognormal"},
        "six rows a subject, 72 × 10": {"n": 72, "p": 10, "repeat_count": 6},
        "real effect, 20 × 10": {"n": 20, "p": 10, "effect": 2.0},
        "real effect, six rows a subject": {"n": 96, "p": 10, "effect": 2.5, "repeat_count": 6},
    }
    for name, design in designs.items():
        count, *bounds = (100, 0.9, 1) if "effect" in design else (500, 0, 0.07)
        yield Scenario(f"separation claim, {name}", partial(check_separation_claim, **design), count, *bounds)
        yield Scenario(
            f"PERMANOVA, {name}", partial(check_group_test, "group_tests", **design), count, *bounds
        )
    yield Scenario("PERMANOVA, noise after batch removal", check_group_test_after_batch_removal, 200, 0, 0.07)
    dispersion_trial = partial(check_group_test, "dispersion_tests")
    yield Scenario(
        "dispersion, equal, 12 × 200", partial(dispersion_trial, n=12, p=200, effect=1.0), 500, 0, 0.07
    )
    yield Scenario(
        "dispersion, threefold, 30 × 10", partial(dispersion_trial, n=30, p=10, spread=3.0), 100, 0.9
    )
    yield Scenario(
        "accuracy, six rows a subject, no effect", partial(measure_subject_accuracy, 0.0), 100, 0.42, 0.58
    )
    yield Scenario(
        "accuracy, six rows a subject, real effect", partial(measure_subject_accuracy, 2.0), 30, 0.9
    )

    for method, name in (("mean", "mean imputation"), ("pca", "PCA imputation"), ("total", "total")):
        yield Scenario(f"components in noise, {name}", partial(check_component_claim, method, 0), 75, 0, 0.08)
        yield Scenario(f"component found, {name}", partial(check_component_claim, method, 1), 10, 0.9)
    for n, p, eigenvalues in ((30, 5, (10, 3)), (200, 20, (8, 4)), (60, 400, (200, 20))):
        for quantity in ("eigenvalues", "loadings"):
            trial = partial(measure_coverage, n, p, eigenvalues, quantity)
            yield Scenario(f"coverage of {quantity}, {n} × {p}", trial, 60, 0.91, 0.99)
    for n, p, eigenvalues, bounds in ((200, 20, (8, 4), (0.9, 1)), (60, 400, (1, 1), (0, 0.02))):
        trial = partial(measure_coverage, n, p, eigenvalues, "given")
        yield Scenario(f"interval given, eigenvalue {eigenvalues[0]}, {n} × {p}", trial, 30, *bounds)


SCENARIOS = {scenario.name: scenario for scenario in build_scenarios()}


def print_table(word=""):
    print("| Scenario | Trials | Rate | Target |\n|---|---|---|---|")
    for scenario in SCENARIOS.values():
        if word in scenario.name:
            rate, bounds = scenario.run(), (scenario.minimum, scenario.maximum)
            target = "none" if bounds == (0, 1) else "{:.1%} to {:.1%}".format(*bounds).replace(".0%", "%")
            verdict = "" if bounds[0] <= rate <= bounds[1] else ", **missed**"
            print(
                f"| {scenario.name} | {scenario.trial_count} | {rate:.1%} | {target}{verdict} |", flush=True
            )


if __name__ == "__main__":
    print_table(*sys.argv[1:])
