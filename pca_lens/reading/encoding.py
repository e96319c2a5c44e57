"""Convert text in any encoding to UTF-8, which the parsers work on."""

import math

lazy import charset_normalizer

from pca_lens.notes import Problem, quote_text

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def transcode_to_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """Return `content` as UTF-8 without a byte order mark, and the given or detected `encoding`."""
    if encoding is None:
        # ASCII is valid UTF-8, and this check is 100 times faster than detection.
        head = content[:100]
        if content.isascii() and b"\0" not in head:
            return content, "utf-8"
        # A table is not prose, so no encoding is rejected for yielding an unusual mix of characters.
        matches = charset_normalizer.from_bytes(content, threshold=math.inf, cp_isolation=_ENCODINGS)
        # Windows-1252 decodes nearly any UTF-8, and the library may rank that garbled text higher.
        match = max(matches, key=lambda each: each.encoding == "utf_8" and b"\0" not in head, default=None)
        if match is None:
            raise Problem(
                "The file is not text in UTF-8, UTF-16 or Windows-1252, nor another format that can be "
                "read. If it is text, choose its encoding, such as cp1251, gbk or shift_jis."
            )
        return str(match).encode(), match.encoding.replace("_", "-")
    try:
        return content.decode(encoding).removeprefix("\ufeff").encode(), encoding
    except (LookupError, UnicodeError) as error:
        raise Problem(f"The encoding {quote_text(encoding)} does not fit this file: {error}.") from error
