import numpy as np
import pandas as pd
import pytest

from tests.reading.helpers import CLEAN, FEATURES, apply_action, read_content
from tests.samples import make_measurements

RNG = np.random.default_rng(0)


def prepend_column(name, values):
    return pd.concat([pd.DataFrame({name: values}), CLEAN], axis=1)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("patient_id", RNG.permutation(40) + 700),
        ("SampleID", RNG.permutation(40)),
        ("", RNG.permutation(40)),
        ("", 1962 + np.arange(40) / 4),
        ("Subject", np.arange(40) // 2),
        ("plot", np.arange(40) + 11),
        ("No", np.arange(40) * 3),
        ("cultivar", np.arange(40) % 3),
        ("year", 2007 + np.arange(40) % 3),
    ],
)
def test_ids_and_codes_are_not_features(name, values):
    assert read_content(prepend_column(name, values)).features == FEATURES
    assert len(apply_action(prepend_column(name, values), "Use as a feature").features) == 5


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("population", RNG.permutation(40) * 1013),
        ("acidity", RNG.permutation(40)),
        ("humid", RNG.permutation(40)),
        ("carburettors", [*np.arange(38) % 4 + 1, 6, 8]),
        ("time", np.arange(40) * 2.5),
        ("index", RNG.uniform(size=40)),
    ],
)
def test_measurement_is_not_an_id(name, values):
    assert read_content(prepend_column(name, values)).features == (name, *FEATURES)


def test_surveys_items_are_features_and_the_rest_is_asked_about():
    items = pd.DataFrame(RNG.integers(1, 7, (200, 12)), columns=[f"Q{item}" for item in range(12)])
    assert read_content(items).features == tuple(items)
    assert apply_action(items.assign(age=RNG.integers(18, 80, 200)), "Make them labels").features == tuple(
        items
    )


def test_columns_that_share_a_class_word_are_features():
    counts = pd.DataFrame(RNG.poisson(np.geomspace(0.3, 30, 20), (40, 20))).add_prefix("species_")
    assert read_content(counts).features == tuple(counts)


def test_numbered_item_that_does_not_use_the_whole_scale_raises_no_question():
    items = pd.DataFrame(RNG.integers(0, 3, (60, 30))).add_prefix("rs")
    assert read_content(items.assign(rs29=items.rs29 % 2)).questions == []


def test_leading_run_of_codes_becomes_labels_with_one_click():
    codes = pd.DataFrame(RNG.integers(0, 3, (40, 3)), columns=["er", "grade", "node"])
    reading = apply_action(pd.concat([codes, make_measurements(40, 9)], axis=1), "Make them labels")
    assert list(reading.roles.labels) == ["er", "grade", "node", "site"]


@pytest.mark.parametrize(
    "columns",
    [
        {"postcode": np.arange(40) * 1733 + 10115},
        {"Phone number": np.arange(40) * 1733 + 5550000},
        {"site_lat": np.linspace(40, 50, 40), "Longitude": np.linspace(-5, 8, 40)},
    ],
)
def test_addresses_and_coordinates_are_labels(columns):
    assert read_content(CLEAN.assign(**columns)).features == FEATURES


@pytest.mark.parametrize("name", ["long", "phone", "zip", "latency"])
def test_name_alone_does_not_make_a_location(name):
    assert name in read_content(CLEAN.assign(**{name: np.linspace(1, 30, 40)})).features
