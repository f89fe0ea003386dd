"""Plain letters, spaces and line ends."""

import re

import ftfy

# A joiner stays inside an emoji, or a script that needs it.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]|(?<![^\0-\u024f])[\u200c\u200d]+")
_LOOKALIKES = str.maketrans("аеорсхуіАВЕКМНОРСТХ", "aeopcxyiABEKMHOPCTX")  # lyrics sites plant them in English words
_CYRILLIC = "[аеорсхуіАВЕКМНОРСТХ]"
_PLANTED = re.compile(f"(?<=[A-Za-z']){_CYRILLIC}+|(?<!{_CYRILLIC}){_CYRILLIC}+(?=[A-Za-z'])")
_TAG = re.compile(r"(?i)</?(?:[biu]|em|strong|p|pre|font)>")
_BREAK = re.compile(r"(?i)<br ?/?>\n?")
_ODD = re.compile(r"[^ -%'-;=-~]")  # not printable ASCII, or the start of an entity or a tag


def _repaired(line: str) -> str:
    while _ODD.search(line):
        fixed = _INVISIBLE.sub("", ftfy.fix_text(_TAG.sub("", line), unescape_html=True))
        fixed = _PLANTED.sub(lambda letters: letters[0].translate(_LOOKALIKES), fixed)
        if fixed == line:
            break
        line = fixed
    return line


def plain(text: str) -> str:
    """Repairs mojibake, and turns curly quotes, entities and look-alike letters into plain ones."""
    return "\n".join(map(_repaired, _BREAK.sub("\n", text.replace("\r\r\n", "\n").replace("\r\n", "\n")).split("\n")))
