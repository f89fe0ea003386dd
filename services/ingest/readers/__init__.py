"""One reader for each form of file, chosen by suffix. Each imports its own library when it is first used."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from services.ingest.raw import Dropped, RawSong
from services.ingest.readers import documents, json_songs, lrc, markdown, pages, tables, text
from shared.decoding import decode
from shared.errors import SixteenError

Reader = Callable[[str, bytes], Iterator[RawSong | Dropped]]
"""Takes a file's name and content. It raises SixteenError with the reason why the rest of the file cannot serve."""

_FENCE = re.compile(r"\A\s*```\w*|```\s*\Z")  # around what was pasted from a chat


def _decoding(reader: Callable[[str, str], Iterator[RawSong | Dropped]]) -> Reader:
    def read_text(name: str, content: bytes) -> Iterator[RawSong | Dropped]:
        if (decoded := decode(content)) is None:
            raise SixteenError("it is a binary file, not text; save the lyrics as plain text")
        if not decoded.strip():
            raise SixteenError("it is empty")
        return reader(name, _FENCE.sub("", decoded))

    return read_text


READERS: dict[str, Reader] = {
    **dict.fromkeys(("", ".txt", ".text"), _decoding(text.read)),
    **dict.fromkeys((".md", ".markdown"), _decoding(markdown.read)),
    ".docx": documents.read_docx,
    ".rtf": _decoding(documents.read_rtf),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), _decoding(json_songs.read)),
    **dict.fromkeys((".csv", ".tsv"), _decoding(tables.read_csv)),
    ".xlsx": tables.read_xlsx,
    **dict.fromkeys((".html", ".htm"), _decoding(pages.read)),
    ".lrc": _decoding(lrc.read),
}


def suffix_of(name: str) -> str:
    """Neither "Mr. Nice" nor "Vol.2" has one."""
    suffix = PurePosixPath(name).suffix.lower()
    return suffix if suffix in READERS or (suffix[1:2].isalpha() and suffix[1:].isalnum() and len(suffix) < 8) else ""


def read(name: str, content: bytes) -> Iterator[RawSong | Dropped]:
    suffix, found = suffix_of(name), False
    if suffix not in READERS:
        yield Dropped(name, f"{suffix} files are not read; save the lyrics as .txt, .docx, .csv or .json")
        return
    try:
        for item in READERS[suffix](name, content):
            found = True
            yield item
        if not found:
            raise SixteenError("it holds no lyrics")
    except SixteenError as error:
        yield Dropped(name, str(error))
