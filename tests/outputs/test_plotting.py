import numpy as np
import pytest

from pca_lens.outputs.plotting.colouring import build_legend
from pca_lens.outputs.plotting.images import ImageRenderer
from pca_lens.reading import Categories
from pca_lens.reading.table import ImageShape
from tests.outputs.traces import decode_image
from tests.samples import analyse_bundled


@pytest.mark.parametrize(("is_column_major", "order"), [(False, "C"), (True, "F")])
def test_a_row_is_rendered_in_row_or_column_major_order(is_column_major, order):
    row, renderer = np.arange(6.0), ImageRenderer(ImageShape(2, 3, 1), 0, 5, is_column_major)
    np.testing.assert_array_equal(decode_image(renderer.render_row(row)), 51 * row.reshape(2, 3, order=order))


def test_legend_pools_the_smallest_of_many_groups():
    legend = build_legend(Categories(np.arange(900) % 301 - 1, np.arange(300).astype(str).astype(object)))
    assert legend.names[10:] == ["290 other groups", "(missing)"]


def test_group_keeps_its_style_when_others_are_filtered_out():
    species = analyse_bundled("iris", rows="101-150").matrix.get_categories("species")
    assert build_legend(species).style_indices == [2]
