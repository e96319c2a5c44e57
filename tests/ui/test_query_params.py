from urllib.parse import parse_qsl

import pytest

from pca_lens.outputs.figures.outliers import OutlierPlot
from pca_lens.outputs.figures.scores import ScorePlot
from pca_lens.reading import Source
from pca_lens.ui.query_params import apply_query, encode_query
from pca_lens.ui.session_state import Session
from tests.paths import PAGE_NAMES
from tests.samples import analyse_bundled, convert_to_bytes, make_measurements


def open_query(query, page_name):
    session = Session()
    apply_query(session, dict(parse_qsl(query)), page_name)
    return session


@pytest.mark.parametrize("page_name", PAGE_NAMES)
def test_project_round_trips_through_the_url_of_each_page(page_name):
    cultivars = analyse_bundled("wine").matrix.get_categories("cultivar").present_levels
    options = {
        "scale": "none",
        "flip": (2,),
        "keep": (("cultivar", tuple(cultivars[:2])),),
        "rows": "5-99",
        "steps": ("log", "top:count=9"),
    }
    views = {
        "scores.y": 3,
        "scores.z": 4,
        "scores.level": 0.5,
        "outliers.level": 0.99,
        "outliers.n_components": 4,
        "loadings.n_components": 5,
        "correlation_circle.y": 5,
        "display.colour": "proline",
    }
    sender = Session()
    sender.update({"dataset": "wine", **options, **views})
    receiver = open_query(encode_query(sender, page_name), page_name)
    assert (receiver.dataset, receiver.project.to_dict(), receiver.messages) == ("wine", options | views, [])


@pytest.mark.parametrize(
    ("page_name", "expected"), [("projection", (0.99, 0.95)), ("outliers", (0.95, 0.99))]
)
def test_short_name_sets_only_the_view_of_its_page(page_name, expected):
    project = open_query("level=0.99", page_name).project
    assert (project.get_view(ScorePlot).level, project.get_view(OutlierPlot).level) == expected


def test_invalid_parameter_does_not_discard_the_valid_ones():
    session = open_query("dataset=wine&scale=big&x=3&y=99", "projection")
    assert (session.project.to_dict(), len(session.messages)) == ({"scores.x": 3}, 2)


def test_settings_of_an_upload_stay_out_of_the_url():
    session = Session()
    session.open_upload(Source.of("table.csv", convert_to_bytes(make_measurements())))
    session.update({"colour": "mass"})
    assert encode_query(session, "overview") == "dataset=upload"
