import pytest

from pca_lens.export.captions import draft_caption
from pca_lens.export.combined_figure import build_combined_figure
from pca_lens.export.figure_files import convert_svg
from pca_lens.notes import Problem
from pca_lens.outputs.figures.pairplot import FeaturePairplot
from pca_lens.outputs.plotting.figure_style import DEFAULT_STYLE
from pca_lens.project import Project
from tests.samples import analyse_bundled

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">{}</svg>'


def test_svg_that_names_a_file_is_not_converted(tmp_path):
    (picture := tmp_path / "mine.png").write_bytes(convert_svg(SVG.format(""), "png", 30, 30, 72))
    with pytest.raises(Problem, match="outside itself"):
        convert_svg(SVG.format(f'<image href="{picture}"/>'), "pdf", 85, 85, 600)


@pytest.mark.parametrize(
    ("svg", "message"), [("<svg", "not valid SVG"), (SVG.format(""), "558 million pixels")]
)
def test_invalid_svg_and_an_oversized_png_are_problems(svg, message):
    with pytest.raises(Problem, match=message):
        convert_svg(svg, "png", 500, 500, 1200)


def test_caption_states_panels_groups_ellipses_preprocessing_and_variance():
    groups = {"cultivar": {"class_0": {"name": "Barolo"}, "class_2": {"hidden": True}}}
    panels = ["scores:y=3,outline=mean,level=0.9", "scree"]
    project = Project().update({"panels": panels, "display.style": {"groups": groups}})
    _, caption = build_combined_figure(analyse_bundled("wine"), project)
    for expected in (
        "90% confidence ellipses of the means",
        "Barolo (n = 59) and class_1 (n = 71). Fitted but not drawn: class_2 (n = 48). (B) Scree plot.",
        "n = 178 rows and 13 features. Features were centred and scaled to unit variance.",
        "PC1 and PC3 explain 36.2% and 11.1% of the variance.",
    ):
        assert expected in caption


def test_caption_has_the_steps_and_no_instructions_for_the_mouse():
    study = analyse_bundled("iris", transform="log")
    chart = FeaturePairplot().build(study)
    caption = draft_caption(study, [(chart, DEFAULT_STYLE)])
    assert ("drag" in chart.caption, "drag" in caption) == (True, False)
    assert study.matrix.pipeline.describe()[0] in caption
