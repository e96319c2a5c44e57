import re

import numpy as np
import pytest

from data.simulate import simulate_counts
from pca_lens import analyse, get_table
from pca_lens.export.report import build_report
from pca_lens.export.summary import build_json_summary, build_text_summary, describe_reading
from tests.outputs.reference import FEATURES, analyse_plots, assert_close, fit_reference, make_plots
from tests.samples import make_measurements

FRAME = make_plots()
OPTIONS = {"scale": "pareto", "flip": (2,)}
REFERENCE = fit_reference(FRAME, **OPTIONS)


@pytest.fixture(scope="module")
def study():
    return analyse_plots(FRAME, **OPTIONS)


def test_json_summary(study):
    content = build_json_summary(study)
    assert (content["rows"], list(content["features"]), content["scale"]) == (60, FEATURES, "pareto")
    assert_close(content["explained_variance"], REFERENCE.eigenvalues)
    assert_close(content["explained_variance_ratio"], REFERENCE.ratios)
    assert_close(content["components"], REFERENCE.eigenvectors.T)


def test_reading_counts_each_excluded_row_once():
    frame = make_measurements()
    frame.loc[:2, "mass"] = np.nan
    text = describe_reading(analyse(frame, leave_out="39-40"))
    assert text.startswith("Read 35 rows; 4 features")
    assert text.endswith("Excluded 3 incomplete rows and 2 filtered rows.")


def test_genes_are_listed_by_symbol():
    counts = simulate_counts(gene_count=300)
    study = analyse(counts.assign(symbol=counts.gene.map("sym-{}".format)), transpose=True)
    gene = get_table(study, "eigenvectors").PC1.abs().idxmax()
    assert f"\nsym-{gene} " in build_text_summary(study)
    assert f"<td>sym-{gene}</td><td>{gene}</td>" in re.sub(r">\s+<", "><", build_report(study))
