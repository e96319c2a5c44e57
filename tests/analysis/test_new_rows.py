import numpy as np
import pytest

from pca_lens import analyse
from pca_lens.notes import Problem
from tests.outputs.reference import ReferencePCA, assert_close
from tests.samples import make_measurements

FRAME = make_measurements()


def test_columns_are_matched_by_name_and_pass_through_the_fitted_pipeline():
    study = analyse(FRAME, transform="log", normalise="total")
    reordered = FRAME.iloc[:5, ::-1].rename(columns=str.upper)
    assert_close(study.transform(reordered).filter(like="PC"), study.scores(4)[:5])


def test_absent_column_is_named():
    with pytest.raises(Problem, match="lack 1 column: “mass”"):
        analyse(FRAME).transform(FRAME.drop(columns="mass"))


def test_rejected_rows_keep_their_position_with_missing_scores():
    study, new_data = analyse(FRAME, transform="log"), FRAME[:4].copy()
    new_data.loc[0, "mass"], new_data.loc[2, "width"] = np.nan, -1
    scores = study.transform(new_data)["PC1"].to_numpy()
    assert_close(scores, study.scores(1)[:4, 0] * [np.nan, 1, np.nan, 1])


def test_outlier_statistics_of_new_rows():
    data = make_measurements(200, 6).drop(columns="site")
    reference, new_data = ReferencePCA(data), data[:3].copy()
    new_data.loc[1, "mass"] += 10 * data["mass"].std()
    table = analyse(data).transform(new_data)
    k = max(2, np.count_nonzero(reference.ratios.cumsum() < 0.8) + 1)
    scores = (new_data - data.mean()) / data.std() @ reference.eigenvectors
    t2, q = (scores**2 / reference.eigenvalues).iloc[:, :k].sum(axis=1), (scores**2).iloc[:, k:].sum(axis=1)
    assert_close(table[["t2", "q"]].T, [t2, q])
    assert list(table["p_value"] < 0.05 / 3) == [False, True, False]
    assert list(table["is_outlier"]) == [False, True, False]


def test_the_missing_codes_of_the_fit_apply_to_new_rows():
    study = analyse(FRAME.assign(mass=FRAME.mass.mask(FRAME.index < 2, -999)), missing="mean")
    assert_close(study.transform(FRAME[:1].assign(mass=-999)).filter(like="PC"), study.scores(4)[:1])
