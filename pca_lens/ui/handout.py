"""The handout: one HTML file that runs the dashboard's browser components without a server."""

import base64
from contextlib import suppress
from dataclasses import dataclass, field

import jinja2
import numpy as np
from plotly.offline import get_plotlyjs

from pca_lens import __version__
from pca_lens.analysis import Study, reconstruction
from pca_lens.export import summary
from pca_lens.notes import Problem
from pca_lens.outputs.figures.pairplot import FeaturePairplot, ScorePairplot
from pca_lens.outputs.figures.scores import ScorePlot
from pca_lens.outputs.figures.scree import ScreePlot
from pca_lens.outputs.plotting.chart import Chart
from pca_lens.outputs.plotting.rendering import render_for_screen
from pca_lens.paths import PACKAGE_DIRECTORY
from pca_lens.project import Project
from pca_lens.ui import demonstrations, images, player
from pca_lens.ui.components import load_sources, pack_arrays
from pca_lens.views import Display, ReconstructionView

MAX_ROW_COUNT = 60  # that the slider offers
_WIDTH = 968  # of the text, in pixels
_MAX_OPERATION_COUNT = 2e10  # for the error curves of these rows, each of which takes k² p


@dataclass(frozen=True)
class Section:
    """A component with its data, which is JSON or else a payload of `pack_arrays` in base64."""

    title: str
    component: str
    data: object
    caption: str
    rows: list[tuple[str, str]] = field(default_factory=list)  # each choice's name, and its further payload


def build_handout(study: Study, project: Project) -> str:
    """Return the handout of `study`, with the views as they are set up in `project`."""
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(PACKAGE_DIRECTORY), autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"sort_keys": False}  # the order of the presets matters
    sections = _build_sections(study, project)
    return environment.get_template("ui/web/handout.html").render(
        name=study.source.name,
        size=summary.describe_size(study),
        version=__version__,
        charts=_build_charts(study, project),
        sections=sections,
        sources={section.component: load_sources(section.component) for section in sections},
        plotly=get_plotlyjs(),
    )


def _build_charts(study: Study, project: Project) -> list[Chart]:
    charts = []
    for figure_type in (ScorePlot, ScorePairplot if study.matrix.image else FeaturePairplot, ScreePlot):
        with suppress(Problem):  # this study has nothing to show in it
            chart = project.get_view(figure_type).resolve(study).build(study)
            charts.append(render_for_screen(chart, project.get_style(figure_type.get_name()), _WIDTH))
    return charts


def _build_sections(study: Study, project: Project) -> list[Section]:
    sections, display = [], project.get_view(Display).resolve(study)
    with suppress(Problem):  # the variant cannot reconstruct rows, or there is no plane of two components
        view = project.get_view(ReconstructionView).resolve(study).validate(study)
        sections.append(_build_slider(study, display, view))
        data = demonstrations.build_animation_data(study, display.colour)
        sections.append(
            Section(
                "From the data to the scores", "animation", data, demonstrations.describe_animation(study)
            )
        )
        if renderer := images.build_renderer(study, display):
            indices = view.x - 1, view.y - 1
            payload = _encode_base64(
                demonstrations.pack_decoder_data(study, renderer, indices, display.colour)
            )
            sections.append(
                Section("Score plane", "decoder", payload, demonstrations.describe_decoder(study, indices))
            )
    playground = demonstrations.build_playground_data()
    return [*sections, Section("Playground", "playground", playground, demonstrations.PLAYGROUND_CAPTION)]


def _build_slider(study: Study, display: Display, view: ReconstructionView) -> Section:
    photo = reconstruction.get_complete_photo(study)
    renderer = images.build_renderer(study, display, photo.tile if photo else None)
    indices = _select_rows(study, study.matrix.find_row(view.row) or 0)
    choices = (
        [(None, "The photo")] if photo else zip(indices, study.matrix.get_row_names(indices), strict=True)
    )
    rows = []
    for index, name in choices:
        decomposition = reconstruction.decompose_rows(study, index, view.noise / 100 if renderer else 0)
        header, arrays = player.describe_row(decomposition, renderer is not None)
        rows.append((name, _encode_base64(pack_arrays(header, **arrays))))
    header, arrays = player.describe_model(
        study, decomposition, renderer, photo, view.n_components or 0, digit_count=8
    )
    caption = "Drag the slider to reconstruct the original from that many components."
    return Section("Reconstruction", "player", _encode_base64(pack_arrays(header, **arrays)), caption, rows)


def _select_rows(study: Study, first_index: int) -> list[int]:
    """Return `first_index`, and then indices that are evenly spaced over the table."""
    operation_count = reconstruction.get_max_component_count(study) ** 2 * len(study.features)
    count = int(min(MAX_ROW_COUNT, _MAX_OPERATION_COUNT / operation_count))
    return list(dict.fromkeys([first_index, *np.linspace(0, study.n_rows - 1, count, dtype=int).tolist()]))


def _encode_base64(payload: bytes) -> str:
    return base64.b64encode(payload).decode()
