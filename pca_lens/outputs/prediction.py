"""Predict a numeric response for new rows, from Python."""

from typing import Any

import pandas as pd

from pca_lens.analysis import Study, new_rows
from pca_lens.outputs.tables.regression import Predictions
from pca_lens.reading import Source


def predict_response(study: Study, new_data: Any, **parameters: object) -> pd.Series:
    """Predict by principal component regression, with the parameters `response` and `n_components`.

    `new_data` is a DataFrame, an array, a path or a Source, whose columns are matched by name. The result
    has a value for each of its rows, which is missing if the preprocessing rejects the row.
    """
    spec = Predictions.from_dict(parameters).validate(study)
    validation = spec.cross_validate(study)

    def predict_rows(rows: new_rows.NewRows) -> pd.DataFrame:
        return pd.DataFrame({spec.response: validation.regression.predict_new_rows(rows, spec.n_components)})

    schema = new_rows.InputSchema.from_matrix(validation.study.matrix)
    return new_rows.evaluate_new_data(schema, Source.from_data(new_data), predict_rows)[spec.response]
