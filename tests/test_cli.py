import io
import json
import socket
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import psutil
import pytest
from click.testing import CliRunner

from pca_lens import __version__, cli, get_table
from pca_lens.analysis.variants.standard import StandardPca
from pca_lens.export.settings import Settings
from pca_lens.options import OPTION_TYPES
from pca_lens.outputs.tables import TABLES
from tests.browser.helpers import DASHBOARD_COMMAND, run_server
from tests.outputs.reference import ReferencePCA, assert_close, assert_table_close
from tests.samples import (
    analyse_content,
    compute_correlation_eigenvalues,
    convert_to_bytes,
    make_measurements,
)

CLEAN = make_measurements()


def invoke_command(command, directory, content, *arguments):
    (directory / "t.csv").write_bytes(convert_to_bytes(content))
    return CliRunner().invoke(
        command, [str(directory / "t.csv"), *map(str, arguments)], catch_exceptions=False
    )


@pytest.fixture
def run_report(tmp_path):
    return partial(invoke_command, cli.print_report, tmp_path)


@pytest.fixture
def run_table(tmp_path):
    return partial(invoke_command, cli.print_table, tmp_path)


def parse_csv(text):
    return pd.read_csv(io.StringIO(text), index_col=0)


def test_json_report(run_report):
    result = json.loads(run_report(CLEAN, "--json").stdout)
    np.testing.assert_allclose(
        result.pop("explained_variance"), compute_correlation_eigenvalues(CLEAN.iloc[:, :4])
    )
    assert np.shape(result.pop("components")) == (4, 4)
    assert sum(result.pop("explained_variance_ratio")) == pytest.approx(1)
    assert "Standardised" in result.pop("notes")[0]
    assert all(finding["kind"] and finding["text"] for finding in result.pop("findings"))
    assert result == {
        "reading": "Read 40 rows; 4 features (length, width, …); 1 label (site). Excluded nothing.",
        "preset": "measurements",
        "steps": [],
        "variant": "standard",
        "rows": 40,
        "features": list(CLEAN)[:4],
        "labels": ["site"],
        "scale": "standard",
        "convention": "r",
    }


def test_command_options_match_the_python_options(run_report):
    arguments = (
        "--label mass --keep site north --keep site east --scale none --missing-code 0 --leave-out 1 --flip 2"
    )
    study = analyse_content(
        CLEAN, labels=["mass"], keep=[["site", ["north", "east"]]], scale="none", leave_out="1", flip=[2]
    )
    assert (
        json.loads(run_report(CLEAN, "--json", *arguments.split()).stdout)["components"]
        == study.model.components.tolist()
    )
    assert OPTION_TYPES.keys() - {option.name for option in cli.print_report.params} == {"groups"}


def test_options_override_the_settings_file(run_report, tmp_path):
    (tmp_path / "s.json").write_bytes(
        Settings.from_study(analyse_content(CLEAN, scale="none", exclude=["mass"])).encode()
    )
    result = json.loads(
        run_report(CLEAN, "--json", "--settings", tmp_path / "s.json", "--scale", "pareto").stdout
    )
    assert (result["scale"], len(result["features"])) == ("pareto", 3)


def test_question_names_its_option(run_report):
    annotated = CLEAN.iloc[:, ::-1].rename(index="s{}".format).T.to_csv()
    assert "To change that: --transpose" in run_report(annotated).stdout


def test_report_starts_with_the_reading(run_report):
    frame = CLEAN.assign(flat=1.5, mass=CLEAN.mass.mask(CLEAN.index < 2, -99.9)).rename(index="s{}".format)
    content = "Harvest\n\n" + frame.to_csv(index_label="plot")
    result = run_report(content, "--missing-code=-99,9", "--exclude", "width", "--leave-out", "3")
    assert result.stdout.splitlines()[0] == (
        "Read 37 rows, one per “plot” (s3, s4, …); 3 features (length, depth, …); 1 label (site). Excluded "
        "2 incomplete rows, 1 filtered row, 1 non-data line, 1 column (width) and 1 feature in preprocessing."
    )


