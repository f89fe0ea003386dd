"""The structure of a song, such as "verse, hook, verse:8, hook"."""

import re
from typing import NamedTuple

from shared.errors import SixteenError

VERSE, HOOK = KINDS = ("verse", "hook")
USUAL_LINES = {VERSE: 16, HOOK: 4}
_PART = re.compile(r"(verse|hook|chorus)(?:\s*:\s*([0-9]{1,4}))?")


class Section(NamedTuple):
    kind: str
    lines: int


def sections(structure: str, lines: int | None) -> list[Section]:
    """`lines` is for the verses or, where there is none, for the hooks."""
    parts = _PART.findall(structure.lower())
    if not parts or _PART.sub("", structure.lower()).strip(" ,;/>-"):
        raise SixteenError(f"The structure {structure!r} must be verses and hooks, such as verse,hook,verse:8.")
    kinds = [VERSE if name == VERSE else HOOK for name, _ in parts]
    usual = USUAL_LINES | ({VERSE if VERSE in kinds else HOOK: lines} if lines else {})
    return [Section(kind, int(own or usual[kind])) for kind, (_, own) in zip(kinds, parts, strict=True)]
