"""The first trials of the scenarios that `make calibration` prints, held to the same targets."""

import pytest

from benchmarks.calibration import SCENARIOS

# Each error rate is followed by a check of power, which a test that never claims anything would fail.
TRIAL_COUNTS = {
    "outlier claim, normal, 15 × 5": 100,
    "outlier claim, normal, 60 × 400": 30,
    "outlier claim, normal, 20 × 2000": 30,
    "outlier claim, normal, 1000 × 20": 30,
    "outlier claim, lognormal, 30 × 10": 40,
    "outlier claim, lognormal, 1000 × 20": 20,
    "outlier claim, skewed factors, 100 × 10": 40,
    "outlier claim, 20 samples in 6 replicates × 10": 25,
    "outliers found, 1 at 15 SD, 15 × 5": 10,
    "outliers found, 20 at 10 SD, 100 × 10": 20,
    "outliers found, 12 at 40 SD, 60 × 400": 5,
    "outliers found, 20000 at 12 SD, 100000 × 30": 1,
    "outliers found, lognormal, 100 × 10": 10,
    "outliers found, among replicates": 5,
    "rare group reported as a group": 10,
    "heavy tails reported, normal, 1000 × 20": 10,
    "heavy tails reported, t₅, 1000 × 20": 10,
    "new rows with p < 0.05, normal, 60 × 400": 15,
    "new rows with p < 0.05, shifted, 60 × 400": 2,
    "separation claim, noise, 12 × 5": 100,
    "separation claim, real effect, 20 × 10": 10,
    "separation claim, six rows a subject, 72 × 10": 60,
    "separation claim, real effect, six rows a subject": 10,
    "accuracy, six rows a subject, no effect": 20,
    "accuracy, six rows a subject, real effect": 5,
    "components in noise, mean imputation": 25,
    "component found, mean imputation": 3,
    "coverage of eigenvalues, 60 × 400": 25,
    "interval given, eigenvalue 1, 60 × 400": 2,
    "interval given, eigenvalue 8, 200 × 20": 2,
}


@pytest.mark.parametrize(("name", "trial_count"), TRIAL_COUNTS.items())
def test_rate_is_within_its_target(name, trial_count):
    scenario = SCENARIOS[name]
    assert scenario.minimum <= scenario.run(trial_count) <= scenario.maximum
