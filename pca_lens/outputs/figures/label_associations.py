"""A heatmap of the association of each label with each component."""

from collections.abc import Mapping

import numpy as np

from pca_lens.analysis import Study
from pca_lens.notes import Problem, quote_text
from pca_lens.outputs.parameters import AUTO, Count, Parameter
from pca_lens.outputs.plotting import basic
from pca_lens.outputs.plotting.chart import Chart
from pca_lens.outputs.spec import DrawingContext, FigureSpec
from pca_lens.outputs.tables.label_associations import LabelAssociations


class LabelAssociationHeatmap(FigureSpec, frozen=True, tag="label_associations"):
    page = "components"

    n_components: Count = AUTO

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        return self.derive(LabelAssociations).get_parameters(study)

    def draw(self, study: Study, context: DrawingContext) -> Chart:
        table = self.derive(LabelAssociations).build(study)
        if table.empty:
            raise Problem("This table has no label that groups or measures its rows.")
        label, component = np.unravel_index(table.to_numpy().argmax(), table.shape)
        caption = (
            "Each cell is the fraction of a component's variance that a label explains (η² for groups, r² "
            f"for numbers): most of all {quote_text(table.index[label])} with {table.columns[component]}. A "
            "dark cell for a batch or a date warns of a batch effect."
        )
        return Chart(
            "labels",
            *basic.build_heatmap(table, "Association of labels with components", is_signed=False, limit=1),
            caption,
        )
