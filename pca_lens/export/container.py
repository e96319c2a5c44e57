"""The container of project and model files: a zip archive whose first member is a JSON manifest."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import msgspec

from pca_lens.notes import Problem
from pca_lens.reading.archives import open_zip

_FIRST_NAME_OFFSET = 30  # the size of a zip member's fixed header
# What zipfile, msgspec and numpy raise on damaged content.
_DECODING_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, msgspec.DecodeError),
    *(ValueError, LookupError, TypeError, EOFError, OSError, RuntimeError, OverflowError),
)


class _Header(msgspec.Struct, frozen=True):
    version: int


@dataclass(frozen=True)
class ContainerFormat:
    kind: str  # "project" or "model"
    version: int

    @property
    def manifest_name(self) -> str:
        return f"pca-lens-{self.kind}.json"

    def matches(self, content: bytes) -> bool:
        """Whether `content` starts as a file of this kind, even if the rest is damaged."""
        return content.startswith(b"PK") and content.startswith(
            self.manifest_name.encode(), _FIRST_NAME_OFFSET
        )

    def encode(self, manifest: msgspec.Struct, members: Mapping[str, bytes]) -> bytes:
        header = {"format": f"pca-lens-{self.kind}", "version": self.version}
        text = msgspec.json.format(msgspec.json.encode(header | msgspec.structs.asdict(manifest)))
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in {self.manifest_name: text, **members}.items():
                # A ZipInfo has a fixed date, so that equal content gives equal bytes.
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
        return buffer.getvalue()

    @contextmanager
    def open[T](self, content: bytes, manifest_type: type[T]) -> Iterator[tuple[T, Callable[[str], bytes]]]:
        """Yield the manifest and a function that reads a member. A decoding error becomes a Problem."""
        if not self.matches(content):
            raise Problem(f"This is not a PCA Lens {self.kind} file.")
        try:
            with open_zip(content) as archive:
                text = archive.read(self.manifest_name)
                if (version := msgspec.json.decode(text, type=_Header).version) > self.version:
                    raise Problem(
                        f"This {self.kind} file has format version {version}, and this PCA Lens reads up to "
                        f"version {self.version}. Upgrade PCA Lens to open it."
                    )
                yield msgspec.json.decode(text, type=manifest_type), archive.read
        except _DECODING_ERRORS as error:
            raise Problem(f"The {self.kind} file is damaged or incomplete ({error}).") from error


PROJECT_FORMAT = ContainerFormat("project", version=1)
MODEL_FORMAT = ContainerFormat("model", version=1)
