import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pca_lens.notes import Problem
from pca_lens.reading import Source, read_table
from tests.reading.helpers import CLEAN, FEATURES, apply_action, assert_clean_values, read_content
from tests.samples import convert_to_bytes, make_measurements

LINES = convert_to_bytes(CLEAN).decode().splitlines()


@settings(max_examples=120)
@given(
    n=st.integers(6, 40),
    p=st.integers(2, 6),
    seed=st.integers(0, 1000),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", " ."]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    header=st.sampled_from(["names", "none", "short", "units", "comment"]),
    extras=st.sets(st.sampled_from(["title", "footer", "blanks", "quotes", "total", "gzip"])),
)
def test_one_table_in_many_forms_gives_one_pca(n, p, seed, marks, encoding, newline, header, extras):
    frame = make_measurements(n, p, seed)
    values, (separator, decimal) = frame.iloc[:, :p].to_numpy(), marks

    def cells(numbers):
        return [f"{number:.4f}".replace(".", decimal) for number in numbers]

    rows = [[f"café{row}", *cells(numbers)] for row, numbers in enumerate(values)]
    if "total" in extras:
        rows.append(["Total", *cells(values.sum(axis=0))])
    names = ["name", *frame.columns[:p]]
    above = {"names": [names], "short": [names[1:]], "units": [names, ["text", *["µm"] * p]]}
    rows = above.get(header, []) + rows
    lines = [separator.join(f'"{cell}"' if "quotes" in extras else cell for cell in row) for row in rows]
    if "blanks" in extras:
        lines.insert(4, "")
    if header == "comment":
        lines.insert(0, "# " + separator.join(names))
    lines = ["Survey", ""] * ("title" in extras) + lines + ["", "Source: field notes"] * ("footer" in extras)
    content = newline.join([*lines, ""]).encode(encoding)

    reading = read_content(gzip.compress(content) if "gzip" in extras else content)
    np.testing.assert_allclose(reading.matrix, values)
    assert reading.row_names == [f"café{row}" for row in range(n)]
    assert list(reading.features) == ([f"V{j + 2}" for j in range(p)] if header == "none" else names[1:])


@settings(max_examples=120)
@given(st.binary(max_size=200) | st.text("0123456789.,;\t\n\r \"'-eNA#%x", max_size=200).map(str.encode))
def test_any_bytes_give_a_result_or_a_message(content):
    try:
        outcome = len(read_content(content).table.numeric_indices) > 0
    except Problem as problem:
        outcome = len(str(problem)) > 10
    assert outcome


@pytest.mark.parametrize(
    "lines",
    [
        ["sep=;", *(line.replace(",", ";") for line in LINES)],
        ["Harvest 2024,,,,", ",,,,", *LINES, ",,,,", "Measured by hand,,,,"],
        [f",{line},," for line in LINES],
        [line.replace(",", ", ") for line in LINES],
        ["   " + line.replace(",", "    ") for line in LINES],
        [f'"{line}"' for line in LINES],
        [*LINES[:9], "# checked up to here", *LINES[9:]],
        ["size,,,weight,", *LINES],
    ],
    ids=["sep", "title", "empty columns", "spaced", "aligned", "quoted lines", "comment", "two headers"],
)
def test_saved_forms(lines):
    assert assert_clean_values("\n".join(lines)).features == FEATURES


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("1,234.5", 1234.5),
        ("$12.50", 12.5),
        ("7.5%", 7.5),
        ("−3.25", -3.25),
        ("(4.5)", -4.5),
        ("1 200.5", 1200.5),
    ],
)
def test_numbers_as_people_write_them(written, value):
    frame = CLEAN.astype({"mass": object})
    frame.loc[5, "mass"] = written
    assert read_content(frame).matrix[5, 3] == value


@pytest.mark.parametrize("token", ["", "NA", "?", "n.d.", "#DIV/0!", "inf", "-", "10²", "broken"])
def test_unparsed_cell_is_missing_in_a_numeric_column(token):
    frame = CLEAN.astype({"mass": object})
    frame.loc[5, "mass"] = token
    reading = read_content(frame)
    assert reading.features == FEATURES
    assert np.argwhere(np.isnan(reading.matrix)).tolist() == [[5, 3]]
    assert token in ("", "NA", "?") or f"“{token}”" in reading.note_text


def test_north_america_stays_a_label():
    reading = read_content(CLEAN.replace("north", "NA"))
    assert reading.table.get_categories("site").present_levels == ["east", "NA", "south"]


def test_repeated_names_are_numbered():
    assert assert_clean_values(CLEAN.set_axis(["a", "a", "b", "a", "site"], axis=1)).features == (
        "a",
        "a (2)",
        "b",
        "a (3)",
    )


def test_unnamed_totals_row_is_left_out_and_can_be_kept():
    content = "\n".join([*LINES, ",".join(f"{total:.3f}" for total in CLEAN[list(FEATURES)].sum()) + ","])
    assert_clean_values(content)
    assert apply_action(content, "Keep as data").table.n_rows == 41


def test_mark_that_could_be_either_is_asked_about():
    content = "a\tb\n" + "\n".join(f"{row + 1},{row * 37 % 900 + 100}\t{row * row}" for row in range(9))
    assert read_content(content).matrix[0, 0] == 1100
    assert apply_action(content, "Use a decimal comma").matrix[0, 0] == 1.1


def test_wavelengths_are_a_header():
    frame = make_measurements(30, 12).drop(columns="site").set_axis(range(900, 924, 2), axis=1)
    reading = read_content(frame)
    assert (reading.table.n_rows, reading.features[0]) == (30, "900")


