"""Which words each `--language` setting allows."""

import functools
import re
import tomllib
from importlib import resources

from shared.text import words

LANGUAGES = ("clean", "explicit", "uncensored")
CLEAN, EXPLICIT, UNCENSORED = range(3)


@functools.cache
def _pattern(name: str) -> re.Pattern[str]:
    lists = tomllib.loads((resources.files("shared") / "data" / "language.toml").read_text())
    return re.compile("|".join(lists[name]))


@functools.lru_cache(1 << 16)
def level(spelling: str) -> int:
    """The index in LANGUAGES of the mildest setting that allows a word."""
    if "*" in spelling:  # what the stars hide cannot be known, except by its first letter
        return UNCENSORED if re.match(r"(?i)\W*(n|fa)", spelling) else EXPLICIT
    parts = words(spelling.replace("$", "s"))
    forms = {"".join(parts), *parts, *(part.partition("'")[0] for part in parts)}
    if len(parts) > 1:
        forms.discard("ho")  # gung-ho, heave-ho
    for name, needed in (("slurs", UNCENSORED), ("swearing", EXPLICIT)):
        if any(_pattern(name).fullmatch(form.replace("'", "")) for form in forms):
            return needed
    return CLEAN
