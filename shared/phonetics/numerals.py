"""The ways in which a number is said."""

import re

_MAX_DIGITS = 12
_UNITS = {"k": ["k", "thousand"], "m": ["m", "million"], "mm": ["millimeter"], "%": ["percent"], "x": ["times"]}
_NUMERAL = re.compile(r"(\$?)([0-9]+)(?:([.:])([0-9]+))?(st|nd|rd|th|'?s|k|mm?|%|x)?")


def _say(digits: str, kind: str = "cardinal") -> str:
    from num2words import num2words  # it loads fifty languages, and many processes never meet a number

    return re.sub(r"\W+", " ", num2words(int(digits), to=kind)).replace(" and ", " ")


def _one_by_one(digits: str) -> str:
    return " ".join("oh" if digit == "0" else _say(digit) for digit in digits)


def _whole(digits: str) -> list[str]:
    """1994 is a year first, 808 is "eight oh eight", and 500 is only "five hundred"."""
    if len(digits) > _MAX_DIGITS or (digits[0] == "0" and len(digits) > 1):
        return [_one_by_one(digits)]
    if len(digits) not in (3, 4) or digits.endswith("0" * (len(digits) - 1)):
        return [_say(digits)]
    return [_say(digits, "year"), _say(digits), _one_by_one(digits)]


def readings(word: str) -> list[str]:
    """In words, the likeliest first. There are none where `word` is no numeral."""
    if not (match := _NUMERAL.fullmatch(word.replace(",", ""))):
        return []
    dollars, digits, mark, rest, suffix = match.groups(default="")
    if suffix in ("st", "nd", "rd", "th") and len(digits) <= _MAX_DIGITS:
        return [_say(digits, "ordinal")]
    ways = _whole(digits)
    if dollars or "," in word:
        ways = ways[1::-1]  # an amount is no year
    if mark == ":" or (mark and dollars and not suffix):
        ways = [ways[0] if not rest.strip("0") else f"{ways[0]} {_whole(rest)[0]}"]
    elif mark:
        ways = [f"{ways[0]} point {_one_by_one(rest)}"]
    if suffix.endswith("s"):
        return [f"{way}'s" for way in ways]
    ways = [f"{way} {unit}" for way in ways for unit in _UNITS[suffix]] if suffix in _UNITS else ways
    return [f"{ways[0]} dollar{'s' * (ways[0] != 'one')}", *ways] if dollars else ways
