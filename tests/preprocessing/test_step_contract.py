"""What every entry of STEPS must satisfy. A new step is tested here without any change."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pca_lens import analyse
from pca_lens.notes import Problem
from pca_lens.preprocessing.named_matrix import NamedMatrix
from pca_lens.preprocessing.steps import STEPS, parse_step
from pca_lens.reading import Categories
from pca_lens.specs import format_spec
from tests.samples import make_measurements

# Each step with its default parameters, and parameter sets that take another code path.
EXAMPLES = [
    step_type.get_name() + (":label=batch" if "label" in step_type.__struct_fields__ else "")
    for step_type in STEPS
] + [
    "top:count=5",
    "impute:method=pca",
    "clr:pseudocount=1",
    "savgol:window_length=7,polyorder=3,derivative=2",
    "wavelength_range:minimum=5,maximum=20",
    "missing_filter:max_fraction=0.05",
    "impute_low:shift=1",
]
BATCHES = Categories.from_numbers(np.arange(30.0) % 4)


@pytest.fixture(params=EXAMPLES, scope="module")
def step(request):
    return parse_step(request.param)


def make_data(step):
    """Return 30 rows of 24 positive features, one constant, with missing values if `step` accepts them."""
    data = make_measurements(30, 24).drop(columns="site").assign(f7=50.0)
    if step.accepts_missing:
        data.iloc[[2, 11], 3] = data.iloc[20, 9] = np.nan
    return data


def make_matrix(step):
    data = make_data(step)
    values = data.to_numpy(copy=True)
    values.setflags(write=False)  # a step that modifies its input raises an error
    return NamedMatrix(values, tuple(data), {"batch": BATCHES})


def test_text_form_round_trips(step):
    assert parse_step(format_spec(step)) == step


def test_fit_transform_equals_fit_then_transform(step):
    matrix = make_matrix(step)
    _, actual = step.fit_transform(matrix)
    expected = step.fit(matrix).transform(matrix)
    assert actual.columns == expected.columns
    np.testing.assert_allclose(actual.values, expected.values, rtol=1e-3)  # imputation is iterative


def test_output_keeps_the_rows_and_an_ordered_subset_of_the_columns(step):
    matrix = make_matrix(step)
    _, result = step.fit_transform(matrix)
    assert result.values.shape == (30, len(result.columns))
    assert result.columns == tuple(name for name in matrix.columns if name in result.columns)


def test_missing_values_do_not_spread_to_complete_rows(step):
    matrix = make_matrix(step)
    is_complete = ~np.isnan(matrix.values).any(axis=1)
    is_finite = np.isfinite(step.fit_transform(matrix)[1].values).all(axis=1)
    assert is_finite.all() if step.imputes else is_finite[is_complete].all()


@settings(max_examples=15)
@given(rows=st.lists(st.integers(0, 29), min_size=1, max_size=6))
def test_rows_are_transformed_independently(step, rows):
    matrix = make_matrix(step)
    fitted_step = step.fit(matrix)
    actual = fitted_step.transform(matrix.take_rows(np.array(rows))).values
    np.testing.assert_allclose(actual, fitted_step.transform(matrix).values[rows], rtol=1e-7, atol=1e-9)


def test_step_that_mixes_columns_declares_it(step):
    matrix = make_matrix(step)
    fitted_step, rows = step.fit(matrix), matrix.take_rows(np.arange(3, 10))
    before = fitted_step.transform(rows)
    after = fitted_step.transform(rows.with_values(rows.values * np.where(np.arange(24) == 0, 3, 1)))
    is_other = np.array(before.columns) != matrix.columns[0]
    assert step.mixes_columns or np.allclose(after.values[:, is_other], before.values[:, is_other])


def test_description_is_a_sentence_if_the_step_had_an_effect(step):
    matrix = make_matrix(step)
    fitted_step, result = step.fit_transform(matrix)
    if np.array_equal(result.values, matrix.values, equal_nan=True):
        assert fitted_step.describe() is None
    else:
        assert fitted_step.describe().endswith(".")


def test_python_lines_give_the_same_values(step):
    fitted_step, expected = step.fit_transform(make_matrix(step))
    variables = {"X": make_data(step), "np": np, "pd": pd, "labels": {"batch": BATCHES.codes}}
    exec("\n".join(step.build_python_lines(fitted_step.state)), variables)
    assert tuple(variables["X"].columns) == expected.columns
    np.testing.assert_allclose(variables["X"], expected.values, atol=1e-9)


@pytest.mark.needs("Rscript")
def test_r_lines_give_the_same_values(step, tmp_path):
    fitted_step, expected = step.fit_transform(make_matrix(step))
    try:
        lines = step.build_r_lines(fitted_step.state)
    except Problem as error:
        pytest.skip(str(error))
    make_data(step).to_csv(tmp_path / "input.csv", index=False)
    script = [
        'X <- as.matrix(read.csv("input.csv"))',
        "labels <- list(batch = 0:29 %% 4)",
        *lines,
        'write.csv(X, "output.csv", row.names = FALSE)',
    ]
    (tmp_path / "step.R").write_text("\n".join(script), encoding="utf-8")
    subprocess.run([shutil.which("Rscript"), "step.R"], cwd=tmp_path, check=True)
    actual = pd.read_csv(tmp_path / "output.csv")
    assert tuple(actual.columns) == expected.columns
    np.testing.assert_allclose(actual, expected.values, atol=1e-9)


def test_fitted_rows_get_their_own_scores_as_new_rows(step):
    data = make_data(step).assign(batch=BATCHES.to_strings()).dropna()
    study = analyse(data, steps=[format_spec(step)])
    np.testing.assert_allclose(study.transform(data[:4])[["PC1", "PC2"]], study.scores(2)[:4], atol=1e-8)
