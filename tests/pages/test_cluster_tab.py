import numpy as np
import pandas as pd


def test_clusters_become_a_label_and_a_filter(app):
    app.open_page("explore", dataset="wine", explore_tab="Clusters")
    assert "3 clusters are recommended" in app.text
    app.set_value("number_input", "Clusters", 4).click_button("Use as a label")
    sizes = [len(trace.x) for trace in app.figure.data]
    assert [len(trace.x) for trace in app.open_page("overview").figure.data] == sizes
    app.open_page("explore").set_value("multiselect", "Keep clusters of the label", ["2", "4"])
    assert [len(trace.x) for trace in app.open_page("overview").figure.data] == sizes[1::2]
    app.open_page("explore").click_button("Remove the clusters").open_page("overview")
    assert [trace.name for trace in app.figure.data] == ["class_0", "class_1", "class_2"]


def test_one_cloud_offers_no_label(app):
    app.upload_table(pd.DataFrame(np.random.default_rng(0).normal(size=(50, 4))).add_prefix("x"))
    app.open_page("explore", explore_tab="Clusters")
    assert "No evidence of clusters" in app.text
    assert "Use as a label" not in [button.label for button in app.test.button]
