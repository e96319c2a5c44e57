"""What every entry of FORMATS must do. A new format needs an entry in writers.py."""

import gzip

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pca_lens.notes import Problem
from pca_lens.reading import limits
from pca_lens.reading.formats import FORMATS, find_format
from tests.paths import PROJECT_DIRECTORY
from tests.reading.helpers import read_content
from tests.reading.writers import TAGS, write_matrix

MATRIX = np.random.default_rng(0).integers(1, 256, (12, 16))  # every format stores these integers exactly


def get_tag(file_format):
    return msgspec.to_builtins(file_format)["format"]


@pytest.fixture(params=FORMATS, ids=get_tag)
def file_format(request):
    return request.param


@pytest.fixture
def content(file_format):
    return write_matrix(get_tag(file_format), MATRIX)


def test_tags_and_modules_are_unique():
    assert sorted(map(get_tag, FORMATS)) == sorted(TAGS)
    assert len({type(each).__module__ for each in FORMATS}) == len(FORMATS)


def test_format_is_frozen(file_format):
    assert file_format.__struct_config__.frozen


def test_format_is_documented(file_format):
    assert (
        file_format.title.lower()
        in (PROJECT_DIRECTORY / "docs/reading.md").read_text(encoding="utf-8").lower()
    )


def test_example_is_dispatched_to_its_format(file_format, content):
    assert (find_format(content, is_text=False) or find_format(content, is_text=True)) is file_format


@pytest.mark.parametrize("compress", [bytes, gzip.compress], ids=["plain", "gzip"])
def test_example_yields_the_matrix(content, compress):
    np.testing.assert_array_equal(read_content(compress(content)).matrix, MATRIX)


@pytest.mark.parametrize("fraction", [0.1, 0.5, 0.9])
def test_truncated_content_is_rejected_or_yields_fewer_cells(file_format, content, fraction):
    try:
        reading = read_content(content[: int(len(content) * fraction)])
    except Problem:
        return
    assert file_format.is_text
    assert reading.matrix.size < MATRIX.size


def test_cell_limit_is_enforced(content, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELL_COUNT", 100)
    with pytest.raises(Problem, match="limit is 100 million"):
        read_content(content)


@pytest.mark.parametrize("tag", [tag for tag in TAGS if tag != "image"])
@settings(max_examples=6)
@given(row_count=st.integers(4, 30), column_count=st.integers(4, 30), seed=st.integers(0, 10**6))
def test_generated_matrix_round_trips(tag, row_count, column_count, seed):
    generator = np.random.default_rng(seed)
    matrix = generator.lognormal(3, 2, (row_count, column_count)).round(4) * generator.choice(
        [1, 1, -1], column_count
    )
    matrix = np.abs(matrix).round().astype(int) if tag in ("featurecounts", "star", "htseq") else matrix
    reading = read_content(write_matrix(tag, matrix))
    np.testing.assert_allclose(reading.table.get_numbers(reading.features), matrix, rtol=1e-12)
    assert reading.questions == []


@pytest.mark.parametrize("file_format", [each for each in FORMATS if each.is_text], ids=get_tag)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_is_read_as_windows_saves_it(content, encoding):
    converted = content.decode().replace("\n", "\r\n").encode(encoding)
    np.testing.assert_array_equal(read_content(converted).matrix, MATRIX)
