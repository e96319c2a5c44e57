"""NumPy's .npy and .npz. Pickled objects are refused."""

import io

import numpy as np

from pca_lens.reading import archives
from pca_lens.reading.arrays import read_objects
from pca_lens.reading.formats.base import FileFormat
from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable


class NumpyArray(FileFormat, frozen=True, tag="numpy"):
    title = "NumPy"
    signature = rb"\x93NUMPY"

    def matches(self, content: bytes) -> bool:
        names = archives.list_member_names(content)
        return super().matches(content) or (bool(names) and all(name.endswith(".npy") for name in names))

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        loaded = np.load(io.BytesIO(content), allow_pickle=False)
        objects = {"array": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
        return read_objects(self.title, objects, options, stacks_images=True)
