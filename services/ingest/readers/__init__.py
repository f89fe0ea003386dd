"""One reader for each form of file, chosen by suffix."""

from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from services.ingest.raw import Dropped, RawSong
from services.ingest.readers import json_lines, plain_text
from shared.decoding import decode

Reader = Callable[[str, str], Iterator[RawSong | Dropped]]

READERS: dict[str, Reader] = {
    **dict.fromkeys(("", ".txt", ".text", ".md"), plain_text.read),
    **dict.fromkeys((".jsonl", ".ndjson"), json_lines.read),
}


def read(name: str, content: bytes) -> Iterator[RawSong | Dropped]:
    suffix = PurePosixPath(name).suffix.lower()
    reader = READERS.get(suffix if suffix[1:].isalnum() and len(suffix) < 8 else "")  # "Mr. Nice" has no suffix
    if reader is None:
        yield Dropped(name, f"{suffix} files are not read; save the lyrics as .txt or .jsonl")
        return
    if (text := decode(content)) is None:
        yield Dropped(name, "it is a binary file, not text; save the lyrics as plain text")
    elif not text.strip():
        yield Dropped(name, "it is empty")
    else:
        yield from reader(name, text)
