import io
import re
import zipfile

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from pca_lens import analyse, cli
from pca_lens.export.project_file import encode_project
from pca_lens.notes import Problem
from pca_lens.paths import COURSE_VARIABLE
from pca_lens.project import Project
from pca_lens.reading import Source
from pca_lens.teaching.answers import TableQuery
from pca_lens.teaching.course import get_course, get_lessons
from pca_lens.teaching.lesson_file import LessonStep, format_header, format_step, parse_lesson
from pca_lens.ui.authoring import build_view, encode_course
from pca_lens.ui.lesson_steps import check_lesson, explain_step
from pca_lens.ui.query_params import encode_parameters
from pca_lens.ui.session_state import Session
from tests.paths import PROJECT_DIRECTORY
from tests.samples import convert_to_bytes, make_measurements
from tests.ui.test_query_params import open_query

LESSON = '''version = 1
title = "Week 1"

[[step]]
view = "overview?dataset=Field_Trip.csv"
text = """
[[step]]
view = "only prose"
"""

[[step]]
view = "projection?dataset=Field_Trip.csv&y=3"
question = "How large is it?"
answer = { table = "eigenvalues", row = "PC1", column = "eigenvalue" }
tolerance = 0.01
explanation = "It is {answer:.2f} of {total}."
values.total = { table = "eigenvalues", column = "eigenvalue", reduce = "sum" }
'''


@pytest.fixture
def directory(tmp_path, monkeypatch):
    directory = tmp_path / "course"
    (directory / "private").mkdir(parents=True)
    for name in ("Field_Trip.csv", "private/grades.csv", "../outside.csv", ".hidden.csv", "notes.md"):
        (directory / name).write_bytes(convert_to_bytes(make_measurements()))
    (directory / "week1.toml").write_text(LESSON)
    monkeypatch.setenv(COURSE_VARIABLE, str(directory))
    return directory