def test_second_header_row_of_numbers_is_asked_about():
    header, *rows = convert_to_bytes(make_measurements(30, 12).drop(columns="site")).decode().splitlines()
    content = "\n".join([header, ",".join(map(str, range(900, 924, 2))), *rows])
    assert apply_action(content, "Read it as a header").table.n_rows == 30


def test_groups_that_differ_in_case_are_asked_about():
    frame = CLEAN.copy()
    frame.loc[0, "site"] = "North"
    assert apply_action(frame, "Merge them").table.get_categories("site").present_levels == [
        "east",
        "north",
        "south",
    ]


def test_samples_in_columns_with_annotations():
    transposed = CLEAN[["site", *FEATURES]].rename(index="s{}".format).T.to_csv(index_label="gene")
    reading = read_content(transposed)
    np.testing.assert_allclose(reading.matrix, CLEAN[list(FEATURES)])
    assert list(reading.table.get_categories("site").to_strings()) == list(CLEAN.site)


@pytest.mark.parametrize(
    ("second_row", "asks"), [(",cm,cm,mm,g/kg,°C,%", False), ("group,ill,ill,ill,well,well,well", True)]
)
def test_row_of_groups_hints_at_transposing_but_one_of_units_does_not(second_row, asks):
    header, *rows = (
        make_measurements(48, 6).drop(columns="site").rename(index="s{}".format).to_csv().splitlines()
    )
    assert (
        "samples in the columns" in read_content("\n".join([header, second_row, *rows])).note_text
    ) == asks


def test_another_encoding_by_choice():
    content = convert_to_bytes(CLEAN.rename(columns={"mass": "масса"})).decode().encode("cp1251")
    assert assert_clean_values(content, encoding="cp1251").features[3] == "масса"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"a,b\nx,y\nz,w\n", "No numbers"),
        (b"1,2,3\n", "one row"),
        (b"%PDF-1.7 ...", "PDF"),
        (b"\x80\x04\x95", "pickle"),
        (gzip.compress(convert_to_bytes(CLEAN))[:200], "cut off"),
        (b"PK\x03\x04 and no more", "cut off"),
        (convert_to_bytes("\n".join([*LINES[:7], "1.5,2.5,north", *LINES[7:]])), "Line 8 has 3 cells"),
        (convert_to_bytes("\n".join([*LINES, "1,2,3,4,north,9"])), "Line 42 has 6 cells"),
        (convert_to_bytes("\n".join([*LINES[:7], '1,2,3,4,"north', *LINES[7:]])), "quotation mark"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause(content, message):
    with pytest.raises(Problem, match=message):
        read_content(content)


def test_fault_far_down_a_long_file_is_found():
    def read_with_line(line):
        lines = [LINES[0], *LINES[1:] * 7000]
        lines[270_000] = line
        return read_table(Source.of("long.csv", convert_to_bytes("\n".join(lines)))).numbers

    np.testing.assert_array_equal(read_with_line(LINES[-1]), np.tile(CLEAN[list(FEATURES)], (7000, 1)))
    assert np.flatnonzero(np.isnan(read_with_line("oops,1.5,2.5,3.5,north")[:, 0])).tolist() == [269_999]
    with pytest.raises(Problem, match="Line 270001 has 2 cells"):
        read_with_line("1.5,2.5")


def test_unnamed_column_does_not_take_anothers_name():
    content = CLEAN.set_axis(["V1", "V2", "V3", "V4", "site"], axis=1).to_csv()
    assert assert_clean_values(content).features == ("V1", "V2", "V3", "V4")


def test_point_before_an_exponent_groups_no_thousands():
    assert read_content("a;b\n1,5;1.360e+03\n2,5;955\n4,25;1200").matrix[0, 1] == 1360


@pytest.mark.parametrize("symbol", ["−", "–", "µ", "°", "≤", "€", "é", "ł", "東", "’"])
def test_utf8_is_never_read_as_windows_1252(symbol):
    names = [f"{symbol}{index}" for index in range(len(CLEAN))]
    reading = assert_clean_values(CLEAN.assign(site=[f"x {name}" for name in names]))
    assert (reading.table.dialect.encoding, reading.row_names[0]) == ("utf-8", f"x {names[0]}")


def test_unicode_minus_in_many_cells():
    frame = CLEAN.assign(mass=(CLEAN.mass - CLEAN.mass.median()).round(2))
    content = convert_to_bytes(frame).decode().replace("-", "−")
    np.testing.assert_allclose(read_content(content).matrix[:, 3], frame.mass)


def test_points_among_integers_may_group_thousands():
    content = "a\tb\n850\t1.204\n1.031\t977\n640\t2.500\n"
    assert apply_action(content, "Use a decimal comma").matrix.tolist() == [
        [850, 1204],
        [1031, 977],
        [640, 2500],
    ]
    assert read_content("a\tb\n850\t1.204\n131\t9.770\n640\t2.500\n").questions == []


def test_second_axis_row_is_a_header():
    spectra = np.random.default_rng(0).random((6, 12)).round(3)
    wavelengths = np.arange(900, 1140, 20)
    rows = [["Wavelength (nm)", *wavelengths], ["Wavenumber", *(1e7 / wavelengths).round(1)]]
    rows += [[f"s{index}", *values] for index, values in enumerate(spectra)]
    reading = read_content("\n".join(",".join(map(str, row)) for row in rows))
    np.testing.assert_array_equal(reading.matrix, spectra)
    assert reading.questions == []
