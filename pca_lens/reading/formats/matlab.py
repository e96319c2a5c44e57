"""MATLAB's .mat, up to version 7."""

import io
import math

lazy import scipy.io

from pca_lens.notes import Problem
from pca_lens.reading import limits
from pca_lens.reading.arrays import read_objects
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable


class Matlab(FileFormat, frozen=True, tag="matlab"):
    title = "MATLAB"
    signature = rb"MATLAB \d"

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        if content.startswith(b"MATLAB 7.3"):
            raise Problem("MATLAB's version 7.3 files cannot be read. Save it with save(name, '-v7').")
        try:
            for _, shape, _ in scipy.io.whosmat(io.BytesIO(content)):
                limits.check_cell_count(shape[0], math.prod(shape[1:]))
            variables = scipy.io.loadmat(io.BytesIO(content), simplify_cells=True)
        except scipy.io.matlab.MatReadError as error:
            raise Problem(f"The MATLAB file is damaged or cut off: {error}.") from error
        objects = {name: value for name, value in variables.items() if not name.startswith("__")}
        return read_objects(self.title, objects, options)
