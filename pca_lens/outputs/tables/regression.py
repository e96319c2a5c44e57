"""How well a regression on the scores predicts a numeric response."""

import pandas as pd

from pca_lens.analysis import Study
from pca_lens.analysis.regression import CrossValidation
from pca_lens.outputs.regression import RegressionView
from pca_lens.outputs.spec import TableSpec


class RegressionErrors(RegressionView, TableSpec, frozen=True, tag="regression"):
    """The errors with 1 to `n_components` components."""

    title = "Regression error"
    column_titles = frozendict(
        n_components="Components",
        rmse_cv="RMSE, cross-validated",
        r2_cv="R², cross-validated",
        rmse_training="RMSE, training",
    )

    def get_default_count(self, validation: CrossValidation) -> int:
        return validation.max_count

    def compute(self, study: Study) -> pd.DataFrame:
        validation = self.cross_validate(study)
        columns = {
            "rmse_cv": validation.rmse,
            "r2_cv": validation.r2,
            "rmse_training": validation.training_rmse,
        }
        return pd.DataFrame(columns).rename_axis("n_components").iloc[1 : self.n_components + 1]


class Predictions(RegressionView, TableSpec, frozen=True, tag="predictions"):
    """The predictions for all rows, including those whose response is missing."""

    title = "Predictions"
    column_titles = frozendict(measured="Measured", predicted="Predicted", cross_validated="Cross-validated")

    def compute(self, study: Study) -> pd.DataFrame:
        validation = self.cross_validate(study)
        matrix = validation.study.matrix
        columns = {
            "measured": validation.measured,
            "cross_validated": validation.predictions[:, self.n_components],
        }
        table = pd.DataFrame(columns, validation.rows).reindex(range(len(matrix.values)))
        table["predicted"] = validation.regression.predict(matrix.raw)[:, self.n_components]
        return table.set_axis(matrix.build_index())


class RegressionCoefficients(RegressionView, TableSpec, frozen=True, tag="regression_coefficients"):
    """The same regression in terms of the preprocessed features, before centring and scaling."""

    title = "Regression coefficients"
    requires = frozenset({"reconstruction"})
    column_titles = frozendict(feature="Feature", coefficient="Coefficient")

    def compute(self, study: Study) -> pd.DataFrame:
        regression = self.cross_validate(study).regression
        model, score_coefficients = regression.fit.model, regression.coefficients[:, self.n_components]
        coefficients = score_coefficients @ model.components[: len(score_coefficients)] / model.scale
        intercept = regression.intercepts[self.n_components] - model.mean @ coefficients
        index = pd.Index(["(intercept)", *regression.fit.pipeline.output_columns], name="feature")
        return pd.DataFrame({"coefficient": [intercept, *coefficients]}, index)
