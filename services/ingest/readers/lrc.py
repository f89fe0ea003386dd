"""LRC: lines with the times at which they are sung."""

import re
from collections.abc import Iterator

from services.ingest.raw import RawSong
from shared.text import words

_TAG = re.compile(r"\[([a-z#]+):(.*)\]$", re.IGNORECASE)
_STAMP = re.compile(r"\[(\d{1,3}):(\d{1,2})(?:[.:](\d{1,3}))?\] *")
_WORD_STAMP = re.compile(r"<\d+:\d+(?:[.:]\d+)?>")
_KNOWN = ("ar", "ti", "al", "au", "by", "lr", "re", "ve", "id", "la", "tool", "length", "offset", "#")
_ANNOUNCING = {"artist", "by", "lyrics", "album", "title"}


def read(name: str, text: str) -> Iterator[RawSong]:
    tags: dict[str, str] = {}
    timed: list[tuple[float, str]] = []
    time = 0.0
    for line in map(str.strip, text.splitlines()):
        if (tag := _TAG.match(line)) and tag[1].lower() in _KNOWN:
            tags[tag[1].lower()] = tag[2].strip()
            continue
        times = [60 * int(minute) + float(f"{second}.{part}0") for minute, second, part in _STAMP.findall(line)]
        time = times[0] if times else time
        timed += [(when, _WORD_STAMP.sub("", _STAMP.sub("", line))) for when in times[:50] or [time]]
    if sum(not line for _, line in timed) > 0.4 * len(timed):  # double-spaced, so only a stamp with no words is a gap
        timed = [
            entry
            for entry, last in zip(timed, [None, *timed], strict=False)
            if entry[1] or not last or entry[0] != last[0]
        ]
    lines = [line for _, line in sorted(timed, key=lambda entry: entry[0])]

    # Players show the first timed lines as a title card.
    card = _ANNOUNCING | set(words(" ".join(tags.values())))
    start = next((index for index, line in enumerate(lines) if not set(words(line)) <= card), 0)
    yield RawSong(name, tags.get("ar"), tags.get("ti"), "\n".join(lines[start:]))
