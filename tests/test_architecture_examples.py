"""Each example in docs/architecture.md works with nothing but its entry in a registry."""

import re

import numpy as np
from numpy.testing import assert_allclose

import pca_lens
from pca_lens.export.methods import describe_methods
from pca_lens.outputs.figures import FIGURES
from pca_lens.preprocessing.steps import STEPS
from pca_lens.reading.formats import FORMATS
from tests.paths import PROJECT_DIRECTORY
from tests.samples import analyse_content, make_measurements

FRAME = make_measurements()
VALUES = FRAME.drop(columns="site").to_numpy()


def load_example(class_name):
    text = (PROJECT_DIRECTORY / "docs" / "architecture.md").read_text(encoding="utf-8")
    namespace = {"__name__": __name__}
    exec(
        next(code for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL) if class_name in code),
        namespace,
    )
    return namespace[class_name]


def test_the_step_reaches_the_fit_new_rows_and_the_methods_text(monkeypatch):
    monkeypatch.setattr("pca_lens.preprocessing.steps.STEPS", (*STEPS, load_example("Winsorise")))
    study = pca_lens.analyse(FRAME, steps=["winsorise:quantile=0.9"])
    assert_allclose(study.matrix.values, np.minimum(VALUES, np.quantile(VALUES, 0.9, axis=0)))
    assert_allclose(study.transform(FRAME[:5])[["PC1", "PC2"]], study.scores(2)[:5])
    assert "capped at its 0.9 quantile" in describe_methods(study)


def test_the_figure_can_be_requested(monkeypatch):
    monkeypatch.setattr("pca_lens.outputs.FIGURES", (*FIGURES, load_example("ScoreTrend")))
    study = pca_lens.analyse(FRAME)
    assert_allclose(pca_lens.get_figure(study, "score_trend", component=2).data[0].y, study.scores(2)[:, 1])


def test_the_format_is_recognised(monkeypatch):
    monkeypatch.setattr("pca_lens.reading.formats.FORMATS", (load_example("LoggerExport")(), *FORMATS))
    header = "[Logger]\n" + "1,2,3,4,5\n" * 50 + "[Data]\n"
    assert_allclose(analyse_content(header + FRAME.to_csv(index=False)).matrix.values, VALUES)
