import pytest

from pca_core import resampling
from pca_lens.analysis import outliers, permutation_tests
from pca_lens.export.report import build_charts
from pca_lens.project import Project
from tests.samples import make_measurements

FRAME = make_measurements(40, 30).round()


@pytest.mark.parametrize(
    ("preset", "chart_names", "text"),
    [
        ("measurements", ["scores-PC1-PC2", "scree"], "Each point is one of 40 rows"),
        ("counts", ["scores-PC1-PC2", "library-sizes"], "Totals before normalisation"),
        ("intensities", ["scores-PC1-PC2", "missing-by-sample"], "are missing in a sample"),
        ("spectra", ["spectra", "scores-PC1-PC2"], "Each curve is a row"),
        ("community", ["scores-PC1-PC2"], "Arrows are the loadings"),
        ("composition", ["scores-PC1-PC2"], "Arrows are the loadings"),
        ("questionnaire", ["scores-PC1-PC2"], "KMO and Bartlett's test"),
    ],
)
def test_the_overview_and_the_report_lead_with_the_presets_outputs(app, preset, chart_names, text):
    app.upload_table(FRAME).open_page("overview", preset=preset)
    assert [chart.name for chart in app.charts[: len(chart_names)]] == chart_names
    assert text in app.text
    reported = build_charts(app.session.workspace.get_study(app.session.options), Project()).values()
    assert {chart.caption for chart in app.charts[: len(chart_names)] if chart.name != "scree"} <= {
        chart.caption for chart in reported
    }


def test_the_charts_precede_every_test(app, monkeypatch):
    chart_counts = {}

    def record_chart_count(module, name):
        function = getattr(module, name)

        def call_function(*arguments):
            chart_counts.setdefault(name, len(app.charts))
            return function(*arguments)

        monkeypatch.setattr(module, name, call_function)

    record_chart_count(outliers, "fit_outlier_model")
    record_chart_count(permutation_tests, "run_separation_test")
    record_chart_count(resampling, "sample_null_variance_ratios")
    app.upload_table(make_measurements(40)).open_page("overview")
    assert list(chart_counts.values()) == [3, 3, 3]


def test_the_overview_and_the_outliers_page_name_the_same_rows(app):
    frame = make_measurements(60)
    frame.loc[[17, 30], "mass"] *= [40, 20]
    sentence = "2 rows lie further out than chance would put any: row 18 and row 31."
    assert sentence in app.upload_table(frame).open_page("overview").text
    assert sentence in app.open_page("outliers").text
