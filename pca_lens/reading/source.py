"""The input of `read_table`: files as bytes, or a copy of an in-memory table."""

import hashlib
import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pca_lens.reading.frames import copy_in_memory_table
from pca_lens.reading.images import is_image
from pca_lens.reading.limits import check_byte_count
from pca_lens.reading.raw_table import RawTable


@dataclass(frozen=True, eq=False)
class Source:
    """One file, or one per sample, as (name, content) pairs, or else an in-memory table."""

    files: tuple[tuple[str, bytes], ...] = field(repr=False)
    raw_table: RawTable | None = field(default=None, repr=False)
    metadata: Source | None = None  # a second table that describes the rows

    @classmethod
    def of(cls, name: str, content: bytes) -> Source:
        """Wrap the `content` of one file."""
        return cls(((name, content),))

    @classmethod
    def at(cls, path: str | os.PathLike[str]) -> Source:
        """Load the file at `path`."""
        file = Path(path)
        check_byte_count(file.stat().st_size)
        return cls.of(file.name, file.read_bytes())

    @classmethod
    def from_data(cls, data: object) -> Source:
        """Accept a Source, a path, an array or nested list of shape (rows, columns), or a DataFrame.

        In-memory data is copied, so later changes to it do not reach the Source.
        """
        if isinstance(data, Source):
            return data
        if isinstance(data, str | os.PathLike):
            return cls.at(data)
        return cls((), copy_in_memory_table(data))

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the files' content, in hexadecimal."""
        digest = hashlib.sha256()
        for _, content in self.files:
            digest.update(content)
        return digest.hexdigest()

    @property
    def byte_count(self) -> int:
        """The size of the files, with those of the metadata."""
        return sum(len(content) for _, content in self.files) + (
            self.metadata.byte_count if self.metadata else 0
        )

    @property
    def name(self) -> str:
        if self.raw_table is not None:
            return self.raw_table.dialect.kind
        first_name, content = self.files[0]
        return (
            first_name
            if len(self.files) == 1
            else f"{len(self.files)} {'images' if is_image(content) else 'files'}"
        )
