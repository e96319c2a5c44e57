"""The command-line form of the options, which `report` and `table` share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from pca_core import Convention, Scale
from pca_lens.analysis.variants import VARIANTS
from pca_lens.options import Rotation
from pca_lens.preprocessing.missing_codes import parse_missing_codes
from pca_lens.preprocessing.options import MissingMethod, Normalisation, Transform
from pca_lens.preprocessing.presets import PRESETS
from pca_lens.preprocessing.steps import STEPS
from pca_lens.reading.options import Decimal, Separator
from pca_lens.specs import Spec, get_literal_values

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _define_choice(alias: object) -> click.Choice[str]:
    return click.Choice(get_literal_values(alias), case_sensitive=False)


def _describe_specs(spec_types: Iterable[type[Spec]]) -> str:
    names = ", ".join(spec_type.get_name() for spec_type in spec_types)
    return f"NAME[:key=value,...], where NAME is one of: {names}."


_OPTIONS = (
    click.option("--settings", type=EXISTING_FILE, help="Apply saved settings. Other options override them."),
    click.option("--metadata", type=EXISTING_FILE, help="A table of labels, joined on the row names."),
    click.option(
        "--preset",
        type=click.Choice([preset.get_name() for preset in PRESETS], case_sensitive=False),
        help="The data type, which sets the steps and the scale. Default: detected.",
    ),
    click.option("--scale", type=_define_choice(Scale), help="Default: the preset's."),
    click.option(
        "--convention", type=_define_choice(Convention), help="Whether n or n-1 divides. Default: r."
    ),
    click.option("--variant", metavar="SPEC", help=_describe_specs(VARIANTS)),
    click.option("--flip", type=int, multiple=True, metavar="N", help="Reverse the sign of component N."),
    click.option("--rotation", type=_define_choice(Rotation), help="Rotate the leading components."),
    click.option("--n-rotated", type=int, metavar="N", help="How many to rotate. Default: as recommended."),
    click.option(
        "--component-name", "component_names", multiple=True, metavar="NAME", help="Name the next component."
    ),
    click.option("--clusters", type=int, metavar="N", help="Add a label with N clusters."),
    click.option("--cluster-components", type=int, metavar="N", help="Default: the retained components."),
    click.option(
        "--keep-cluster", "keep_clusters", type=int, multiple=True, metavar="N", help="Keep cluster N."
    ),
    click.option("--sheet", metavar="NAME", help="The sheet or object. Default: the largest."),
    click.option("--encoding", metavar="NAME", help="Such as cp1250 or shift_jis."),
    click.option("--separator", type=_define_choice(Separator)),
    click.option("--decimal", type=_define_choice(Decimal)),
    click.option("--skip-rows", type=int, metavar="N", help="Lines above the header."),
    click.option("--header-rows", type=int, metavar="N", help="0 if the columns have no names."),
    click.option("--transpose/--no-transpose", default=None, help="Whether the samples are in the columns."),
    click.option("--pivot", metavar="COL", help="Pivot a table in long format on this column of values."),
    click.option("--no-pivot", is_flag=True, help="Keep a table in long format as it is."),
    click.option(
        "--answer-scales/--no-answer-scales", default=None, help="Whether answers in words are numbers."
    ),
    click.option("--keep-totals", is_flag=True, default=None, help="Keep rows that sum up the others."),
    click.option("--merge-case", is_flag=True, default=None, help="Merge groups that differ in letter case."),
    click.option("--patch", type=int, metavar="N", help="Cut a photo into N x N patches, not rows."),
    click.option("--feature", "features", multiple=True, metavar="COL", help="Use a column as a feature."),
    click.option("--label", "labels", multiple=True, metavar="COL", help="Use a column as a label."),
    click.option("--exclude", multiple=True, metavar="COL", help="Exclude a column."),
    click.option("--row-names", metavar="COL", help="The column that names the rows."),
    click.option("--subject", metavar="COL", help='The id of subjects with repeated rows, or "" for none.'),
    click.option("--rows", metavar="LIST", help='Keep rows by number or name, such as "1-50, 61".'),
    click.option("--leave-out", metavar="LIST", help="Exclude rows by number or name."),
    click.option("--keep", nargs=2, multiple=True, metavar="COL GROUP", help="Keep the rows of a group."),
    click.option(
        "--range",
        "ranges",
        type=(str, float, float),
        multiple=True,
        metavar="COL LOW HIGH",
        help="Keep a range.",
    ),
    click.option(
        "--missing",
        type=_define_choice(MissingMethod),
        help="Drop incomplete rows, impute, or correlate pairwise.",
    ),
    click.option(
        "--missing-code",
        "missing_codes",
        multiple=True,
        metavar="VALUE",
        help="A code for missing.",
    ),
    click.option("--no-missing-codes", is_flag=True, help="Keep numbers such as -999 as they are."),
    click.option("--step", "steps", multiple=True, metavar="SPEC", help=_describe_specs(STEPS)),
    click.option(
        "--normalise", type=_define_choice(Normalisation), help="Give each row the same total, or SNV."
    ),
    click.option(
        "--transform", type=_define_choice(Transform), help="log1p is ln(1 + x), log2p1 is log2(1 + x)."
    ),
    click.option("--top", type=int, metavar="N", help="Keep the N most variable features."),
    click.option("--images/--no-images", default=None, help="Whether each row is an image."),
    click.option("--image-width", type=int, metavar="N"),
)


def add_analysis_options(command: Callable[..., None]) -> Callable[..., None]:
    for add_option in reversed(_OPTIONS):
        command = add_option(command)
    return command


def convert_arguments(arguments: dict[str, Any]) -> dict[str, Any]:
    """Return the options that were given on the command line, by their names in Python."""
    kept_levels: dict[str, list[str]] = {}
    for column, level in arguments["keep"]:
        kept_levels.setdefault(column, []).append(level)
    values = arguments | {"keep": tuple(kept_levels.items()), "no_missing_codes": None, "no_pivot": None}
    values["missing_codes"] = parse_missing_codes(" ".join(arguments["missing_codes"]))
    values["pivot"] = "" if arguments["no_pivot"] else arguments["pivot"]
    options = {name: value for name, value in values.items() if value not in (None, ())}
    return options | {"missing_codes": ()} if arguments["no_missing_codes"] else options
