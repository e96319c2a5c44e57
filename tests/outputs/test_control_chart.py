import numpy as np
import pytest

from pca_lens import analyse
from pca_lens.analysis.scoring_model import ScoringModel
from pca_lens.outputs.control_chart import ScoredBatch
from pca_lens.reading import Source
from tests.samples import make_measurements

TABLE = make_measurements(5200)


def score_batch(batch, training=TABLE[:200], **options):
    return ScoredBatch.from_source(
        ScoringModel.from_study(analyse(training, **options)), Source.from_data(batch)
    )


@pytest.mark.parametrize("row_count", [20, 5000])
def test_rows_above_a_limit_are_the_outliers_at_their_row_numbers(row_count):
    frame = TABLE[200 : 200 + row_count].reset_index(drop=True)
    frame.loc[2, "mass"], frame.loc[11, "mass"] = np.nan, 3 * frame.mass[11]
    batch = score_batch(frame)
    traces = batch.chart.build_figure().data
    beyond = {
        number
        for points, limit in zip(traces[::2], traces[1::2], strict=True)
        for number in points.x[points.y > limit.y[0]]
    }
    assert beyond == set(np.flatnonzero(batch.table.is_outlier.fillna(False)) + 1) == {12}
    assert (np.diff(traces[0].x) > 0).all()
    assert len(traces[0].x) <= 1000
    assert batch.build_summary(5)["New row"].tolist() == [f"new row {number}" for number in (12, 1, 2, 4, 5)]


@pytest.mark.parametrize(
    ("training_count", "variant", "expected"),
    [(200, "sparse", "no outlier test"), (5, "standard", "fewer than 6 rows")],
)
def test_without_a_test_the_chart_shows_scores(training_count, variant, expected):
    batch = score_batch(TABLE[200:210], TABLE[:training_count], variant=variant)
    assert expected in batch.describe_verdict()
    np.testing.assert_allclose(
        [trace.y for trace in batch.chart.build_figure().data], batch.table[["PC1", "PC2"]].T
    )
