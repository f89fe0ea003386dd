"""What is typed among lyrics but is not rapped: headers, notes, repeat marks and ad-libs."""

import re

_KIND = r"(?:(?:pre|post)[- ]?)?(?:verse|chorus|hook|bridge|intro|outro|refrain|interlude|skit)"
_NUMBER = r"(?:\s*#?(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|[iv]+)\b)?"
_TIMES = r"(?:repeat\s+)?(?:\d+(?:[./]\d)?\s?x|x\s?\d+|\d+ times)"
_BRACKETED = rf"(?:\[\s*{_KIND}\b[^\]}}]*[\]}}]?|\(\s*{_KIND}\b[^)]*\)):?"
_ORDINAL = r"(?:repeat|\d\w\w|first|second|third|last|final)"
_AFTER = r"(?:[\W_]*$|\s*(?::|\s[-–]+\s|\)|(?=[(\[+]|w/))| to (?:end|fade)\b.*)"
_BARE = rf"[\W_]*(?:{_ORDINAL}\s+)?{_KIND}(?: part)?{_NUMBER}(?:\s*{_TIMES})?{_AFTER}"
KIND_HEADER = re.compile(rf"(?i){_BRACKETED}|{_BARE}")
HEADER = re.compile(rf"(?i){_BRACKETED}|\[[^\]]*\](?:\s*\+.*|:)?$|#+ .*|{_BARE}")
_DIRECTION = re.compile(r"(?i)\b(?:repeat\w*|sung|sampled?s?|scratch\w*|feat|minus|lines?|\dx|x\d)\b|\bw/")
_ASIDE = re.compile(rf"(?i)\x1b\[[0-9;]*m|\[[^\[\]]*\]|\{{[^{{}}]*\}}|\(\s*(?:{_TIMES}|repeat|\?+)\s*\)")
# Outside brackets, "told you 100 times" and "my X5" are lyrics.
_REPEAT_MARK = re.compile(rf"(?i)(?:^|\brepeat ){_TIMES}$|(?<=[\s)-])(?:[23468] ?x|x ?[2348])$|^-\s*repeat\b.*")
_AD_LIB = re.compile(r"\([^()]*\)")
_LETTER = re.compile(r"[^\W\d_]")


def _blanks(match: re.Match[str]) -> str:
    return " " * len(match[0])


def rapped(line: str) -> str:
    """A line with spaces in place of all that is not rapped, so that its real last word is last and no column moves.

    A line wholly in parentheses is sung. Words after a header are too, unless they are a name or a direction.
    """
    header = HEADER.match(line, len(line) - len(line.lstrip()), len(line.rstrip()))
    start = len(line) - len(line[header.end() :].lstrip(" :-–")) if header else 0
    line = _REPEAT_MARK.sub(_blanks, _ASIDE.sub(_blanks, " " * start + line[start:]).rstrip())
    without = _AD_LIB.sub(_blanks, line)
    if header and (sum(word.islower() for word in without.split()) < 3 or _DIRECTION.search(without)):
        return ""
    return without if _LETTER.search(without) else line.replace("(", " ").replace(")", " ")
