"""Every tab renders for every kind of table, and random interactions never show a stale result."""

import random

import numpy as np
import pandas as pd
import pytest

from pca_lens.analysis import analyse
from pca_lens.notes import Problem
from pca_lens.project import SETTING_TYPES
from pca_lens.reading.bundled import DATASETS
from tests.paths import PAGE_NAMES
from tests.samples import encode_image, make_markup_table, make_measurements

RNG = np.random.default_rng(0)
TABLES = {
    "tiny": "a,b\n1,2\n2,5\n4,4\n",
    "one direction": "a,b,c,kind\n" + "\n".join(f"{x}.5,{2 * x}.5,{-x},{'uv'[x % 2]}" for x in range(1, 9)),
    "wide": make_measurements(12, 700),
    "constant": make_measurements().assign(flat=1.5, site="north"),
    "incomplete": make_measurements(60, 6).mask(RNG.random((60, 7)) < 0.2),
    "unlabelled": make_measurements().drop(columns="site"),
    "many groups": make_measurements(900).assign(site=[f"site {row % 300}" for row in range(900)]),
    "large": make_measurements(12_000),
    "spectra": pd.DataFrame(RNG.normal(size=(20, 50)).cumsum(axis=1) + RNG.normal(0, 9, (20, 1)))
    .add_prefix("nm")
    .assign(**{"class": [1, 2] * 10}),
    "markup": make_markup_table(),
    "photo": encode_image(RNG.integers(0, 256, (24, 20, 3))),
}


def check_charts(app):
    for chart in app.charts:
        content = str(chart.build_figure().to_dict())  # raises for any property that Plotly does not know
        assert chart.caption.endswith(".")
        assert not [markup for markup in ("<b>x", "<i>", "</script>") if markup in content]


@pytest.mark.parametrize("table", [*TABLES, "iris", "digits"])
def test_every_tab_of_every_page(app, table):
    if table in TABLES:
        app.upload_table(TABLES[table])
    else:
        app.session.update({"dataset": table})
    for page in PAGE_NAMES:
        app.open_page(page)
        assert not app.test.error
        check_charts(app)
        for title in [tab.label for tab in app.test.tabs][1:]:
            check_charts(app.open_page(page, **{f"{page}_tab": title}))


@pytest.mark.parametrize("is_3d", [False, True])
@pytest.mark.parametrize("table", ["markup", "large", "incomplete"])
def test_score_plot_with_every_overlay(app, table, is_3d):
    app.upload_table(TABLES[table]).open_page("projection", projection_tab="New rows").click_button(
        "Project this row"
    )
    label, feature = list(TABLES[table])[-1], list(TABLES[table])[1]
    for outline, colour in (("hulls", label), ("new", label), ("mean", feature)):
        app.open_page(
            "projection",
            z=3 if is_3d else None,
            arrows=5,
            outline=outline,
            colour=colour,
            marker=label,
            text=label,
        )
        check_charts(app)
        assert "Arrows are the loadings" in app.text


def perform_random_action(app, rng):
    """Do one thing that a user could do on this page."""
    test = app.test
    kinds = (
        "selectbox",
        "multiselect",
        "toggle",
        "number_input",
        "slider",
        "text_input",
        "button",
        "segmented_control",
    )
    control = rng.choice([each for kind in kinds for each in getattr(test, kind) if not each.disabled])
    if control.type == "selectbox":
        control.select_index(rng.randrange(len(control.options)))
    elif control.type == "multiselect":
        control.set_value(rng.sample(control.options, min(len(control.options), rng.randrange(4))))
    elif control.type in ("number_input", "slider"):
        low, high = -5 if control.min is None else max(control.min, -5), min(control.max or 30, 30)
        control.set_value(type(control.step)(rng.uniform(low, max(low, high))))
    elif control.type == "text_input":
        control.set_value(rng.choice(["", "1-9", "2", "x", "3, 5-"]))
    elif control.type == "button":
        control.click()
    elif control.type == "toggle":
        control.set_value(not control.value)
    else:
        control.set_value(rng.choice(["drop", "mean", "pca"]))
    return app.run()


@pytest.mark.parametrize("seed", range(4))
def test_random_interactions(app, seed):
    rng, comparison_count = random.Random(seed), 0
    page = "overview"
    app.open_page(page)
    for _ in range(200):
        draw = rng.random()
        if draw < 0.06:
            app.upload_table(TABLES[rng.choice(sorted(TABLES))]).run()
        elif draw < 0.08:
            app.open_page(page, dataset=rng.choice(sorted(DATASETS)))
        elif draw < 0.28:
            app.open_page(page := rng.choice(PAGE_NAMES))
        elif draw < 0.42 and app.test.tabs and f"display.{page}_tab" in SETTING_TYPES:
            app.open_page(page, **{f"{page}_tab": rng.choice(app.test.tabs).label})
        else:
            perform_random_action(app, rng)
        comparison_count += compare_scores_with_a_fresh_fit(app, page)
    assert comparison_count > 5


def compare_scores_with_a_fresh_fit(app, page):
    try:
        fresh = analyse(app.session.workspace.source, app.session.options)
    except Problem:
        assert app.charts == []
        return False
    plots = [chart for chart in app.charts if chart.name.startswith("scores-")]
    for chart in plots:
        component = int(chart.name.split("-")[1].removeprefix("PC")) - 1
        for trace in chart.build_figure().data:
            if trace.customdata is not None:
                np.testing.assert_allclose(
                    trace.x, fresh.get_component_scores(component)[trace.customdata], atol=1e-9
                )
    return bool(plots)
