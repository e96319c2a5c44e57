import numpy as np
import pytest

from pca_lens import analyse
from tests.samples import make_measurements

DATA = make_measurements(30, 6).drop(columns="site")


def normalise_totals(data):
    return data.div(data.sum(axis=1), axis=0) * data.sum(axis=1).mean()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"steps": ["total", "log"]}, np.log(normalise_totals(DATA))),
        ({"steps": ["log", "total"]}, normalise_totals(np.log(DATA))),
        ({"steps": ["total"], "transform": "log"}, normalise_totals(np.log(DATA))),
    ],
)
def test_steps_run_in_order_after_the_shorthands(options, expected):
    np.testing.assert_allclose(analyse(DATA, **options).matrix.values, expected)


def test_new_rows_need_only_the_columns_that_reach_the_fit():
    selected = analyse(DATA, steps=["top:count=3"])
    assert selected.matrix.pipeline.required_columns == selected.features
    assert analyse(DATA, steps=["total", "top:count=3"]).matrix.pipeline.required_columns == tuple(DATA)
