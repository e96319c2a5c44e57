"""The pca-lens command: open the dashboard, print a report or a table, or score new rows."""

import atexit
import gc
import importlib
import json
import os
import re
import socket
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import click

from pca_lens import __version__
from pca_lens.cli_options import EXISTING_FILE, add_analysis_options, convert_arguments
from pca_lens.notes import Problem, explain_memory_errors
from pca_lens.paths import (
    APP_DIRECTORY,
    COURSE_VARIABLE,
    DEFAULT_MEMORY_LIMIT_GB,
    FILE_VARIABLE,
    LOOPBACK_ADDRESSES,
    MEMORY_VARIABLE,
)
lazy from pca_lens.analysis import Study, analyse
lazy from pca_lens.export.container import MODEL_FORMAT, PROJECT_FORMAT
lazy from pca_lens.export.model_file import describe_stored_rows, encode_model, load_model
lazy from pca_lens.export.project_file import decode_project
lazy from pca_lens.export.report import build_report
lazy from pca_lens.export.settings import Settings
lazy from pca_lens.export.settings_transfer import apply_settings
lazy from pca_lens.export.spreadsheets import encode_csv
lazy from pca_lens.export.summary import (
    build_json_summary,
    build_text_summary,
    format_note,
    remove_control_characters,
)
lazy from pca_lens.outputs.control_chart import ScoredBatch
lazy from pca_lens.outputs.tables import TABLES
lazy from pca_lens.project import Project
lazy from pca_lens.reading import Source
lazy from pca_lens.reading.metadata import read_labelled_table
lazy from pca_lens.specs import parse_spec
lazy from pca_lens.teaching.course import get_course
lazy from pca_lens.ui.lesson_steps import check_course
lazy from pca_lens.ui.streamlit_internals import run_streamlit

_OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)
_CONTEXT_SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


def main() -> None:
    name = sys.argv[1] if sys.argv[1:] else ""
    if command := {"report": print_report, "table": print_table, "apply": apply_model}.get(name):
        # The process is short-lived, and garbage collection over pandas and scipy would only delay it.
        gc.disable()
        atexit.register(gc.freeze)
        command(sys.argv[2:], f"pca-lens {name}")
    else:
        open_dashboard(prog_name="pca-lens")


