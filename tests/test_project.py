import pytest

from pca_lens.notes import Problem
from pca_lens.outputs.figures.outliers import OutlierPlot
from pca_lens.outputs.figures.scores import ScorePlot
from pca_lens.project import SETTING_TYPES, Project, qualify_name, shorten_name
from pca_lens.views import VIEWS
from tests.paths import PAGE_NAMES


def test_ellipse_and_outlier_levels_are_independent():
    project = Project().update({"scores.level": 0.5})
    assert project.get_view(OutlierPlot).level == 0.95
    project = project.update({"outliers.level": 0.99})
    assert (project.get_view(ScorePlot).level, project.get_view(OutlierPlot).level) == (0.5, 0.99)


def test_update_returns_a_new_value_and_none_restores_a_default():
    first = Project().update({"scale": "none", "scores.x": 3})
    second = first.update({"scores.y": 4})
    assert first.to_dict() == {"scale": "none", "scores.x": 3}
    assert Project().update(second.to_dict()) == second
    assert second.update(dict.fromkeys(second.to_dict())) == Project()


def test_views_inherit_the_shared_colour_unless_they_have_their_own():
    project = Project().update({"colour": "site", "outliers.colour": "mass"})
    assert (project.get_view(ScorePlot).colour, project.get_view(OutlierPlot).colour) == ("site", "mass")


@pytest.mark.parametrize("changes", [{"scores.levle": 0.5}, {"sacle": "none"}, {"scores.level": 2}], ids=str)
def test_invalid_setting_is_rejected(changes):
    with pytest.raises(Problem, match=r"levle|sacle|level"):
        Project().update(changes)


@pytest.mark.parametrize("page_name", PAGE_NAMES)
def test_short_names_are_unambiguous(page_name):
    assert [qualify_name(shorten_name(name, page_name), page_name) for name in SETTING_TYPES] == list(
        SETTING_TYPES
    )


def test_each_view_has_a_unique_name_and_an_existing_page():
    assert len({view_type.get_name() for view_type in VIEWS}) == len(VIEWS)
    assert {view_type.page for view_type in VIEWS} <= {"", *PAGE_NAMES}
