"""The registry of views whose state a project holds: the figures, and what pages show beside them."""

from collections.abc import Mapping
from typing import Annotated

import msgspec

from pca_lens.analysis import Study, outliers, reconstruction
from pca_lens.outputs.figures import FIGURES
from pca_lens.outputs.parameters import (
    AUTO,
    Count,
    Flag,
    Number,
    Parameter,
    define_axes,
    define_component_count,
)
from pca_lens.outputs.plotting.colouring import define_colour
from pca_lens.outputs.spec import View
from pca_lens.outputs.tables.group_tests import PairwiseGroupTests

MAX_PANEL_COUNT = 12


class Display(View, frozen=True, tag="display"):
    """What all pages share. Every figure that has a `colour` inherits this one."""

    colour: str | None = None
    typed: tuple[float, ...] = ()  # the values of a new row
    dark_on_light: bool = False
    by_columns: bool = False  # pixels are in column-major order
    full_precision: bool = False
    lesson: str = ""
    step: Count = 1
    data_tab: str = ""
    explore_tab: str = ""
    components_tab: str = ""
    projection_tab: str = ""
    reconstruct_tab: str = ""
    classify_tab: str = ""
    learn_tab: str = ""
    export_tab: str = ""

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {
            "colour": define_colour(study),
            "dark_on_light": Flag("Dark on light"),
            "by_columns": Flag("Pixels in column-major order"),
            "full_precision": Flag(
                "Full precision", help="Show all digits in tables. Exported tables always have them."
            ),
        }


class ReconstructionView(View, frozen=True, tag="reconstruction"):
    page = "reconstruct"
    requires = frozenset({"reconstruction"})

    row: Count = AUTO  # a row number
    n_components: int | None = None
    noise: int = 0  # standard deviation, in percent of the value range
    gallery_page: Count = AUTO
    compared_counts: str = ""  # component counts, such as "1, 5, 10"
    x: Count = AUTO  # the components of the score plane
    y: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        matrix, max_count = study.matrix, reconstruction.get_max_component_count(study)
        default_count = min(max_count // 2, 20 if matrix.table.photo else 10 if matrix.image else 2)
        gallery_page = (matrix.find_row(self.row) or 0) // GALLERY_SIZE + 1
        noise_help = (
            "Seeded Gaussian noise, as a percentage of the range from black to white. A few components "
            "remove it."
        )
        return define_axes(study, self.x) | {
            "row": Number("Row", 1, matrix.table.n_rows, default=matrix.get_row_number(0)),
            "n_components": Number("Components", 0, max_count, default=default_count),
            "noise": Number("Noise (%)", 0, 50, step=5, help=noise_help),
            "gallery_page": Number("Gallery page", 1, -(-study.n_rows // GALLERY_SIZE), default=gallery_page),
        }


class ExportView(View, frozen=True, tag="export"):
    page = "export"

    n_components: Count = AUTO
    reconstruction_components: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        default_count = outliers.get_default_component_count(study)
        return {
            "n_components": define_component_count(study, max(10, study.components.rotated_count)),
            "reconstruction_components": Number(
                "Components in the reconstruction", 1, study.model.n_components, default=default_count
            ),
        }


PAGES = (
    *("overview", "data", "explore", "components", "projection"),
    *("outliers", "reconstruct", "classify", "learn", "export"),
)


class CombinedFigure(View, frozen=True, tag="combined"):
    page = "export"

    panels: Annotated[tuple[str, ...], msgspec.Meta(max_length=MAX_PANEL_COUNT)] = ()  # figure specs as text
    column_count: Count = 2
    panel_titles: bool = False

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {"column_count": Number("Columns", 1, 4), "panel_titles": Flag("Panel titles")}


GALLERY_SIZE = 24
VIEWS: tuple[type[View], ...] = (
    Display,
    *FIGURES,
    ReconstructionView,
    ExportView,
    CombinedFigure,
    PairwiseGroupTests,
)
# What can have a style. That of Display holds the groups and names that all figures share.
STYLED_NAMES = (
    Display.get_name(),
    CombinedFigure.get_name(),
    "images",
    "control-chart",
    *(figure_type.get_name() for figure_type in FIGURES),
)
