import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pca_lens.notes import Problem
from pca_lens.preprocessing.row_ranges import format_row_ranges, parse_row_ranges


@given(st.sets(st.integers(0, 99)))
def test_row_ranges_round_trip(rows):
    text = format_row_ranges(np.array(sorted(rows), dtype=int))
    assert set(np.flatnonzero(parse_row_ranges(text, 100))) == rows


@pytest.mark.parametrize("text", ["0", "abc", "9-3", "41"])
def test_invalid_row_ranges_are_rejected(text):
    with pytest.raises(Problem, match=text):
        parse_row_ranges(text, 40)
