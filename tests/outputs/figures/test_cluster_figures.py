import numpy as np
import pytest
from scipy.cluster import hierarchy

from pca_lens import analyse, get_figure, get_table
from pca_lens.outputs.figures.clustered_heatmap import MAX_ROW_COUNT, ClusteredHeatmap
from pca_lens.outputs.plotting.trees import compute_branches
from tests.samples import make_measurements

FRAME = make_measurements(30, 5).rename(index="sample {}".format)


def test_branches_match_scipy():
    linkage = hierarchy.ward(np.random.default_rng(0).normal(size=(12, 2)))
    order, x, y = compute_branches(linkage, linkage[:, 2])
    expected = hierarchy.dendrogram(linkage, no_plot=True)
    by_height = np.argsort(np.array(expected["dcoord"])[:, 1])
    assert order.tolist() == expected["leaves"]
    np.testing.assert_allclose(10 * x[:, :4] + 5, np.array(expected["icoord"])[by_height])
    np.testing.assert_allclose(y[:, :4], np.array(expected["dcoord"])[by_height])


def test_dendrogram_cut_crosses_one_branch_for_each_cluster():
    study = analyse(FRAME)
    figure = get_figure(study, "dendrogram", n_clusters=4)
    tree, cut, strip = figure.data
    heights = np.reshape(tree.y, (-1, 5))
    assert ((heights[:, [0, 3]] < cut.y[0]) & (heights[:, [1]] > cut.y[0])).sum() == 4
    numbers = get_table(study, "clusters", n_clusters=4)["cluster"]
    assert (strip.z[0] + 1).tolist() == numbers[list(figure.layout.xaxis.ticktext)].tolist()


def test_cluster_plot_has_a_trace_for_each_cluster():
    study = analyse(FRAME)
    numbers = get_table(study, "clusters", n_clusters=3)["cluster"].to_numpy()
    for number, trace in enumerate(get_figure(study, "clusters", n_clusters=3).data, 1):
        np.testing.assert_allclose(trace.x, study.scores(1)[numbers == number, 0])


@pytest.mark.parametrize(
    ("linkage", "method", "metric"),
    [
        ("ward", "ward", "euclidean"),
        ("complete", "complete", "euclidean"),
        ("correlation", "average", "correlation"),
    ],
)
def test_heatmap_cells_and_strip_follow_the_trees(linkage, method, metric):
    figure = get_figure(analyse(FRAME), "clustered_heatmap", linkage=linkage)
    values = FRAME.drop(columns="site")
    values = (values - values.mean()) / values.std()
    rows, columns = (
        names[hierarchy.leaves_list(hierarchy.linkage(points, method, metric))].tolist()
        for names, points in ((values.index, values), (values.columns, values.T))
    )
    assert (list(figure.layout.xaxis.ticktext), list(figure.layout.yaxis.ticktext)) == (rows, columns)
    np.testing.assert_allclose(figure.data[0].z, values.loc[rows, columns].T)
    levels = [trace.name for trace in figure.data[4:]]
    assert [levels[code] for code in figure.data[3].z[0]] == FRAME["site"][rows].tolist()


def test_heatmap_of_a_large_table_states_what_it_omits():
    chart = ClusteredHeatmap().build(analyse(make_measurements(700, 60)))
    assert chart.traces[0]["z"].shape == (40, MAX_ROW_COUNT)
    assert "40 of 60 features" in chart.caption
    assert "500 of 700" in chart.caption
