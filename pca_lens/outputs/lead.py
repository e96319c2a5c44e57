"""The outputs that a study's preset leads with, on the Overview and in the report."""

from pca_lens.analysis import Study
from pca_lens.outputs.figures import FIGURES
from pca_lens.outputs.figures.scores import ScorePlot
from pca_lens.outputs.spec import FigureSpec, TableSpec
from pca_lens.outputs.tables import TABLES
from pca_lens.specs import parse_spec


def get_lead_outputs(study: Study) -> list[FigureSpec | TableSpec]:
    """Return the preset's outputs that the study's variant supports, most important first."""
    specs = [_parse_output(text) for text in study.matrix.preset.lead_outputs]
    supported = [spec for spec in specs if spec.requires <= study.variant.capabilities]
    return supported if any(isinstance(spec, ScorePlot) for spec in supported) else [*supported, ScorePlot()]


def _parse_output(text: str) -> FigureSpec | TableSpec:
    kind, _, spec_text = text.partition(":")
    return parse_spec(spec_text, FIGURES, kind) if kind == "figure" else parse_spec(spec_text, TABLES, kind)
