"""The manual's examples run, and its lists are complete."""

import doctest
import re
import shlex
import shutil
from urllib.parse import parse_qsl, urlsplit

import pytest
from click.testing import CliRunner

from pca_lens import cli
from pca_lens.analysis.variants import VARIANTS
from pca_lens.export.settings import Settings
from pca_lens.options import OPTION_TYPES
from pca_lens.outputs.figures import FIGURES
from pca_lens.outputs.tables import TABLES
from pca_lens.preprocessing.steps import STEPS
from pca_lens.project import Project
from pca_lens.reading.bundled import DATASETS
from pca_lens.ui.query_params import apply_query
from pca_lens.ui.session_state import Session
from tests.paths import PROJECT_DIRECTORY

DOCUMENTS = [PROJECT_DIRECTORY / "README.md", *sorted((PROJECT_DIRECTORY / "docs").rglob("*.md"))]
COMMANDS = {"report": cli.print_report, "table": cli.print_table, "apply": cli.apply_model}


def read_document(name):
    return (PROJECT_DIRECTORY / "docs" / f"{name}.md").read_text(encoding="utf-8")


def get_example_lines(name, language):
    blocks = re.findall(rf"```{language}\n(.*?)```", read_document(name), re.DOTALL)
    assert blocks
    return "".join(blocks).splitlines()


@pytest.mark.parametrize(
    "name",
    [
        "python",
        "figures",
        *sorted(f"presets/{file.stem}" for file in DOCUMENTS if file.parent.name == "presets"),
    ],
)
def test_python_examples_pass_doctest(name, monkeypatch):
    monkeypatch.chdir(PROJECT_DIRECTORY)
    failed, attempted = doctest.testfile(f"docs/{name}.md", module_relative=False, encoding="utf-8")
    assert attempted
    assert not failed


@pytest.mark.parametrize(
    "line",
    [
        line
        for name in ("quick-start", "command", "presets", "variants", "sensitivity")
        for line in get_example_lines(name, "sh")
    ],
)
def test_command_examples_run(line, tmp_path, monkeypatch):
    shutil.copytree(PROJECT_DIRECTORY / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    _, name, *arguments = shlex.split(line.partition(" > ")[0], comments=True)
    result = CliRunner().invoke(COMMANDS[name], arguments)
    assert result.exit_code == 0, result.output
    assert {"report": "variance", "table": ","}[name] in result.stdout


def test_example_link_opens_its_view():
    session = Session()
    apply_query(session, dict(parse_qsl(urlsplit(get_example_lines("pages", "text")[0]).query)), "projection")
    assert session.messages == []
    assert (session.dataset, session.options.fitting.flip) == ("wine", (1,))


def test_example_settings_load():
    project = Project().update(Settings.decode(get_example_lines("saving", "json")[0].encode()).choices)
    assert project.to_dict() == {"transform": "log", "flip": (2,), "scores.y": 3}


def test_saving_examples_run(tmp_path, monkeypatch):
    shutil.copytree(PROJECT_DIRECTORY / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    results = doctest.testfile(str(PROJECT_DIRECTORY / "docs" / "saving.md"), False, encoding="utf-8")
    assert (results.attempted > 0, results.failed) == (True, 0)
    for line in get_example_lines("saving", "sh"):
        _, name, *arguments = shlex.split(line.partition(" > ")[0])
        assert CliRunner().invoke(COMMANDS[name], arguments).exit_code == 0


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        (
            "command",
            [
                flag
                for command in COMMANDS.values()
                for each in command.params
                for flag in each.opts + each.secondary_opts
                if flag.startswith("-")
            ],
        ),
        ("python", OPTION_TYPES),
        ("pages", DATASETS),
        (
            "pages",
            [
                f"/{page.stem}"
                for page in (PROJECT_DIRECTORY / "pages").glob("*.py")
                if page.stem != "overview"
            ],
        ),
    ],
)
def test_every_public_name_is_listed(name, terms):
    assert terms
    assert [term for term in terms if not re.search(f"`{term}[` ]", read_document(name))] == []


def test_links_and_anchors_resolve():
    pattern = re.compile(r"\]\(([^)#]*)#?([^)]*)\)")
    links = [
        (page, *link) for page in DOCUMENTS for link in pattern.findall(page.read_text(encoding="utf-8"))
    ]
    assert links
    for page, file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize(
    "registry", [STEPS, VARIANTS, TABLES, FIGURES], ids=["steps", "variants", "tables", "figures"]
)
def test_every_registry_entry_is_listed(registry):
    manual = "".join(file.read_text(encoding="utf-8") for file in DOCUMENTS)
    names = [spec_type.get_name() for spec_type in registry]
    assert [name for name in names if not re.search(f"`{name}[`:]", manual)] == []
