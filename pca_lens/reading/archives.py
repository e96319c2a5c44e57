"""Decompress streams and open zip archives, within the size limit."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from pca_lens.reading import limits

ZIP_SIGNATURE = rb"PK\x03\x04|PK\x05\x06"

_OPENERS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


def decompress(content: bytes) -> bytes:
    """Decompress `content` if it is a gzip, bzip2 or xz stream; otherwise return it unchanged."""
    opener = next((opener for magic, opener in _OPENERS.items() if re.match(magic, content)), None)
    if opener is None:
        return content
    with opener(io.BytesIO(content)) as stream:
        start = stream.read(limits.MAX_BYTE_COUNT // 8)
        if len(start) < limits.MAX_BYTE_COUNT // 8:
            return start
        # These streams do not state their size. Measure a large one before allocating it.
        while stream.read(2**22):
            limits.check_byte_count(stream.tell())
        stream.seek(0)
        return stream.read()


def open_zip(content: bytes) -> zipfile.ZipFile:
    """Open `content` as a zip archive, if its uncompressed size is within the limit."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    limits.check_byte_count(sum(member.file_size for member in archive.infolist()))
    return archive


def list_members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Return the files in `archive`, without directories and operating system metadata."""

    def is_hidden(part: str) -> bool:
        return part.startswith((".", "__MACOSX")) or part == "Thumbs.db"

    return [
        member
        for member in archive.infolist()
        if not member.is_dir() and not any(map(is_hidden, PurePosixPath(member.filename).parts))
    ]


def list_member_names(content: bytes) -> list[str]:
    """Return the file names in `content` if it is a zip archive, or else an empty list."""
    if not re.match(ZIP_SIGNATURE, content):
        return []
    with open_zip(content) as archive:
        return [member.filename for member in list_members(archive)]
