"""FAMD and MCA against FactoMineR's values, which tests/reference/mixed.R wrote."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_lens import analyse, get_table
from tests.paths import PROJECT_DIRECTORY

REFERENCE = json.loads((PROJECT_DIRECTORY / "tests" / "reference" / "mixed.json").read_text())
WINE = pd.read_csv(PROJECT_DIRECTORY / "data" / "wine.csv")
CATEGORIES = pd.DataFrame(
    {
        "cultivar": WINE["cultivar"],
        "strength": np.where(WINE["alcohol"] > 13, "strong", "light"),
        "colour": np.select(
            [WINE["color_intensity"] > 7, WINE["color_intensity"] > 4], ["deep", "medium"], "pale"
        ),
    }
)
TABLES = {"famd": WINE[["malic_acid", "ash", "flavanoids", "proline"]].join(CATEGORIES), "mca": CATEGORIES}
COMPONENTS = ["PC1", "PC2", "PC3"]


@pytest.mark.parametrize("method", TABLES)
@pytest.mark.parametrize("convention", ["r", "factominer"])
def test_eigenvalues_match_factominer(method, convention):
    table = get_table(analyse(TABLES[method], variant="mixed", convention=convention), "eigenvalues")
    assert_allclose(table["eigenvalue"][:5], REFERENCE[method]["eigenvalues"], atol=1e-8)
    assert_allclose(table["variance_ratio"][:5], REFERENCE[method]["variance_ratio"], atol=1e-8)


@pytest.mark.parametrize("method", TABLES)
def test_coordinates_match_factominer_up_to_sign(method):
    study, expected = analyse(TABLES[method], variant="mixed", convention="factominer"), REFERENCE[method]
    scores = study.scores(3)[[0, 69, 177]]
    signs = np.sign(scores[0] * expected["scores"][0])
    assert_allclose(scores * signs, expected["scores"], atol=1e-8)
    categories = get_table(study, "categories").set_index(["variable", "level"])
    order = [(name, level) for name, column in CATEGORIES.items() for level in sorted(set(column))]
    assert_allclose(categories.loc[order, COMPONENTS] * signs, expected["categories"], atol=1e-8)
    assert_allclose(get_table(study, "variable_associations")[COMPONENTS], expected["variables"], atol=1e-8)


def test_only_a_supplementary_label_is_tested():
    study = analyse(TABLES["famd"], variant="mixed", labels=["cultivar"])
    assert get_table(study, "group_tests").index.tolist() == ["cultivar"]
