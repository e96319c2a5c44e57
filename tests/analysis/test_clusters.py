"""Clusters against FactoMineR's HCPC and planted ones, and clusters as a label."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from pca_lens import analyse, cli, get_figure, get_findings, get_table
from pca_lens.analysis import clusters, partitions
from pca_lens.export.methods import describe_methods
from pca_lens.export.scripts import build_python_script
from pca_lens.notes import Problem
from tests.paths import PROJECT_DIRECTORY
from tests.samples import get_note_text

IRIS_PATH = PROJECT_DIRECTORY / "data" / "iris.csv"
HCPC_CASES = json.loads((PROJECT_DIRECTORY / "tests" / "reference" / "clusters.json").read_text())


def make_clustered_table(n):
    """Return three clusters in eight features, and the label `kind` that names them."""
    rng, codes = np.random.default_rng(0), np.arange(n) % 3
    values = rng.normal(size=(n, 8)) + 6 * np.repeat(np.eye(3), [3, 3, 2], axis=1)[codes]
    return pd.DataFrame(values).add_prefix("x").assign(kind=np.array(["a", "b", "c"])[codes])


@pytest.mark.parametrize("case", HCPC_CASES, ids="{0[dataset]}-{0[n_components]}-{0[n_clusters]}".format)
def test_clusters_match_hcpc(case):
    study = analyse(PROJECT_DIRECTORY / "data" / f"{case['dataset']}.csv", convention="factominer")
    parameters = {name: case[name] for name in ("n_components", "n_clusters")}
    numbers = get_table(study, "clusters", **parameters)["cluster"].to_numpy()
    # Both number the clusters along PC1, whose sign may differ.
    expected = np.array(list(case["clusters"]), dtype=int)
    assert numbers.tolist() in (expected.tolist(), (case["n_clusters"] + 1 - expected).tolist())
    gains = partitions.compute_inertia_gains(clusters.build_ward_tree(study, case["n_components"]).linkage)
    np.testing.assert_allclose(gains[::-1][:5], case["inertia_gains"], rtol=1e-8)
    v_tests = (
        get_table(study, "cluster_profiles", **parameters).loc[numbers[0]].set_index("feature")["v_test"]
    )
    np.testing.assert_allclose(v_tests[list(study.features[:4])], case["first_row_v_tests"], rtol=1e-8)


@pytest.mark.parametrize("row_count", [60, clusters.MAX_WARD_ROW_COUNT + 1])
def test_planted_clusters_are_found_by_default(row_count):
    frame = make_clustered_table(row_count)
    study = analyse(frame)
    assert get_table(study, "clusters")["cluster"].nunique() == 3
    assert get_table(study, "cluster_agreement").loc["kind"].tolist() == [1, 1]
    profile = get_table(study, "cluster_profiles").loc[get_table(study, "clusters")["cluster"].iloc[0]]
    assert set(profile["feature"][:3]) == {"x0", "x1", "x2"}
    np.testing.assert_allclose(profile["mean"], frame[frame["kind"] == "a"][profile["feature"]].mean())


def test_one_cloud_is_one_cluster():
    study = analyse(np.random.default_rng(0).normal(size=(80, 5)))
    assert set(get_table(study, "clusters")["cluster"]) == {1}


def test_flip_does_not_renumber_the_clusters():
    tables = [get_table(analyse(IRIS_PATH, flip=flip), "clusters", n_clusters=3) for flip in ([], [1])]
    pd.testing.assert_frame_equal(*tables)


def test_label_colours_and_exports():
    study = analyse(IRIS_PATH, clusters=3)
    expected = get_table(analyse(IRIS_PATH), "clusters", n_clusters=3)["cluster"]
    assert get_table(study, "scores", include_labels=True)["cluster"].astype(int).equals(expected)
    assert [len(trace.x) for trace in get_figure(study, "scores").data] == np.bincount(expected)[1:].tolist()
    assert "3 clusters of Ward's method" in describe_methods(study)


def test_label_is_never_tested():
    frame = make_clustered_table(60).drop(columns="kind")
    study = analyse(frame, clusters=3)
    assert get_findings(study) == get_findings(analyse(frame))
    assert get_table(study, "label_associations").empty
    with pytest.raises(Problem):
        get_table(study, "classification", label="cluster")


def test_label_does_not_replace_a_column_of_the_same_name():
    frame = make_clustered_table(30).rename(columns={"kind": "cluster"})
    study = analyse(frame, clusters=2)
    assert study.matrix.grouping_labels == ["cluster"]
    assert [len(label.levels) for label in study.matrix.labels.values()] == [3, 2]


def test_filter_refits_the_rows_of_the_kept_clusters(monkeypatch, tmp_path):
    numbers = get_table(analyse(IRIS_PATH, leave_out="3, 60"), "clusters", n_clusters=3)["cluster"]
    kept = numbers[numbers > 1]
    study = analyse(IRIS_PATH, leave_out="3, 60", clusters=3, keep_clusters=[2, 3])
    scores = get_table(study, "scores", include_labels=True)
    assert scores["cluster"].astype(int).equals(kept)
    expected = analyse(pd.read_csv(IRIS_PATH).iloc[kept.index - 1]).scores(2)
    np.testing.assert_allclose(study.scores(2), expected, atol=1e-9)
    assert f"Kept the {len(kept)} rows of 148 in cluster 2 and 3." in get_note_text(study)
    assert "row number is in" not in get_note_text(study)
    IRIS_PATH.copy_into(tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(build_python_script(study, 2), variables := {})
    np.testing.assert_allclose(variables["scores"], expected, atol=1e-9)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep_clusters": [1]}, "needs the option clusters"),
        ({"clusters": 21}, "clusters must be from 1 to 20"),
        ({"clusters": 2, "cluster_components": 5}, "cluster_components must be from 1 to 4"),
        ({"clusters": 2, "keep_clusters": [3]}, "keep_clusters must be from 1 to 2"),
    ],
)
def test_invalid_options_are_rejected(options, message):
    with pytest.raises(Problem, match=message):
        analyse(IRIS_PATH, **options)


def test_command_prints_and_filters_clusters():
    def run_command(*arguments):
        return pd.read_csv(
            io.StringIO(CliRunner().invoke(cli.print_table, [str(IRIS_PATH), *arguments]).stdout)
        )

    table = run_command("clusters:n_clusters=3")
    kept = run_command("scores", "--clusters", "3", "--keep-cluster", "2")
    assert kept["row"].tolist() == table["row"][table["cluster"] == 2].tolist()
