import re

import numpy as np
import pytest

from pca_lens.project import Project
from pca_lens.ui.handout import build_handout
from tests.samples import analyse_content, encode_image, make_markup_table, make_measurements


def list_components(handout):
    return re.findall(r'<section data-component="(\w+)"', handout)


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("a,b\n1,2\n2,5\n4,4\n", {}, ["player", "animation", "playground"]),
        (make_measurements(), {"variant": "kernel"}, ["playground"]),
        (
            encode_image(np.random.default_rng(0).integers(0, 256, (24, 20, 3))),
            {"patch": 4},
            ["player", "animation", "decoder", "playground"],
        ),
    ],
    ids=["tiny", "kernel", "photo"],
)
def test_handout_has_the_components_that_the_study_supports(content, options, expected):
    assert list_components(build_handout(analyse_content(content, **options), Project())) == expected


def test_names_in_the_data_stay_text():
    handout = build_handout(analyse_content(make_markup_table()), Project())
    own_markup = handout[: handout.rindex("</section>")]
    assert [markup for markup in ("<b>x", "<i>") if markup in own_markup] == []
    assert own_markup.count("</script>") == own_markup.count("<script ")
