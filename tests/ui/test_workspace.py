import numpy as np

from pca_lens.options import Options
from pca_lens.reading.bundled import load_bundled_source
from pca_lens.ui.workspace import Workspace


def test_changed_option_recomputes_only_the_later_stages():
    workspace = Workspace(load_bundled_source("wine"))
    study = workspace.get_study(Options())
    assert workspace.get_study(Options()) is study
    flipped = workspace.get_study(Options.of({"flip": [1]}))
    assert flipped.unflipped is study
    np.testing.assert_array_equal(flipped.scores(1), -study.scores(1))
    assert workspace.get_study(Options.of({"scale": "none"})).matrix is study.matrix
    assert workspace.get_study(Options.of({"transform": "log"})).matrix.table is study.matrix.table
