import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pca_lens.notes import Problem
from pca_lens.specs import Spec, format_spec, parse_spec


class Example(Spec, frozen=True, tag="example"):
    count: int = 1
    ratio: float = 0.5
    text: str = ""
    optional_text: str | None = None
    names: tuple[str, ...] = ()
    enabled: bool = False


def parse_example(text):
    return parse_spec(text, [Example], "step")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("example", Example()),
        (" Example: count = 3, enabled=true ", Example(count=3, enabled=True)),
        ("example:text=1-50, 61,ratio=1e-3", Example(text="1-50, 61", ratio=0.001)),
        ("example:text=12", Example(text="12")),
        ('example:names=["a","b"]', Example(names=("a", "b"))),
    ],
)
def test_parse_spec(text, expected):
    assert parse_example(text) == expected


TEXTS = st.text(max_size=8) | st.text('a,="\\ []:', max_size=8) | st.sampled_from(["null", "true", "1"])


@given(
    st.builds(
        Example,
        st.integers(-9, 9),
        st.floats(-1e9, 1e9),
        TEXTS,
        st.none() | TEXTS,
        st.lists(TEXTS, max_size=3).map(tuple),
        st.booleans(),
    )
)
def test_text_form_round_trips(spec):
    assert parse_example(format_spec(spec)) == spec


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exampel", "Did you mean “example”"),
        ("example:cuont=1", "Did you mean “count”"),
        ("example:count=many", "count"),
        ("example:3", "key=value"),
    ],
)
def test_invalid_text_names_its_error(text, message):
    with pytest.raises(Problem, match=message):
        parse_example(text)


def test_numpy_values_are_accepted():
    assert Example.from_dict({"count": np.int64(3), "names": np.array(["a"])}) == Example(
        count=3, names=("a",)
    )