@click.command(
    context_settings=_CONTEXT_SETTINGS,
    epilog="Without a browser: pca-lens report --help, pca-lens table --help, pca-lens apply --help",
)
@click.argument("file", type=EXISTING_FILE, required=False)
@click.option(
    "--course",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Serve the tables, projects and lessons in this directory to every visitor.",
)
@click.option("--public-url", metavar="URL", help="The address under which a reverse proxy serves it.")
@click.option("--port", type=click.IntRange(1, 65535), help="Default: 8501, or the next free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 serves your whole network.")
@click.option(
    "--max-memory",
    type=click.FloatRange(0, min_open=True),
    metavar="GB",
    help=f"For the uploads of all visitors together. Default: {DEFAULT_MEMORY_LIMIT_GB} on a network.",
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.version_option(__version__)
def open_dashboard(
    file: Path | None,
    course: Path | None,
    public_url: str | None,
    port: int | None,
    host: str,
    max_memory: float | None,
    no_browser: bool,
) -> None:
    """Open the PCA Lens dashboard, on FILE if one is given."""
    if file:
        os.environ[FILE_VARIABLE] = str(file.resolve())
    if course:
        _load_course(course)
    if max_memory:
        os.environ[MEMORY_VARIABLE] = str(max_memory)
    arguments = ["run", str(APP_DIRECTORY / "app.py"), f"--server.address={host}"]
    if port:
        arguments.append(f"--server.port={port}")
    if no_browser or public_url:
        arguments.append("--server.headless=true")
    if public_url:
        arguments += _build_proxy_arguments(public_url)
    elif host not in LOOPBACK_ADDRESSES:
        displayed_host = socket.gethostname() if host in ("0.0.0.0", "::") else host
        arguments += ["--server.allowedHosts=*", f"--browser.serverAddress={displayed_host}"]
    run_streamlit(arguments)


def _load_course(directory: Path) -> None:
    """Check every lesson before the server starts, and list what the visitors get."""
    os.environ[COURSE_VARIABLE] = str(directory.resolve())
    with _convert_errors():
        check_course()
    if not (names := [*get_course().data_files, *get_course().lessons]):
        raise click.ClickException(f"{directory} holds no table, project or lesson.")
    click.echo(remove_control_characters(f"Every visitor can open: {', '.join(names)}").encode())


def _build_proxy_arguments(public_url: str) -> list[str]:
    if not (match := re.fullmatch(r"https?://([\w.-]+)(?::\d+)?((?:/[\w.~-]+)*)/?", public_url, re.ASCII)):
        raise click.BadParameter("expected a URL such as https://example.org/pca/", param_hint="--public-url")
    hostname, path = match.groups()
    return [
        *(f"--server.allowedHosts={name}" for name in (hostname, "localhost", "127.0.0.1")),
        f"--server.baseUrlPath={path.strip('/')}",
        f"--browser.serverAddress={hostname}",
    ]


@click.command(context_settings=_CONTEXT_SETTINGS)
@click.argument("file", type=EXISTING_FILE)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--html", type=_OUTPUT_FILE, help="Write the report to this file.")
@click.option("--save-model", "model_path", type=_OUTPUT_FILE, help="Write the model, for pca-lens apply.")
@add_analysis_options
def print_report(
    file: Path, as_json: bool, html: Path | None, model_path: Path | None, **arguments: Any
) -> None:
    """Print the PCA of FILE. Options that take a column, a group, a code or a step can be repeated."""
    inputs = list(filter(None, [file, arguments["metadata"], arguments["settings"]]))
    for flag, output in (("--html", html), ("--save-model", model_path)):
        if output and output.exists() and any(map(output.samefile, inputs)):
            raise click.ClickException(f"{flag} names an input file, which would be overwritten.")
    with _convert_errors():
        # The findings need this slow import, which can proceed while the file is parsed.
        threading.Thread(target=importlib.import_module, args=["scipy.special"]).start()
        study, project = _analyse_file(file, **arguments)
        if html:
            html.write_text(build_report(study, project), encoding="utf-8")
        if model_path:
            _print_messages(filter(None, [describe_stored_rows(study)]))
            model_path.write_bytes(encode_model(study))
        # As bytes, since a redirected stream on Windows or under an ASCII locale cannot encode every name.
        click.echo((json.dumps(build_json_summary(study)) if as_json else build_text_summary(study)).encode())


@click.command(context_settings=_CONTEXT_SETTINGS)
@click.argument("file", type=EXISTING_FILE)
@click.argument("name", metavar="NAME[:key=value,...]")
@add_analysis_options
def print_table(file: Path, name: str, **arguments: Any) -> None:
    """Print one table of the PCA of FILE as CSV, such as scores:n_components=2 or eigenvalues."""
    with _convert_errors():
        spec = parse_spec(name, TABLES, "table")
        study, _ = _analyse_file(file, **arguments)
        content = encode_csv(spec.build(study), with_bom=False)
    _print_messages(map(format_note, study.notes))
    _print_csv(content)


@click.command(context_settings=_CONTEXT_SETTINGS)
@click.argument("model", type=EXISTING_FILE)
@click.argument("file", type=EXISTING_FILE)
def apply_model(model: Path, file: Path) -> None:
    """Score the rows of FILE with the saved MODEL, and print their scores and verdicts as CSV."""
    with _convert_errors():
        batch = ScoredBatch.from_source(load_model(model), Source.at(file))
        content = encode_csv(batch.table, with_bom=False)
    _print_messages([*batch.rows.rejections, batch.describe_verdict()])
    _print_csv(content)


def _print_messages(messages: Iterable[str]) -> None:
    for message in messages:
        click.echo(remove_control_characters(message).encode(), err=True)


def _print_csv(content: bytes) -> None:
    click.echo(
        remove_control_characters(content.decode()).encode() if sys.stdout.isatty() else content, nl=False
    )


def _analyse_file(
    file: Path, settings: Path | None, metadata: Path | None, **arguments: Any
) -> tuple[Study, Project | None]:
    """Return the study, and the chart settings that a project file or `settings` holds."""
    source, project = Source.at(file), None
    if MODEL_FORMAT.matches(content := source.files[0][1]):
        raise Problem("This is a model file. Score new rows with it by pca-lens apply MODEL FILE.")
    if PROJECT_FORMAT.matches(content):
        saved = decode_project(content)
        source, project = saved.source, saved.build_project(cache(partial(analyse, saved.source)))
    if metadata:
        source = replace(source, metadata=Source.at(metadata))
    overrides = convert_arguments(arguments)
    if settings:
        read_table = cache(partial(read_labelled_table, source))
        applied = apply_settings(
            Settings.decode(settings.read_bytes()),
            source.digest,
            lambda options: read_table(options.update(overrides).reading),
        )
        _print_messages([applied.describe_applied(), *applied.differences])
        project = applied.project
    return analyse(source, project.options if project else None, **overrides), project


@contextmanager
def _convert_errors() -> Iterator[None]:
    try:
        with explain_memory_errors():
            yield
    except (Problem, OSError) as error:
        raise click.ClickException(str(error)) from error
