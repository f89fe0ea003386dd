"""The names on a song, and when two of them are one person's."""

import difflib
import functools
import re

from shared.text import words

_FEATURING = re.compile(r"(?i)\s*(?:[(\[]|\b)(?:f/|w/|feat\b\.?|ft\b\.?|featuring\b)\s*")
_AND = re.compile(r"(?i)\s*(?:[,&+/]|\band\b|\bwith\b|\sx\s)\s*")
_TITLES = frozenset(words("the tha da a lil little young yung big mc dj dr mr ms miss king kid of"))


def people(text: str) -> list[str]:
    return [name for part in _AND.split(text) if (name := part.strip("()[] "))]


def split_credit(credit: str) -> tuple[str, list[str]]:
    """The lead of "Lead f/ Guest, Other", and the guests."""
    lead, *guests = _FEATURING.split(credit, 1)
    return (lead, people(re.split(r"[)\]]", guests[0])[0])) if guests and lead else (credit, [])


def _parts(name: str) -> list[str]:
    return [word.replace("'", "") for word in words(name.replace("$", "s"))]


@functools.lru_cache(1 << 14)
def same_name(a: str, b: str) -> bool:
    """In any case or punctuation, with or without "The"."""
    first, second = ("".join(part for part in _parts(name) if part != "the") for name in (a, b))
    return first == second != ""


@functools.lru_cache(1 << 16)
def same_person(voice: str, name: str) -> bool:
    """Whether `voice` is `name`, a part of it, its start, its initials, a longer form or a slip of the typist's."""
    said, full = _parts(voice), _parts(name)
    own, proper = ([part for part in parts if part not in _TITLES] for parts in (said, full))
    if not own or not proper:
        return same_name(voice, name)
    joined, whole = "".join(said), "".join(full)
    shortened = len(own) == 1 and len(own[0]) > 1 and proper[0].startswith(own[0])
    rival = own != said and proper != full and said[0] != full[0] and "the" not in (said[0], full[0])  # Lil X, Big X
    return joined in (whole, "".join(part[0] for part in full)) or (
        not rival
        and (
            shortened
            or (set(own) <= set(proper) and len(joined) > 1)
            or (set(full) <= set(said) and len(whole) > 2 and len(people(voice)) == 1)
            or (len(whole) > 5 and difflib.SequenceMatcher(None, joined, whole).ratio() > 0.86)
        )
    )
