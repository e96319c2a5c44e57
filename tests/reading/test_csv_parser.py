import threading
import weakref

import pyarrow.csv

from pca_lens.reading.csv_parser import CsvParser


def test_parse_waits_until_pyarrow_releases_python_objects(monkeypatch):
    """A worker thread that releases one later can block the interpreter's exit."""
    read_csv, retained, references = pyarrow.csv.read_csv, [], []

    def read_and_retain(stream, read_options, parse_options, convert_options):
        retained.extend([stream, parse_options])
        references.append(weakref.ref(parse_options.invalid_row_handler))
        threading.Timer(0.2, retained.clear).start()
        return read_csv(stream, read_options, parse_options, convert_options)

    monkeypatch.setattr(pyarrow.csv, "read_csv", read_and_retain)
    columns = CsvParser(b"1,2\n3,4\n", 0, 8, "comma", 2, 4).parse("point")
    assert [column.to_pylist() for column in columns] == [[1, 3], [2, 4]]
    assert (retained, references[0]()) == ([], None)
