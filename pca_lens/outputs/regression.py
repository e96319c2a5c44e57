"""The parameters that all regression tables and figures share."""

from collections.abc import Mapping
from contextlib import suppress

from pca_lens.analysis import Study, classification, regression
from pca_lens.analysis.regression import CrossValidation
from pca_lens.notes import Problem
from pca_lens.outputs.parameters import AUTO, Choice, Count, Number, Parameter
from pca_lens.outputs.spec import View


class RegressionView(View, frozen=True):
    page = "classify"

    response: str = ""  # a numeric label, or a feature, which then is no predictor
    n_components: Count = AUTO

    def is_selected(self, study: Study) -> bool:
        """Whether the target of this unresolved view is numeric: by request, or for lack of classes."""
        labels = regression.get_numeric_labels(study)
        is_requested = self.response in labels or self.response in study.matrix.raw.columns
        return is_requested or (bool(labels) and not classification.get_classifiable_labels(study))

    def get_default_count(self, validation: CrossValidation) -> int:
        return validation.recommended_count

    def get_parameters(self, study: Study) -> Mapping[str, Parameter]:
        labels = regression.get_numeric_labels(study)
        names = [*labels, *study.matrix.raw.columns]
        response = Choice("Response", dict(zip(names, names, strict=True)), default=next(iter(labels), ""))
        max_count = default_count = regression.MAX_COMPONENT_COUNT
        with suppress(Problem):  # it is raised again by `cross_validate`, after the controls are shown
            validation = self.replace(response=response.resolve(self.response)).cross_validate(study)
            max_count, default_count = validation.max_count, self.get_default_count(validation)
        return {
            "response": response,
            "n_components": Number("Components", 1, max_count, default=default_count),
        }

    def cross_validate(self, study: Study) -> CrossValidation:
        if not self.response:
            raise Problem("Regression needs a response. Name a numeric column, or make one a label.")
        return regression.cross_validate(study.unflipped, self.response)
