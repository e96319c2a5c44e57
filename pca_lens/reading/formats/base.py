"""The interface of a file format."""

import re
from typing import ClassVar

import msgspec

from pca_lens.reading.options import ReadingOptions
from pca_lens.reading.raw_table import RawTable

HEAD_BYTE_COUNT = 2**18


class FileFormat(msgspec.Struct, frozen=True, tag_field="format"):
    """How to recognise and read one format, or one program's export. A subclass sets its `tag`."""

    title: ClassVar[str]  # the name that users know, and the format's `Dialect.kind`
    signature: ClassVar[bytes]  # a regular expression for the start of the content
    is_text: ClassVar[bool] = False  # if true, the content is transcoded to UTF-8 first

    def matches(self, content: bytes) -> bool:
        """Return whether `content` is in this format."""
        return bool(re.compile(self.signature, re.DOTALL).match(content, 0, HEAD_BYTE_COUNT))

    def read(self, content: bytes, options: ReadingOptions) -> RawTable:
        """Return the table in `content`, or raise a Problem that names the cause."""
        raise NotImplementedError
