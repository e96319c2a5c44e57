import pytest

from pca_lens.analysis import bootstrap
from pca_lens.ui import workspace
from tests.samples import make_measurements


def test_slow_bootstrap_waits_for_a_click_and_is_then_kept(app, monkeypatch):
    monkeypatch.setattr(bootstrap, "_OPERATION_BUDGET", 1)
    app.upload_table(make_measurements()).open_page("components", components_tab="Uncertainty")
    assert app.charts == []
    assert len(app.click_button("Run the bootstrap: 100 fits of this table").charts) == 1
    assert len(app.run().charts) == 1


def test_lack_of_memory_is_explained_and_keeps_the_work(app):
    def fail_allocation(*_):
        raise MemoryError

    app.upload_table(make_measurements()).open_page("overview", leave_out="3")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workspace, "fit_study", fail_allocation)
        assert "not enough memory" in app.open_page("overview", scale="pareto").text
    assert "Pareto" in app.run().text
    assert app.session.options.preprocessing.leave_out == "3"
