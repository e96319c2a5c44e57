import gzip
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import xlwt
from PIL import Image

from pca_lens.notes import Problem
from pca_lens.reading import Source, limits
from tests.reading.helpers import CLEAN, VALUES, build_zip, read_content
from tests.samples import convert_to_bytes, encode_image, write_to_bytes


def build_workbook():
    book = openpyxl.Workbook()
    book.active.title = "Read me"
    for row in [["a", "b"], [1, 5], [2, 3], [4, 4]]:
        book.active.append(row)
    sheet = book.create_sheet("Results")
    for row in [["Harvest"], [], list(CLEAN), *CLEAN.to_numpy().tolist(), [*VALUES.sum(axis=0), "Total"]]:
        sheet.append([None, *row])
    return write_to_bytes(book.save)


def build_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Results")
    for row, cells in enumerate([list(CLEAN), *CLEAN.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    return write_to_bytes(book.save)


WRITERS = {
    "xlsx": build_workbook,
    "xls": build_xls,
    "ods": lambda: write_to_bytes(CLEAN.to_excel, engine="odf", index=False),
    "parquet": lambda: CLEAN.astype({"site": "category"}).to_parquet(),
    "npy": lambda: write_to_bytes(np.save, VALUES),
    "npz": lambda: write_to_bytes(np.savez, small=np.eye(3), X=VALUES, y=np.arange(40) % 2),
    "mat": lambda: write_to_bytes(scipy.io.savemat, {"X": VALUES, "y": np.arange(40) % 2}),
    "zip": lambda: build_zip({"data/t.csv": convert_to_bytes(CLEAN), "__MACOSX/._t.csv": b"\0"}),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_content_decides_the_format(kind):
    np.testing.assert_allclose(read_content(WRITERS[kind]()).matrix, VALUES)


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("fraction", [0.1, 0.5, 0.9])
def test_truncated_file_gets_a_message(kind, fraction):
    content = WRITERS[kind]()
    with pytest.raises(Problem, match="damaged"):
        read_content(content[: int(len(content) * fraction)])


def test_largest_sheet_opens_and_another_can_be_chosen():
    assert "also holds “Read me”" in read_content(build_workbook()).note_text
    assert read_content(build_workbook(), sheet="Read me").features == ("a", "b")
    with pytest.raises(Problem, match="It has “Read me” and “Results”"):
        read_content(build_workbook(), sheet="Other")


@pytest.mark.needs("Rscript")
@pytest.mark.parametrize(
    "save", ["save(d, file = 'out')", "saveRDS(d, 'out')", "save(d, file = 'out', compress = 'xz')"]
)
def test_matrix_inside_an_r_data_frame_is_its_features(tmp_path, save):
    CLEAN.to_csv(tmp_path / "t.csv", index=False)
    make = (
        "t <- read.csv('t.csv'); d <- data.frame(octane = 80 + sqrt(1:40), site = factor(t$site)); d$NIR "
        "<- I(as.matrix(t[1:4]))"
    )
    subprocess.run([shutil.which("Rscript"), "-e", f"{make}; {save}"], cwd=tmp_path, check=True)
    reading = read_content((tmp_path / "out").read_bytes())
    np.testing.assert_allclose(reading.matrix, VALUES)
    assert (reading.features[0], list(reading.roles.labels)) == ("length", ["octane", "site"])


@pytest.mark.needs("Rscript")
def test_r_time_series_is_a_matrix(tmp_path):
    CLEAN.to_csv(tmp_path / "t.csv", index=False)
    subprocess.run(
        [shutil.which("Rscript"), "-e", "saveRDS(ts(read.csv('t.csv')[1:4]), 'out')"],
        cwd=tmp_path,
        check=True,
    )
    np.testing.assert_allclose(read_content((tmp_path / "out").read_bytes()).matrix, VALUES)


def test_nothing_is_unpickled():
    with pytest.raises(Problem, match=r"(?i)pickle"):
        read_content(write_to_bytes(np.save, np.array([[{}, {}]], dtype=object)))


@pytest.mark.parametrize(
    "pack", [gzip.compress, lambda content: build_zip({"t.csv": content})], ids=["gzip", "zip"]
)
def test_archive_that_unpacks_past_the_limit_is_refused(monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_BYTE_COUNT", 10**6)
    with pytest.raises(Problem, match="limit of 1 GB"):
        read_content(pack(b"1,2\n3,5\n" * 200_000))


@pytest.mark.parametrize("kind", ["csv", *WRITERS])
def test_too_many_cells_are_refused(monkeypatch, kind):
    monkeypatch.setattr(limits, "MAX_CELL_COUNT", 100)
    with pytest.raises(Problem, match="limit is 100 million"):
        read_content(WRITERS.get(kind, lambda: CLEAN)())


def test_dates_and_booleans_are_labels():
    frame = CLEAN.assign(day=pd.date_range("2024-01-01", periods=40), ok=np.arange(40) % 2 == 0)
    for content in (frame, frame.to_parquet(), write_to_bytes(frame.to_excel, index=False)):
        assert list(read_content(content).roles.labels) == ["site", "day", "ok"]


@pytest.mark.parametrize("shape", [(32, 48), (32, 48, 3)])
def test_photo_rows_are_pixel_rows_or_patches(shape):
    pixels = np.random.default_rng(0).integers(0, 256, shape)
    np.testing.assert_array_equal(read_content(encode_image(pixels)).table.numbers, pixels.reshape(32, -1))
    patches = [
        pixels[top : top + 8, left : left + 8].ravel() for top in range(0, 32, 8) for left in range(0, 48, 8)
    ]
    np.testing.assert_array_equal(read_content(encode_image(pixels), patch=8).table.numbers, patches)


def test_photo_is_rotated_by_exif_and_scaled_down():
    exif = Image.Exif()
    exif[274] = 6
    reading = read_content(
        encode_image(np.random.default_rng(0).integers(0, 256, (400, 1536)), "JPEG", exif=exif)
    )
    assert reading.matrix.shape == (768, 200)
    assert "from 400 × 1536 to 200 × 768" in reading.note_text


def test_images_become_a_pixel_table_with_directories_as_classes():
    rng = np.random.default_rng(0)
    files = {
        f"{'ab'[n % 2]}/{n}.png": encode_image(rng.integers(0, 256, (12, 10) if n else (30, 30)))
        for n in range(8)
    }
    reading = read_content(build_zip(files))
    assert (reading.roles.image.height, reading.roles.image.width) == (12, 10)
    assert reading.table.get_categories("class").counts.tolist() == [4, 4]
    assert "1 image to one size" in reading.note_text
    np.testing.assert_array_equal(read_content(Source(tuple(sorted(files.items())))).matrix, reading.matrix)


def test_arff_attribute_with_a_range():
    content = (
        "@relation r\n@attribute a INTEGER [0,9]\n@attribute b real [0.0,1.0]\n@data\n1,.5\n4,.1\n2,.3\n"
    )
    assert read_content(content).matrix.tolist() == [[1, 0.5], [4, 0.1], [2, 0.3]]
