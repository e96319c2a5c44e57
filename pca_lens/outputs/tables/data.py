"""The data as it enters the fit, and as the leading components reconstruct it."""

from collections.abc import Mapping

import pandas as pd

from pca_lens.analysis import Study, outliers, reconstruction
from pca_lens.outputs.frames import RowTable
from pca_lens.outputs.parameters import AUTO, Count, Parameter, define_component_count
from pca_lens.outputs.spec import TableSpec


class PreprocessedData(RowTable, frozen=True, tag="preprocessed_data"):
    title = "Preprocessed data"

    def compute(self, study: Study) -> pd.DataFrame:
        rows = self.select_rows(study)
        return self.build_frame(study, pd.DataFrame(study.matrix.values[rows], columns=study.features), rows)


class ReconstructedData(RowTable, frozen=True, tag="reconstructed_data"):
    title = "Reconstructed data"
    requires = frozenset({"reconstruction"})

    n_components: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {"n_components": define_component_count(study, outliers.get_default_component_count(study))}

    def compute(self, study: Study) -> pd.DataFrame:
        rows = self.select_rows(study)
        values = study.model.inverse_transform(study.get_scores(self.n_components)[rows])
        return self.build_frame(study, pd.DataFrame(values, columns=study.features, copy=False), rows)


class ReconstructionErrors(TableSpec, frozen=True, tag="reconstruction_errors"):
    """The mean squared error over all cells, with 0 to `n_components` components."""

    title = "Reconstruction errors"
    requires = frozenset({"reconstruction"})
    column_titles = frozendict(n_components="Components", mean_squared_error="Mean squared error")

    n_components: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return {"n_components": define_component_count(study, reconstruction.get_max_component_count(study))}

    def compute(self, study: Study) -> pd.DataFrame:
        errors = reconstruction.compute_mean_errors(study, self.n_components)
        return pd.DataFrame({"mean_squared_error": errors}).rename_axis("n_components")
