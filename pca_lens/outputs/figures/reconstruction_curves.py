"""The curves that the Reconstruct page animates in the browser, as figures that can be saved."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pca_lens.analysis import Study, reconstruction
from pca_lens.analysis.features import find_curve_axis
from pca_lens.notes import format_count
from pca_lens.outputs.parameters import AUTO, Count, Number, Parameter
from pca_lens.outputs.plotting import basic
from pca_lens.outputs.plotting.chart import Chart, build_axis, build_category_axis
from pca_lens.outputs.spec import DrawingContext, FigureSpec


def _define_row(study: Study) -> Number:
    return Number("Row", 1, study.matrix.table.n_rows, default=study.matrix.get_row_number(0))


class ReconstructionErrorCurve(FigureSpec, frozen=True, tag="reconstruction_error_curve"):
    requires = frozenset({"reconstruction"})

    row: Count = AUTO  # a row number; a photo has all its rows
    noise: int = 0  # standard deviation, in percent of the value range

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {"row": _define_row(study), "noise": Number("Noise (%)", 0, 50)}

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        index = None if reconstruction.get_complete_photo(study) else study.matrix.find_row(self.row) or 0
        errors = reconstruction.decompose_rows(study, index, self.noise / 100).compute_errors()
        name = "the photo" if index is None else study.matrix.format_row_name(index)
        curves = pd.DataFrame({name: errors})
        if index is not None:
            curves["mean of all rows"] = reconstruction.compute_mean_errors(study, len(errors) - 1)
        traces, layout = basic.build_curves(
            np.arange(len(errors), dtype=float), curves, "Reconstruction error", context.height or 340
        )
        layout |= {"xaxis": build_axis("Components"), "yaxis": build_axis("Mean squared error")}
        noise = f", after adding {self.noise}% noise to it" if self.noise else ""
        caption = f"Mean squared error of {name} with 0 to {len(errors) - 1} components{noise}."
        return Chart("error-by-k", traces, layout, caption)


class ReconstructedRow(FigureSpec, frozen=True, tag="reconstructed_row"):
    requires = frozenset({"reconstruction"})

    row: Count = AUTO
    n_components: int = 2

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        max_count = reconstruction.get_max_component_count(study)
        return {"row": _define_row(study), "n_components": Number("Components", 0, max_count, default=2)}

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        index, axis = study.matrix.find_row(self.row) or 0, find_curve_axis(study)
        decomposition = reconstruction.decompose_rows(study, index)
        curves = pd.DataFrame(
            {
                "original": decomposition.original[0],
                "reconstruction": decomposition.reconstruct(self.n_components)[0],
            }
        )
        x = np.arange(len(curves), dtype=float) if axis is None else axis
        traces, layout = basic.build_curves(x, curves, "Reconstruction", context.height or 380)
        layout["yaxis"] = build_axis("Value")
        layout["xaxis"] = build_category_axis(study.feature_titles) if axis is None else {}
        caption = (
            f"The values of {study.matrix.format_row_name(index)}, and their reconstruction from "
            f"{format_count(self.n_components, 'component')}."
        )
        return Chart(f"reconstruction-k{self.n_components}", traces, layout, caption)
