"""Read test input as far as its roles and missing codes, without fitting anything."""

import io
import zipfile
from dataclasses import dataclass

import numpy as np

from pca_lens.options import Options
from pca_lens.preprocessing.missing_codes import find_missing_codes, mask_missing_codes
from pca_lens.preprocessing.roles import Roles, assign_roles
from pca_lens.reading import Source, Table, read_table
from tests.samples import convert_to_bytes, make_measurements

CLEAN = make_measurements()
FEATURES = ("length", "width", "depth", "mass")
VALUES = CLEAN[list(FEATURES)].to_numpy()


@dataclass(frozen=True)
class Reading:
    table: Table
    roles: Roles

    @property
    def features(self):
        return self.roles.features

    @property
    def matrix(self):
        values = self.table.get_numbers(self.features)
        return mask_missing_codes(values, find_missing_codes(values, None))

    @property
    def notes(self):
        return (*self.table.notes, *self.roles.notes)

    @property
    def note_text(self):
        return "\n".join(note.text for note in self.notes)

    @property
    def questions(self):
        return [note.text for note in self.notes if note.is_question]

    @property
    def row_names(self):
        return self.get_strings(self.roles.row_names)

    def get_strings(self, name):
        return self.table.get_categories(name).to_strings().tolist()


def read_content(content, **choices):
    """Read a Source, or bytes, text or a DataFrame as a file."""
    source = content if isinstance(content, Source) else Source.of("table.csv", convert_to_bytes(content))
    options = Options.of(choices)
    table = read_table(source, options.reading)
    return Reading(table, assign_roles(table, options.preprocessing))


def apply_action(content, label, **choices):
    """Read `content` again with the changes of the suggested action `label`."""
    actions = {
        note.action.label: note.action for note in read_content(content, **choices).notes if note.action
    }
    return read_content(content, **choices | dict(actions[label].changes))


def assert_clean_values(content, **choices):
    reading = read_content(content, **choices)
    np.testing.assert_allclose(reading.matrix, VALUES)
    return reading


def build_zip(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()
