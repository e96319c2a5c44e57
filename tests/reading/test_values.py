import numpy as np
import pandas as pd
import pytest

from pca_lens.notes import Problem
from pca_lens.reading import Source, read_table_like
from tests.reading.helpers import CLEAN, FEATURES, VALUES, apply_action, assert_clean_values, read_content
from tests.samples import analyse_content, convert_to_bytes, write_to_bytes

AGREEMENT = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly Agree"]
CODES = np.random.default_rng(0).integers(0, 5, (30, 4))
SURVEY = pd.DataFrame(np.array(AGREEMENT)[CODES]).add_prefix("Q")


def replace_cells(column, cells):
    frame = CLEAN.astype({column: object})
    frame.loc[list(cells), column] = list(cells.values())
    return frame


def test_censored_values_are_substituted_and_reported():
    reading = read_content(replace_cells("mass", {0: "<0.5", 1: "< 0,8", 2: ">900", 3: "<LOD"}))
    np.testing.assert_allclose(reading.matrix[:4, 3], [0.25, 0.4, 900, VALUES[4:, 3].min() / 2])
    assert "half the detection limit: “<0.5”" in reading.note_text


def test_size_classes_stay_labels():
    assert_clean_values(
        CLEAN.assign(size=np.resize(["<5", ">5"], 40), age=np.resize(["<18", "18-65", ">65"], 40))
    )


def test_answers_in_words_become_their_scale():
    survey = SURVEY.copy()
    survey.loc[0, "Q0"] = "Don't know"
    expected = CODES + 1.0
    expected[0, 0] = np.nan
    for content in (
        survey,
        write_to_bytes(survey.to_excel, index=False),
        Source.from_data(survey.astype("category")),
    ):
        np.testing.assert_array_equal(read_content(content).matrix, expected)
    assert apply_action(CLEAN.join(SURVEY), "Keep answers as text").features == FEATURES


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["Never", "Rarely", "Sometimes", "Often", "Always"], [1, 2, 3, 4, 5]),
        (["Strongly disagree", "Disagree", "Agree", "Strongly agree"], [1, 2, 3, 4]),
        (["Strongly disagree", "Neutral", "Agree", "Strongly agree"], [1, 3, 4, 5]),
        (["Disagree", "Somewhat disagree", "Somewhat agree", "Agree"], [1, 2, 3, 4]),
        (["0 - Nie", "1", "2", "3 - Immer"], [0, 1, 2, 3]),
    ],
)
def test_scale_positions(answers, expected):
    frame = CLEAN.assign(**dict.fromkeys(["Q1", "Q2", "Q3"], np.resize(answers, 40)))
    assert read_content(frame).table.get_column("Q2")[: len(answers)].tolist() == expected


def test_one_worded_column_among_measurements_is_a_label():
    assert_clean_values(CLEAN.assign(smokes=np.resize(["Never", "Sometimes", "Often"], 40)))


@pytest.mark.parametrize(
    "ids", [[f"{row * 7:05}" for row in range(40)], [f"17450000000000000{row:02}" for row in range(40)]]
)
def test_ids_stay_exact_text(ids):
    assert assert_clean_values(CLEAN.assign(code=ids)).row_names == ids


def test_zero_padded_measurements_stay_numbers():
    frame = CLEAN[list(FEATURES)].round().astype(int)
    np.testing.assert_array_equal(read_content(frame.map("{:04}".format)).matrix, frame)


def test_control_among_doses_keeps_its_rows():
    reading = assert_clean_values(CLEAN.assign(dose=np.resize(["control", *"1234567"], 40)))
    assert reading.get_strings("dose")[:2] == ["control", "1"]


def test_unit_in_every_cell():
    assert assert_clean_values(CLEAN[list(FEATURES)].map("{} mg".format)).features == FEATURES


