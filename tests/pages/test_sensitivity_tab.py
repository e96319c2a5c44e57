from pca_lens.export.report import build_report
from tests.samples import make_measurements


def test_the_check_runs_on_a_click_enters_the_report_and_offers_its_alternatives(app):
    def build_current_report():
        return build_report(app.session.workspace.get_study(app.session.options), app.session.project)

    app.upload_table(make_measurements(40)).open_page("components", components_tab="Sensitivity")
    assert app.charts == []
    assert "Scores under other choices" not in build_current_report()

    app.click_button("Check the findings")
    titles = [annotation.text for annotation in app.figure.layout.annotations]
    assert (titles[:2], titles[-1]) == (["Current fit", "Centred only"], "Robust fit")
    report = build_current_report()
    assert "Scores under other choices" in report
    assert "<h2>Sensitivity</h2>" in report

    app.set_value("selectbox", "With", "robust")
    assert [annotation.text for annotation in app.figure.layout.annotations] == ["Current fit", "Robust fit"]

    app.click_button("Centred only")
    assert app.session.options.fitting.scale == "none"
    assert app.charts == []
