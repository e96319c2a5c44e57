"""Each change can be undone, and an upload is freed with everything that is derived from it."""

import random
import weakref

import numpy as np
import pytest

from pca_lens import get_figure
from pca_lens.notes import Problem
from pca_lens.reading import Source
from pca_lens.ui import session_state
from pca_lens.ui.session_state import Session
from tests.samples import convert_to_bytes, make_measurements

PLOTS = make_measurements().rename(index="plot {}".format).rename_axis("name").reset_index()


def open_upload(session, seed=0):
    """Upload and analyse a table. Return weak references to its source and to its parsed values."""
    source = Source.of(f"table{seed}.csv", convert_to_bytes(make_measurements(seed=seed)))
    session.open_upload(source)
    study = session.workspace.get_study(session.options)
    get_figure(study, "outliers")  # fills the study's cache
    session.page_state["selection"] = session.private_cache.get("result", lambda: study)
    return weakref.ref(source), weakref.ref(study.matrix.table.numbers)


def take_snapshot(session):
    """Everything that decides what the user sees, including the fitted numbers."""
    try:
        result = session.workspace.get_study(session.options).scores(2).tobytes()
    except Problem as problem:
        result = str(problem)
    return session.dataset, session.project.to_dict(), session.workspace.source, result


def perform_random_action(session, generator):
    changes = generator.choice(
        [
            {"dataset": generator.choice(["iris", "wine"])},
            {"scale": generator.choice(["none", "pareto", "standard", None])},
            {"leave_out": f"{generator.randint(1, 9)}-{generator.randint(9, 20)}"},
            {"groups": [("mine", f"1-{generator.randint(2, 9)}")], "colour": "named group"},
            {"header_rows": generator.choice([0, 1, None])},
            {"exclude": ["mass"]},
            {"flip": [generator.randint(1, 3)]},
            {"transform": generator.choice(["log", "sqrt", None])},
            {"scores.y": generator.randint(2, 4)},
        ]
    )
    actions = [
        lambda: session.update(changes),
        lambda: open_upload(session, generator.randint(0, 3)),
        session.open_previous_upload,
        session.reset,
    ]
    generator.choices(actions, weights=[10, 1, 1, 1])[0]()


@pytest.mark.parametrize("seed", range(4))
def test_random_walk_is_undone_to_the_start_and_redone(seed):
    session, generator = Session(), random.Random(seed)
    snapshots = [take_snapshot(session)]
    for _ in range(60):
        undo_count = len(session.history.undo_stack)
        perform_random_action(session, generator)
        if len(session.history.undo_stack) > undo_count:
            snapshots.append(take_snapshot(session))
        assert take_snapshot(session) == snapshots[-1]
    assert len(snapshots) > 30
    assert all(entry.description for entry in session.history.undo_stack)
    for expected in reversed(snapshots[:-1]):
        session.undo()
        assert take_snapshot(session) == expected
    assert session.history.undo_stack == []
    for expected in snapshots[1:]:
        session.redo()
        assert take_snapshot(session) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"leave_out": "4, 7-9"}, "exclude 3 rows"),
        ({"leave_out": None}, "include 1 row"),
        ({"labels": ["mass"], "exclude": []}, "use “mass” as a label"),
        ({"exclude": ["mass", "depth", "width"]}, "exclude 2 columns"),
        ({"groups": [("left", "1-5")], "colour": "named group"}, "name the group “left”"),
        ({"merge_case": True}, "turn merge case on"),
        ({"dataset": "wine"}, "open Wine"),
    ],
)
def test_change_is_named(changes, expected):
    session = Session()
    session.update({"leave_out": "4", "exclude": ["mass"]})
    session.update(changes)
    assert session.history.undo_stack[-1].description == expected


def test_tab_changes_and_repeated_changes_leave_no_undo_entry():
    session = Session()
    for changes in ({"leave_out": "4"}, {"leave_out": "4"}, {"data_tab": "Rows"}, {"scale": "invalid"}):
        session.update(changes)
    assert len(session.history.undo_stack) == 1
    assert session.project.to_dict() == {"leave_out": "4", "display.data_tab": "Rows"}


def test_new_change_clears_redo():
    session = Session()
    session.update({"leave_out": "4"})
    session.undo()
    session.update({"scale": "pareto"})
    session.redo()
    assert session.project.to_dict() == {"scale": "pareto"}


def test_second_upload_frees_the_results_of_the_first_and_keeps_its_work():
    session = Session()
    source, values = open_upload(session)
    session.update({"leave_out": "4"})
    open_upload(session, seed=1)
    assert (values(), session.project.to_dict()) == (None, {})
    session.open_previous_upload()
    assert (session.workspace.source, session.project.to_dict()) == (source(), {"leave_out": "4"})


def test_history_drops_old_uploads_beyond_its_byte_limit(monkeypatch):
    monkeypatch.setattr(session_state, "MAX_HISTORY_BYTE_COUNT", 0)
    session = Session()
    sources = [open_upload(session, seed)[0] for seed in range(3)]
    assert [source() is not None for source in sources] == [False, True, True]


def test_discarding_frees_every_upload_and_keeps_other_work():
    session = Session()
    session.update({"scale": "pareto"})
    references = [*open_upload(session), *open_upload(session, seed=1)]
    session.new_rows_source = references[0]()
    session.update({"exclude": ["mass"]})
    session.discard_private_data()
    session.undo()
    assert [reference() for reference in references] == [None] * 4
    assert (session.dataset, list(session.state.projects)) == ("iris", ["iris"])


def test_each_dataset_has_its_own_project():
    session = Session()
    session.update({"dataset": "wine", "transform": "log"})
    session.update({"dataset": "iris"})
    assert session.options.to_dict() == {"scale": "none"}
    session.update({"dataset": "wine"})
    assert session.project.to_dict() == {"transform": "log"}


def test_changing_the_header_keeps_the_roles_and_the_excluded_rows():
    session = Session()
    session.open_upload(Source.of("plots.csv", convert_to_bytes(PLOTS)))
    session.update({"exclude": ["mass"], "row_names": "name", "leave_out": "4"})
    before = session.workspace.get_study(session.options)
    session.update({"header_rows": 0, "skip_rows": 2})  # the first row goes, and the columns get new names
    after = session.workspace.get_study(session.options)
    assert after.features != before.features
    np.testing.assert_array_equal(after.matrix.values, before.matrix.values[1:])
    session.update({"header_rows": None, "skip_rows": None})
    assert session.options == before.options


def test_transposing_drops_the_options_that_name_rows_or_columns():
    session = Session()
    session.open_upload(Source.of("plots.csv", convert_to_bytes(PLOTS.drop(columns="site"))))
    session.update({"leave_out": "4", "exclude": ["mass"], "transform": "log"})
    session.update({"transpose": True})
    assert session.project.to_dict() == {"transpose": True, "transform": "log"}
