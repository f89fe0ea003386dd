"""Automatic measures, in place of the listeners of section 4.5.

Each is [2, challenges]: what a response adds above the line, and below it. An empty response does not rhyme, and
counts for nothing elsewhere.
"""

import itertools
from collections.abc import Iterable

import numpy as np

from shared.arrays import Array
from shared.catalogues import Song
from shared.notes import rapped
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme.detection import Rhymes, detect
from shared.text import words

Triple = tuple[str, str, str]


def _triples(said: list[str]) -> list[Triple]:
    return list(zip(said, said[1:], said[2:], strict=False))


def attested(songs: Iterable[Song]) -> set[Triple]:
    return {run for song in songs for verse in song.verses for line in verse for run in _triples(words(line))}


def _rhyming(rhymes: Rhymes) -> tuple[bool, bool, bool]:
    """Whether two lines end in a rhyme, in a perfect one, and rhyme with each other before their ends."""
    lines, last = rhymes.line[rhymes.words], np.diff(rhymes.line, append=-1)[rhymes.words] != 0
    across = lines[:, 0] != lines[:, 1]
    ends = across & last.all(1) & bool(len(rhymes.end_rhymes))
    return bool(ends.any()), bool((ends & rhymes.perfect).any()), bool((across & ~last.any(1)).any())


def measure(challenges: list[str], responses: list[str], heard: set[Triple]) -> dict[str, Array]:
    """`heard` has the runs of three words in songs that no system learned from."""
    couplets = [[rapped(a), rapped(b)] for a, b in zip(challenges, responses, strict=True)]
    rows = []
    for (challenge, response), rhymes in zip(couplets, detect(couplets, Pronouncer()), strict=True):
        asked, said = words(challenge), words(response)
        ends, perfect, inside = _rhyming(rhymes)
        own = [run for run in _triples(said) if run not in _triples(asked)]  # the challenge is among those songs
        rows.append(
            {
                "rhymes": (ends, 1),
                "perfect": (perfect, 1),
                "inside": (inside, 1),
                "attested": (sum(run in heard for run in own), len(own)),
                "stutters": (any(a == b for a, b in itertools.pairwise(said)), bool(said)),
                "shared": (sum(word in asked for word in said), len(said)),
                "length": (len(said), len(asked) * bool(said)),
            }
        )
    return {name: np.array([row[name] for row in rows], float).T for name in rows[0]}
