"""Write a matrix of shape (samples, features) in each format, keyed by the format's tag."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import rdata
import scipy.io
import scipy.sparse

from tests.reading.helpers import build_zip
from tests.samples import convert_to_bytes, encode_image, write_to_bytes


def build_frame(matrix):
    return pd.DataFrame(matrix, columns=[f"item{index}" for index in range(matrix.shape[1])])


def build_gene_frame(matrix, id_column="gene", sample_pattern="s{}"):
    """Return `matrix` with one column per sample, after a column of feature ids."""
    frame = pd.DataFrame(matrix.T, columns=map(sample_pattern.format, range(len(matrix))))
    frame.insert(0, id_column, [f"item{index}" for index in range(matrix.shape[1])])
    return frame


def write_tsv(frame, **options):
    return frame.to_csv(sep="\t", index=False, lineterminator="\n", **options)


def write_with_path(write, frame, **options):
    with tempfile.TemporaryDirectory() as directory:
        write(frame, Path(directory, "table"), **options)
        return Path(directory, "table").read_bytes()


def write_rds(matrix):
    parsed = rdata.conversion.convert_python_to_r_data(build_frame(matrix.astype(float)))
    return write_to_bytes(rdata.unparser.unparse_fileobj, parsed)


def write_arff(matrix):
    attributes = "".join(f"@attribute {name} numeric\n" for name in build_frame(matrix))
    return f"% A comment\n@relation table\n{attributes}@data\n" + build_frame(matrix).to_csv(
        index=False, header=False
    )


def write_biom(matrix):
    return json.dumps(
        {
            "format": "Biological Observation Matrix 1.0.0",
            "matrix_type": "sparse",
            "rows": [
                {"id": name, "metadata": {"taxonomy": ["k__A", "p__B", "c__"]}}
                for name in build_frame(matrix)
            ],
            "columns": [
                {"id": f"s{index}", "metadata": {"site": "ab"[index % 2]}} for index in range(len(matrix))
            ],
            "data": [
                [feature, sample, float(value)]
                for (sample, feature), value in np.ndenumerate(matrix)
                if value
            ],
        }
    )


def write_geo(matrix):
    fields = {
        "title": "s{}",
        "geo_accession": "GSM{}",
        "characteristics_ch1": "age: 4{}",
        "contact_city": "Town",
    }
    lines = [
        "\t".join([f"!Sample_{key}", *(f'"{text.format(index)}"' for index in range(len(matrix)))])
        for key, text in fields.items()
    ]
    table = write_tsv(build_gene_frame(matrix, "ID_REF", "GSM{}"))
    return "\n".join(
        ['!Series_title\t"A"', "", *lines, "!series_matrix_table_begin", f"{table}!series_matrix_table_end"]
    )


def write_feature_counts(matrix):
    frame = build_gene_frame(matrix, "Geneid", "/data/run1/s{}.sorted.bam")
    for index, (name, value) in enumerate(
        {"Chr": "1;1", "Start": "5;90", "End": 99, "Strand": "+", "Length": 70}.items()
    ):
        frame.insert(index + 1, name, value)
    return "# Program:featureCounts v2.0.1\n" + write_tsv(frame)


def write_summary_rows(names, sample_count):
    return "".join(name + "\t5000" * sample_count + "\n" for name in names)


def write_star(matrix):
    header, body = write_tsv(build_gene_frame(matrix)).split("\n", 1)
    return f"{header}\n{write_summary_rows(['N_unmapped', 'N_noFeature'], len(matrix))}{body}"


def write_maxquant(matrix):
    frame = build_gene_frame(np.column_stack([matrix, matrix[:, :2]]), "Protein IDs", "LFQ intensity s{}")
    intensities = frame.iloc[:, 1:].rename(columns=lambda name: name.replace("LFQ i", "I")) * 2
    flags = [""] * matrix.shape[1]
    annotations = {
        "Gene names": "ABC;ABD",
        "Intensity": 7,
        "Reverse": [*flags, "+", ""],
        "Potential contaminant": [*flags, "", "+"],
    }
    return write_tsv(frame.join(intensities).assign(**annotations))


def write_mzmine(matrix, names=("row ID", "row m/z"), sample_pattern="s{}.mzML Peak area"):
    frame = build_gene_frame(matrix, names[0], sample_pattern).assign(**{names[0]: range(matrix.shape[1])})
    frame.insert(1, names[1], 100.5 + frame.index)
    return frame.to_csv(index=False)


def write_qualtrics(matrix):
    frame = build_frame(matrix)
    frame.insert(0, "ResponseId", [f"R_{row}" for row in frame.index])
    frame.insert(0, "Duration (in seconds)", 60 + frame.index)
    frame.insert(0, "Status", 0)
    headers = [[f"Text of\n{name}" for name in frame], [json.dumps({"ImportId": name}) for name in frame]]
    preview = [5 if name.startswith("item") else 1 for name in frame]
    return pd.DataFrame([*headers, preview, *frame.to_numpy().tolist()], columns=frame.columns).to_csv(
        index=False
    )


def write_eurostat(matrix):
    header = "freq,geo\\TIME_PERIOD" + "".join(f"\t{2000 + index} " for index in range(matrix.shape[1]))
    flags = ["", "p", "bep"]
    rows = [
        f"A,R{row}" + "".join(f"\t{value} {flags[row % 3]}" for value in values)
        for row, values in enumerate(matrix)
    ]
    return "\n".join([header, *rows])


def write_time_series(matrix, date_column):
    dates = pd.date_range("2020-01-01", periods=len(matrix), name=date_column)
    return build_frame(matrix).set_axis(dates).to_csv(lineterminator="\n")


def write_federal_reserve(matrix):
    descriptions = "".join(
        f',"Market yield at item{index} constant maturity, per year"' for index in range(matrix.shape[1])
    )
    multipliers = ",1" * matrix.shape[1]
    table = write_time_series(matrix, "Time Period")
    return f'"Series Description"{descriptions}\n"Multiplier:"{multipliers}\n{table}'


def write_fred(matrix):
    header, body = write_time_series(matrix, "sasdate").split("\n", 1)
    return f"{header}\nfactors{',1' * matrix.shape[1]}\ntransform{',5' * matrix.shape[1]}\n{body}"


_WRITERS = {
    "workbook": lambda matrix: write_to_bytes(build_frame(matrix).to_excel, index=False),
    "numpy": lambda matrix: write_to_bytes(np.save, matrix),
    "zip": lambda matrix: build_zip({"table.csv": convert_to_bytes(build_frame(matrix))}),
    "parquet": lambda matrix: build_frame(matrix).to_parquet(),
    "feather": lambda matrix: write_to_bytes(build_frame(matrix).to_feather),
    "matlab": lambda matrix: write_to_bytes(scipy.io.savemat, {"X": matrix}),
    "r": write_rds,
    "spss": lambda matrix: write_with_path(pyreadstat.write_sav, build_frame(matrix)),
    "stata": lambda matrix: write_to_bytes(build_frame(matrix).to_stata, write_index=False),
    "sas": lambda matrix: write_with_path(pyreadstat.write_xport, build_frame(matrix)),
    "image": encode_image,
    "biom": write_biom,
    "json": lambda matrix: build_frame(matrix).to_json(orient="records"),
    "arff": write_arff,
    "matrix_market": lambda matrix: write_to_bytes(scipy.io.mmwrite, scipy.sparse.coo_array(matrix)),
    "geo": write_geo,
    "featurecounts": write_feature_counts,
    "star": write_star,
    "htseq": lambda matrix: (
        write_tsv(build_gene_frame(matrix)) + write_summary_rows(["__no_feature"], len(matrix))
    ),
    "maxquant": write_maxquant,
    "mzmine": write_mzmine,
    "qiime": lambda matrix: (
        "# From biom\n" + write_tsv(build_gene_frame(matrix, "#OTU ID").assign(taxonomy="k__A; p__B"))
    ),
    "qualtrics": write_qualtrics,
    "eurostat": write_eurostat,
    "federal_reserve": write_federal_reserve,
    "fred": write_fred,
    "array_literal": lambda matrix: repr(matrix.tolist()),
    "text": build_frame,
}
TAGS = tuple(_WRITERS)


def write_matrix(tag, matrix):
    return convert_to_bytes(_WRITERS[tag](matrix))