@pytest.mark.parametrize(
    ("old", "new", "line_number", "expected"),
    [
        ("version = 1", "\nversion = 2\nnovelty = 1", 2, "Upgrade"),
        ("version = 1", "", 1, "version"),
        ('"Week 1"', "Week 1", 2, "Invalid value"),
        ('text = """', 'prose = """', 6, "prose"),
        ('view = "projection?dataset=Field_Trip.csv&y=3"', "", 11, "view"),
        ("projection?", "projections?", 12, "Did you mean “projection”"),
        ("Trip.csv&y=3", "Trip.tsv", 12, "Unknown data set"),
        ("dataset=Field_Trip.csv&y=3", "y=3", 12, "no data set"),
        ("y=3", "y=30", 12, "does not allow"),
        ("y=3", "scale=big", 12, "scale=big"),
        ('"eigenvalues", row', '"eigenvalue", row', 14, "Unknown table"),
        ('"PC1"', '"PC99"', 14, "Unknown row"),
        ('"eigenvalues", row = "PC1", column = "eigenvalue"', '"scores"', 14, "limit is 30"),
        ("0.01", "-1", 15, ">= 0"),
        ("{total}", "{sum}", 16, "Unknown value"),
        ('"sum"', '"eval"', 17, "eval"),
        ('"eigenvalue", reduce', '"size", reduce', 17, "Unknown column"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_error_in_a_lesson_has_its_line(directory, old, new, line_number, expected, newline):
    with pytest.raises(Problem, match=rf"^a.toml, line {line_number}: .*{expected}"):
        check_lesson(parse_lesson("a.toml", LESSON.replace(old, new).replace("\n", newline)))


def test_placeholder_is_no_expression(directory):
    step = parse_lesson("a.toml", LESSON.replace("{answer:.2f}", "{answer.__class__}")).steps[1]
    assert explain_step(step) == "It is {answer.__class__} of 4."


@given(st.text().filter(lambda text: "\r" not in text))
def test_written_step_is_read_back(text):
    step = LessonStep(text, text, text, TableQuery(text, (text, 1), text), 0.5)
    assert parse_lesson("a.toml", format_header(text) + 2 * format_step(step)).steps == (step, step)


def test_course_is_listed_beside_the_built_in_lessons(directory):
    assert list(get_course().data_files) == ["Field_Trip.csv"]
    assert list(get_lessons()) == ["week1.toml", "iris", "svd", "by-hand", "digits"]
    session = open_query("lesson=week1.toml&step=2", "overview")
    assert (session.dataset, session.requested_page) == ("Field_Trip.csv", "projection")
    assert session.project.to_dict() == {"scores.y": 3, "display.lesson": "week1.toml", "display.step": 2}


@pytest.mark.parametrize("parameter", ["dataset", "lesson"])
@pytest.mark.parametrize("name", ["../outside.csv", "{}/../outside.csv", "private/grades.csv", ".hidden.csv"])
def test_url_reaches_no_unlisted_file(directory, parameter, name):
    session = open_query(f"{parameter}={name.format(directory)}", "overview")
    assert (session.dataset, len(session.messages)) == ("iris", 1)


def test_symbolic_link_out_of_the_course_is_rejected(directory):
    (directory / "link.csv").symlink_to(directory.parent / "outside.csv")
    with pytest.raises(Problem, match="outside the course"):
        get_course()


def test_link_to_a_project_file_is_relative_to_its_settings(directory):
    saved = Project().update({"scale": "none", "transform": "none", "scores.y": 3})
    study = analyse(directory / "Field_Trip.csv", saved.options)
    (directory / "trip.pcalens").write_bytes(encode_project(study, saved))
    assert open_query("dataset=trip.pcalens", "overview").project == saved
    changed = saved.update({"scale": None, "scores.x": 2})
    parameters = encode_parameters(changed, "trip.pcalens", "projection")
    assert parameters == {"dataset": "trip.pcalens", "x": "2", "unset": "scale"}
    assert open_query("dataset=trip.pcalens&x=2&unset=scale", "projection").project == changed


def test_command_does_not_start_with_an_invalid_lesson(directory, monkeypatch):
    monkeypatch.setattr(cli, "run_streamlit", lambda _: pytest.fail("the server started"))
    (directory / "week1.toml").write_text(LESSON.replace("PC1", "PC0"))
    result = CliRunner().invoke(cli.open_dashboard, ["--course", str(directory)])
    assert result.exit_code == 1
    assert "week1.toml, line 14: Unknown row" in result.output


def test_lesson_in_the_manual_is_valid():
    manual = (PROJECT_DIRECTORY / "docs" / "teaching.md").read_text(encoding="utf-8")
    lesson = parse_lesson("manual.toml", re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1])
    assert explain_step(lesson.steps[0]) == "It is 99.8%, nearly all of it from proline."


def test_upload_with_metadata_travels_in_the_course_as_a_project_file(directory, monkeypatch):
    table = make_measurements().assign(name=[f"plant {index}" for index in range(40)])
    metadata = Source.of("sites.csv", convert_to_bytes(table[["name", "site"]]))
    session = Session()
    session.open_upload(
        Source((("plants.csv", convert_to_bytes(table.drop(columns="site"))),), metadata=metadata)
    )
    session.update({"scale": "none", "keep": [["site", [table["site"][0]]]]})
    session.page = "projection"
    step = LessonStep(build_view(session), answer=TableQuery("feature_summary", "mass", "mean"))
    lesson = parse_lesson("a.toml", format_header("Plants") + format_step(step))
    zipfile.ZipFile(io.BytesIO(encode_course(lesson, [session.workspace.source]))).extractall(
        directory.parent / "new"
    )
    monkeypatch.setenv(COURSE_VARIABLE, str(directory.parent / "new"))
    expected = table.groupby("site")["mass"].mean()[table["site"][0]]
    assert explain_step(get_lessons()["plants.toml"].steps[0]) == f"The answer is {expected:.6g}."