@pytest.mark.parametrize("name", ["Max", "Min", "Mean", "Total", "SD", "Count"])
def test_summary_row_needs_its_name_and_its_values(name):
    frame = CLEAN[list(FEATURES)].rename(index="s{}".format)
    ordinary_row = pd.DataFrame([frame.quantile(0.2)], [name])
    assert read_content(pd.concat([frame, ordinary_row]).to_csv()).table.n_rows == 41
    statistic = {"Total": "sum", "SD": "std"}.get(name, name.lower())
    reading = assert_clean_values(
        pd.concat([frame, frame.agg([statistic]).round(2).set_axis([name])]).to_csv()
    )
    assert [(row.index, row.text.split()[0]) for row in reading.table.skipped_rows] == [(40, name)]


@pytest.mark.parametrize("separator", ["\t", ";"])
def test_last_cell_decides_the_decimal_mark(separator):
    lines = [f"{row % 9 + 1},125{separator}{row % 7 + 1},250" for row in range(1000)]
    reading = read_content("\n".join([f"a{separator}b", *lines, f"0,5{separator}1,250"]))
    assert (reading.matrix[0].tolist(), reading.questions) == ([1.125, 1.25], [])


def test_western_text_that_is_not_prose():
    names = ["Längd", "Höjd", "Ålder", "€™°", "plats"]
    for encoding in ("cp1252", "utf-8"):
        content = (
            CLEAN.set_axis(names, axis=1).replace("north", "ås Å ÄÖ").to_csv(index=False).encode(encoding)
        )
        assert read_content(content).table.names == tuple(names)


def read_like(fitted_content, new_content, **choices):
    fitted = read_content(fitted_content, **choices)
    table = read_table_like(
        Source.of("new", convert_to_bytes(new_content)), fitted.table.dialect, fitted.features
    )
    return table.get_numbers(fitted.features).tolist()


def test_new_rows_take_the_fitted_decimal_mark_only_where_ambiguous():
    fitted = "a\tb\n1,5\t2,25\n3,5\t4,125\n"
    assert read_like(fitted, "a\tb\n4,125\t2,250\n") == [[4.125, 2.25]]
    assert read_like(fitted, "a,b\n4.125,2.250\n") == [[4.125, 2.25]]
    assert read_like("a\tb\n1.5\t2.25\n3.5\t4.125\n", "a;b\n4,125;0,25\n") == [[4.125, 0.25]]


def test_new_rows_take_the_fitted_answer_codes():
    assert read_like(SURVEY, "Q0,Q1,Q2,Q3\nAgree,Agree,Disagree,Agree\n") == [[4, 4, 2, 4]]


def test_new_rows_take_the_fitted_layout():
    genes = "gene,a,b,c\nx,1,2,3\ny,4,5,7\n"
    assert read_like(genes, "gene,d\nx,8\ny,9\n", transpose=True) == [[8, 9]]
    assert read_like(genes, "x,y\n8,9\n", transpose=True) == [[8, 9]]
    long = "site,element,value\n" + "".join(f"s{row // 2},{'xy'[row % 2]},{row}.5\n" for row in range(8))
    assert read_like(long, "site,element,value\nt,y,9\nt,x,8\n") == [[8, 9]]


def test_a_typing_error_does_not_remove_an_item():
    answers = ["Disagree", "Neutral", "Agree"] * 20
    reading = read_content(pd.DataFrame({"Q1": answers, "Q2": ["Agre", *answers[1:]], "Q3": answers}))
    np.testing.assert_array_equal(reading.matrix[:3, 1], [np.nan, 2, 3])


def test_a_table_of_categories_alone_is_offered_the_mixed_variant():
    rng = np.random.default_rng(0)
    content = pd.DataFrame(rng.choice(["tea", "milk", "water"], (30, 3)), columns=["am", "noon", "pm"])
    with pytest.raises(Problem, match="--variant mixed"):
        analyse_content(content)
    # Multiple correspondence analysis has one dimension fewer than levels for each column.
    assert analyse_content(content, variant="mixed").model.rank == 6
