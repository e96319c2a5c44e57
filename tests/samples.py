"""Small generated tables, and shortcuts that analyse them."""

import io

import numpy as np
import pandas as pd
from PIL import Image

from pca_lens.analysis import analyse
from pca_lens.reading import Source
from pca_lens.reading.bundled import DATASETS, load_bundled_source

# Text that a spreadsheet, HTML, Markdown, Plotly or a generated script would interpret unless it is escaped.
MARKUP_STRINGS = [
    "=1+1",
    "<b>x</b>",
    "![a](b)",
    "%{x}",
    "</script>",
    "say \"hi\" 'there'",
    "two\nlines",
    "@a :smile:",
]


def make_measurements(n=40, p=4, seed=0):
    """Return `n` rows of `p` correlated features on different scales, and the three-level label `site`."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(n, 2)) @ rng.normal(size=(2, p)) + 0.5 * rng.normal(size=(n, p))
    values = (values + 12 + np.arange(n)[:, None] % 3) * rng.uniform(1, 9, p)
    names = (
        ["length", "width", "depth", "mass", "heat", "speed"][:p] if p <= 6 else [f"f{j}" for j in range(p)]
    )
    return pd.DataFrame(values.round(3), columns=names).assign(site=np.resize(["north", "south", "east"], n))


def make_markup_table():
    """Return a table whose feature names, row names and label levels are MARKUP_STRINGS."""
    frame = make_measurements(24, len(MARKUP_STRINGS)).set_axis([*MARKUP_STRINGS, "<i>kind</i>"], axis=1)
    frame["<i>kind</i>"] = np.resize(MARKUP_STRINGS, 24)
    frame.insert(0, "=name", [f"{text} {row}" for row, text in enumerate(np.resize(MARKUP_STRINGS, 24))])
    return frame


def convert_to_bytes(content):
    """Return a DataFrame as CSV, a string as UTF-8, and bytes unchanged."""
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False, lineterminator="\n")
    return content.encode() if isinstance(content, str) else content


def write_to_bytes(write, *arguments, **options):
    """Return what `write(file, *arguments, **options)` writes to `file`."""
    file = io.BytesIO()
    write(file, *arguments, **options)
    return file.getvalue()


def encode_image(pixels, image_format="PNG", **options):
    return write_to_bytes(Image.fromarray(np.asarray(pixels, dtype=np.uint8)).save, image_format, **options)


def analyse_content(content, **options):
    """Analyse `content` as the file table.csv, so that it passes through the readers."""
    return analyse(Source.of("table.csv", convert_to_bytes(content)), **options)


def analyse_bundled(name, **options):
    """Analyse a bundled dataset, by default with the scale that the dashboard gives it."""
    return analyse(load_bundled_source(name), **{"scale": DATASETS[name].scale} | options)


def get_note_text(study):
    return "\n".join(note.text for note in study.notes)


def apply_suggested_action(content, label, **options):
    """Return the study of `content` after the changes of the note's action named `label`."""
    notes = analyse_content(content, **options).notes
    actions = {note.action.label: note.action for note in notes if note.action}
    return analyse_content(content, **options | dict(actions[label].changes))


def compute_correlation_eigenvalues(values):
    """Return the eigenvalues of the correlation matrix of `values` (n, p), without using the product."""
    values = np.asarray(values, dtype=float)
    return np.linalg.eigvalsh(np.corrcoef(values.T))[::-1][: len(values) - 1]
