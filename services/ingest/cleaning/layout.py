"""How a song is set out on its page: the credits above it, and its spacing."""

import itertools
import re

from services.ingest.cleaning.debris import CREDIT

OPENING = re.compile(r"(?i)[\W_]*(?:intro|verse(?: ?#?(?:1|one|i))?)\s*(?:[:\])]|$)")
_PAGE_TITLE = re.compile(r".{0,200} Lyrics$")


def single_spaced(lines: list[str]) -> list[str]:
    """Where a blank line follows every line, only a wider gap parts verses. Other text comes back as it is."""
    filled = [index for index, line in enumerate(lines) if line]
    gaps = [after - before for before, after in itertools.pairwise(filled)]
    if len(gaps) < 3 or gaps.count(1) > len(gaps) // 10:
        return lines
    usual = min(gap for gap in gaps if gap > 1)
    spaced = [lines[filled[0]]]
    for index, gap in zip(filled[1:], gaps, strict=True):
        spaced += [""] * ((gap - 1) // usual) + [lines[index]]
    return spaced


def opens_credits(above: str, line: str, below: str) -> bool:
    """Whether a song begins here, with a line such as "Artist: …". One that goes on like a verse is a lyric."""
    credit = CREDIT.match(line)
    if not credit or credit["field"].lower() not in ("artist", "title", "song") or (above and above != "---"):
        return False
    return not below or below[0] in "[(-" or bool(CREDIT.match(below) or OPENING.match(below)) or line.istitle()


def front_matter(lines: list[str]) -> tuple[dict[str, str], list[str]]:
    """The credits above a song by their field, and the lines after them."""
    credits: dict[str, str] = {}
    for index, line in enumerate(lines):
        if credit := CREDIT.match(line):
            credits.setdefault(credit["field"].lower(), credit["value"].strip('" '))
        elif line and not (index < 3 and _PAGE_TITLE.match(line)):
            return credits, lines[index:]
    return credits, []
