"""From lyrics as they were typed or scraped to verses of plain lines."""

import re

import ftfy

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

_KIND = r"(?:(?:pre|post)[- ]?)?(?:verse|chorus|hook|bridge|intro|outro|refrain|interlude)"
_NUMBER = r"(?:\s*#?(?:\d+|one|two|three|four|five|[iv]+)\b)?"
_TIMES = r"(?:repeat\s+)?(?:\d+\s?x|x\s?\d+|\d+ times)"
_HEADER = re.compile(
    rf"(?i)(?:\[\s*{_KIND}\b[^\]]*\]?|\(\s*{_KIND}\b[^)]*\)):?|\[[^\]]*\](?:\s*\+.*)?$|#+ .*"
    rf"|[\W_]*(?:repeat\s+|\d\w\w\s+)?{_KIND}{_NUMBER}(?:\s*{_TIMES})?(?:[\W_]*$|\s*(?::|\s-\s|\)|(?=[(\[]|w/)))"
)
_DIRECTION = re.compile(r"(?i)\b(?:repeat\w*|sung|sampled?s?|scratch\w*|feat|minus|lines?|\dx|x\d)\b|\bw/")
_ASIDE = re.compile(rf"(?i)\[[^\[\]]*\]|\{{[^{{}}]*\}}|\(\s*(?:{_TIMES}|repeat|\?+)\s*\)")
_MARKDOWN = re.compile(r"^[*>•-] |(?<![\w*])\*+(?=\w)|(?<=\w\w)\*+(?![\w*])")
# Outside brackets, "told you 100 times" and "my X5" are lyrics.
_REPEAT_MARK = re.compile(rf"(?i)(?:^|\brepeat ){_TIMES}$|[\s)-](?:[2348] ?x|x ?[2348])$|^-\s*repeat\b.*")
_AD_LIB = re.compile(r"\([^()]*\)")
_LETTER = re.compile(r"[^\W\d_]")


def plain(text: str) -> str:
    """Repairs mojibake, and turns curly quotes, entities and odd spaces into plain ones."""
    text = ftfy.fix_text(text, unescape_html=True)
    return _PLANTED.sub(lambda letters: letters[0].translate(_LOOKALIKES), _INVISIBLE.sub("", text))


def _lyric(line: str) -> str:
    """A line without its notes and ad-libs, so that its real last word is last. One wholly in brackets is sung."""
    line = _REPEAT_MARK.sub("", _MARKDOWN.sub("", _ASIDE.sub(" ", line)).strip())
    without = _AD_LIB.sub(" ", line)
    line = without if _LETTER.search(without) else line.replace("(", " ").replace(")", " ")
    return " ".join(line.split()).replace(" ,", ",")


def _sung(text: str) -> str:
    """What follows a header on its line, unless that is a name or a direction: "Hook: we ride until it's light"."""
    line = _lyric(text.lstrip(" :-–")) if _LETTER.search(_AD_LIB.sub("", text)) else ""
    return line if sum(word.islower() for word in line.split()) >= 3 and not _DIRECTION.search(line) else ""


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
        if (header := _HEADER.match(line)) or not line:
            verses.append([])
        if _ADDRESS.search(line) or (not verses[-1] and _CREDIT.match(line)):
            continue
        if _LETTER.search(lyric := _sung(line[header.end() :]) if header else _lyric(line)):
            verses[-1].append(lyric)
    distinct: dict[tuple[str, ...], Verse] = {}
    for verse in filter(None, verses):
        distinct.setdefault(tuple(words(" ".join(verse))), verse)
    return list(distinct.values())
