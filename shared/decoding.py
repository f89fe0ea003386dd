"""From a file's bytes to its text."""

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(content: bytes) -> str | None:
    """None for a binary file."""
    decoded = from_bytes(content, cp_isolation=_ENCODINGS, threshold=0.5).best()
    return None if decoded is None or "\0" in (text := str(decoded)) else text
