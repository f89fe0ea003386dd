"""From lyrics as they were typed or scraped to verses of plain lines."""

import re

import ftfy

from shared.notes import HEADER, rapped
from shared.text import Verse, words

# A joiner stays inside an emoji, or a script that needs it.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]|(?<![^\0-\u024f])[\u200c\u200d]+")
_LOOKALIKES = str.maketrans("аеорсху", "aeopcxy")  # Cyrillic letters that lyrics sites plant in English words
_PLANTED = re.compile("(?<=[A-Za-z'])[аеорсху]+|[аеорсху]+(?=[A-Za-z'])")

# Lyrics sites glue these to the lines beside them.
_PAGE_TOP = re.compile(r"\A\s*(?:\d+ Contributors?.*?Lyrics|.{0,200}? Lyrics(?=\[|[A-Z]|$))", re.MULTILINE)
_PAGE_END = re.compile(r"(?:(?<!\d)\d+(?:\.\d)?K?|(?<=\S)|^)Embed\s*\Z", re.MULTILINE)
_ADVERT = re.compile(r"You might also like(?![ ,])|See [^\n]{1,60}? LiveGet tickets as low as \$\d+")
_CREDIT = re.compile(r"(?i)^(?:artist|album|song|title|typed by)\s*:")
_ADDRESS = re.compile(r"(?i)send corrections|https?://|www\.\w|\w@\w+\.\w")

_MARKDOWN = re.compile(r"^[*>•-] |(?<![\w*])\*+(?=\w)|(?<=\w\w)\*+(?![\w*])")
_LETTER = re.compile(r"[^\W\d_]")


def plain(text: str) -> str:
    """Repairs mojibake, and turns curly quotes, entities and odd spaces into plain ones."""
    text = ftfy.fix_text(text, unescape_html=True)
    return _PLANTED.sub(lambda letters: letters[0].translate(_LOOKALIKES), _INVISIBLE.sub("", text))


def _lyric(line: str) -> str:
    return " ".join(rapped(line if HEADER.match(line) else _MARKDOWN.sub("", line)).split()).replace(" ,", ",")


def _single_spaced(lines: list[str]) -> list[str]:
    """Where a blank line follows every line, only a wider gap parts verses."""
    text = "\n".join(lines).strip()
    if text.count("\n\n") < 4 or re.search(r".\n.", text):
        return lines
    return re.sub(r"\n+", lambda gap: "\n" if len(gap[0]) == 2 else "\n\n", text).split("\n")


def clean(lyrics: str) -> list[Verse]:
    """The verses of a song. Blank lines and headers part them, and one that comes again is kept once."""
    text = _PAGE_END.sub("", _ADVERT.sub("", _PAGE_TOP.sub("", plain(lyrics))))
    verses: list[Verse] = [[]]
    for line in _single_spaced([" ".join(line.split()) for line in text.splitlines()]):
        if not line or HEADER.match(line):
            verses.append([])
        if _ADDRESS.search(line) or (not verses[-1] and _CREDIT.match(line)):
            continue
        if _LETTER.search(lyric := _lyric(line)):
            verses[-1].append(lyric)
    distinct: dict[tuple[str, ...], Verse] = {}
    for verse in filter(None, verses):
        distinct.setdefault(tuple(words(" ".join(verse))), verse)
    return list(distinct.values())