def test_long_format_can_be_kept(run_report):
    long = (
        CLEAN.iloc[:, :4]
        .rename(index="s{}".format)
        .reset_index()
        .melt("index")
        .assign(error=np.arange(160) / 7)
    )
    assert run_report(long).stdout.startswith("Read 40 rows, pivoted to one per “index”")
    assert run_report(long, "--no-pivot").stdout.startswith("Read 160 rows")


def test_html_report_never_overwrites_the_data(run_report, tmp_path):
    assert run_report(CLEAN, "--html", tmp_path / "r.html").exit_code == 0
    assert "Findings" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert run_report(CLEAN, "--html", tmp_path / "t.csv").exit_code == 1
    assert (tmp_path / "t.csv").read_bytes() == convert_to_bytes(CLEAN)


@pytest.mark.parametrize(
    ("content", "arguments"), [("", []), (CLEAN, ["--label", "nope"]), (CLEAN, ["--top", "0"])]
)
def test_invalid_input_gives_one_line_on_stderr(run_report, content, arguments):
    result = run_report(content, *arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)


def test_module_runs_the_command():
    assert __version__ in subprocess.check_output([sys.executable, "-m", "pca_lens", "--version"], text=True)


def test_port_in_use_gives_a_message():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        process = subprocess.run(
            [*DASHBOARD_COMMAND, str(port)], capture_output=True, text=True, timeout=60, check=False
        )
    assert process.returncode != 0
    assert f"Port {port} is not available" in process.stderr
    assert "Traceback" not in process.stderr


def test_server_listens_on_loopback_only():
    with run_server() as (_, process):
        listening = [
            each.laddr.ip for each in psutil.Process(process.pid).net_connections() if each.status == "LISTEN"
        ]
    assert listening == ["127.0.0.1"]


def test_table_prints_csv_with_the_index_first_and_notes_on_stderr(run_table):
    frame = CLEAN.rename(index="plot {}".format)
    result = run_table(
        frame.to_csv(index_label="name"),
        "scores:n_components=2",
        "--step",
        "sqrt",
        "--step",
        "log",
        "--leave-out",
        "1",
    )
    expected = ReferencePCA(np.log(np.sqrt(frame.iloc[1:, :4]))).scores[["PC1", "PC2"]]
    assert_table_close(parse_csv(result.stdout), expected)
    assert not result.stdout_bytes.startswith(b"\xef\xbb\xbf")
    assert "“plot 0”" in result.stderr


@pytest.mark.parametrize(
    "name", [each.get_name() for each in TABLES if each.requires <= StandardPca.capabilities]
)
def test_table_prints_the_values_of_get_table(run_table, name):
    expected = get_table(analyse_content(CLEAN, labels=["mass"]), name)
    actual = parse_csv(run_table(CLEAN, name, "--label", "mass").stdout)
    assert (actual.index.name, list(actual.columns)) == (expected.index.name, list(expected.columns))
    assert_close(actual.select_dtypes(["number", "bool"]), expected.select_dtypes(["number", "bool"]))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score"], "Did you mean “scores”"),
        (["scores:n_components=9"], "from 1 to 4"),
        (["scores:k=2"], "“k”"),
        (["scores", "--flip", "9"], "PC9"),
    ],
)
def test_invalid_table_request_gives_one_line_on_stderr(run_table, arguments, message):
    result = run_table(CLEAN, *arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr


@pytest.mark.parametrize("arguments", [["report"], ["table", "eigenvalues"]], ids=["report", "table"])
def test_subcommand_runs_as_a_process_and_exits(tmp_path, arguments):
    (tmp_path / "t.csv").write_bytes(convert_to_bytes(CLEAN))
    command = [sys.executable, "-m", "pca_lens", arguments[0], tmp_path / "t.csv", *arguments[1:]]
    assert b"PC4" in subprocess.check_output(command, timeout=120)
