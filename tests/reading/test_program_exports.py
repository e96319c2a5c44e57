import csv
import io

import numpy as np
import pandas as pd
import pytest

from pca_lens.notes import Problem
from pca_lens.reading import Source, is_sample_count_file
from pca_lens.reading.transposing import shorten_sample_names
from tests.reading.helpers import apply_action, build_zip, read_content
from tests.reading.writers import build_gene_frame, write_matrix, write_mzmine, write_summary_rows, write_tsv
from tests.samples import write_to_bytes

COUNTS = np.random.default_rng(0).poisson(np.geomspace(5, 5000, 20), (6, 20))
SAMPLES = [f"s{index}" for index in range(6)]


@pytest.mark.parametrize(
    ("tag", "hint", "title"),
    [
        ("featurecounts", "counts", None),
        ("htseq", "counts", None),
        ("star", "counts", None),
        ("geo", None, None),
        ("maxquant", "intensities", "ABC"),
        ("mzmine", "intensities", None),
        ("qiime", "community", "p__B"),
        ("biom", "community", "p__B"),
    ],
)
def test_samples_become_named_rows(tag, hint, title):
    reading = read_content(write_matrix(tag, COUNTS))
    assert (reading.row_names, reading.table.preset_hint) == (SAMPLES, hint)
    assert reading.table.feature_titles.get("item0") == title
    np.testing.assert_array_equal(
        apply_action(write_matrix(tag, COUNTS), "Do not transpose").matrix, COUNTS.T
    )


def test_export_is_recognised_inside_a_workbook():
    frame = pd.read_csv(io.BytesIO(write_matrix("featurecounts", COUNTS)), sep="\t", comment="#")
    np.testing.assert_array_equal(read_content(write_to_bytes(frame.to_excel, index=False)).matrix, COUNTS)


def test_sample_metadata_becomes_labels():
    geo = read_content(write_matrix("geo", COUNTS))
    assert geo.roles.labels == ("age", "accession")
    assert geo.table.get_column("age").tolist() == list(range(40, 46))
    assert read_content(write_matrix("biom", COUNTS)).get_strings("site") == list("ababab")


def test_geo_series_without_values_names_the_remedy():
    with pytest.raises(Problem, match="supplementary"):
        read_content(write_matrix("geo", COUNTS[:, :0]))


def test_other_maxquant_quantities_are_offered():
    content = write_matrix("maxquant", COUNTS)
    assert read_content(content).table.dialect.sheets == ("LFQ intensity", "Intensity")
    np.testing.assert_array_equal(read_content(content, sheet="Intensity").matrix, 2 * COUNTS)


def test_modular_mzmine_export():
    reading = read_content(write_mzmine(COUNTS, ("id", "mz"), "datafile:s{}.mzML:area"))
    assert (reading.row_names, reading.features[0]) == (SAMPLES, "0 m/z 100.5000")


def write_htseq_sample(counts):
    return write_tsv(build_gene_frame(counts[None]), header=False) + write_summary_rows(["__no_feature"], 1)


def write_star_sample(counts):
    strands = np.array([counts + 1, counts // 50, counts])
    return write_summary_rows(["N_unmapped"], 3) + write_tsv(build_gene_frame(strands), header=False)


@pytest.mark.parametrize(
    ("write", "suffix"), [(write_htseq_sample, ".htseq.txt"), (write_star_sample, "_ReadsPerGene.out.tab")]
)
def test_files_of_one_sample_each_are_joined(write, suffix):
    files = {
        f"run/{name}{suffix}": write(counts).encode() for name, counts in zip(SAMPLES, COUNTS, strict=True)
    }
    assert all(map(is_sample_count_file, files.values()))
    for source in (build_zip(files), Source(tuple(files.items()))):
        reading = read_content(source)
        np.testing.assert_array_equal(reading.matrix, COUNTS)
        assert reading.row_names == SAMPLES


def test_files_with_different_genes_are_refused():
    files = (("a", write_htseq_sample(COUNTS[0]).encode()), ("b", write_htseq_sample(COUNTS[0, :5]).encode()))
    with pytest.raises(Problem, match="different genes"):
        read_content(Source(files))


@pytest.mark.parametrize("change_case", [str, str.lower, str.upper])
def test_qualtrics_metadata_is_not_data(change_case):
    header, body = write_matrix("qualtrics", COUNTS).decode().split("\n", 1)
    reading = read_content(f"{change_case(header)}\n{body}")
    assert reading.row_names[0] == "R_0"
    assert reading.roles.labels == (change_case("Status"), change_case("Duration (in seconds)"))


def test_eurostat_colon_is_missing():
    content = write_matrix("eurostat", COUNTS).replace(f"R1\t{COUNTS[1, 0]} p".encode(), b"R1\t: c")
    assert np.argwhere(np.isnan(read_content(content).matrix)).tolist() == [[1, 0]]


def test_federal_reserve_series_are_named_by_their_descriptions():
    assert read_content(write_matrix("federal_reserve", COUNTS)).features[:2] == ("item0", "item1")


@pytest.mark.parametrize("tag", ["eurostat", "htseq", "qualtrics", "maxquant", "mzmine", "qiime"])
@pytest.mark.parametrize("separator", ",;")
def test_export_saved_again_under_a_title(tag, separator):
    original = write_matrix(tag, COUNTS).decode()
    records = list(csv.reader(io.StringIO(original), delimiter="\t" if "\t" in original else ","))
    title = ["Results", *[""] * (len(records[-1]) - 1)]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([title, *records])
    np.testing.assert_array_equal(read_content(file.getvalue()).matrix, COUNTS)


@pytest.mark.parametrize("tag", ["maxquant", "mzmine", "qiime"])
def test_header_in_lower_case(tag):
    reading = read_content(write_matrix(tag, COUNTS).lower())
    assert reading.row_names == SAMPLES
    np.testing.assert_array_equal(reading.matrix, COUNTS)


@pytest.mark.parametrize("template", ["out/{0}/{0}.bam", "{0}/Aligned.out.bam", "C:\\runs\\{0}.sorted.bam"])
def test_sample_names_lose_their_directories(template):
    assert shorten_sample_names(list(map(template.format, SAMPLES))) == SAMPLES


def write_count_table(ids, samples):
    rng = np.random.default_rng(0)
    counts = rng.poisson(rng.lognormal(3, 2, (len(ids), 1)), (len(ids), len(samples)))
    return pd.DataFrame(counts, ids, samples).to_csv()


@pytest.mark.parametrize("ids", [np.arange(2500) * 7 % 9001, [f"Abc{index}x" for index in range(2500)]])
def test_plain_count_table_is_transposed_whatever_its_names(ids):
    reading = read_content(write_count_table(ids, ["liver", "heart", "brain", "lung"]))
    assert (reading.row_names, reading.questions) == (["liver", "heart", "brain", "lung"], [])


@pytest.mark.parametrize(
    ("template", "columns"),
    [("County {}", ["men1", "men2", "women1", "women2"]), ("SKU{}", ["Jan", "Feb", "Mar", "Apr"])],
)
def test_counts_of_places_and_products_are_not_transposed(template, columns):
    reading = read_content(write_count_table(list(map(template.format, range(2500))), columns))
    assert (list(reading.features), reading.questions) == (columns, [])
