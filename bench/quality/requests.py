"""Ordinary requests, made from lines that a model has not seen; and whether a verse meets one, by the referee."""

import itertools
import random
from collections import Counter
from typing import Any

from bench.quality.cast import Member
from bench.quality.referee import Referee
from shared.store import Json
from shared.text import Verse

TOPICS = (
    *("money", "love", "family", "the police", "cars", "religion", "school", "food", "the ocean", "war"),
    *(
        "friendship",
        "winter",
        "music",
        "drugs",
        "football",
        "outer space",
        "fashion",
        "politics",
        "heartbreak",
        "travel",
    ),
)
CONTROLS = ("topic", "first_line", "include", "end_word", "ban", "syllables", "scheme", "rhyme_depth")


def controls(member: Member, rng: random.Random) -> Json:
    """A value for each control."""
    lines = [line for song in member.unseen for verse in song.verses for line in verse if 6 <= len(line.split()) <= 12]
    first, words, ending = rng.choice(lines), rng.choice(lines).split(), rng.choice(lines).split()
    start = rng.randrange(len(words) - 3)
    common = Counter(word for song in member.seen[:20] for word in song.words() if len(word) > 3).most_common(60)
    return {
        "topic": rng.choice(TOPICS),
        "first_line": first,
        "include": [" ".join(words[start : start + rng.randint(2, 3)]).strip(',()"')],
        "end_word": ending[-1].strip(',.?!()"'),
        "ban": [word for word, _ in rng.sample(common, 4)] + [rng.choice(["in the", "I know", "on my", "like a"])],
        "syllables": rng.randint(9, 14),
        "scheme": rng.choice(["AABB", "ABAB", "AAAA", "ABBA", "ABCB"]),
        "rhyme_depth": rng.randint(2, 3),
    }


def mixed(referee: Referee, member: Member, rng: random.Random) -> Json:
    """Each control is on half the time. Nobody bans what they ask for."""
    request = {name: value for name, value in controls(member, rng).items() if rng.random() < 0.5}
    asked = _spaced(referee, [request.get("first_line", ""), request.get("end_word", ""), *request.get("include", [])])
    return request | {"ban": [ban for ban in request.get("ban", []) if _spaced(referee, [ban]) not in asked]}


def _spaced(referee: Referee, lines: Verse) -> str:
    return f" {' '.join(referee['words'](' '.join(lines)))} "


def unmet(referee: Referee, request: Json, verse: Verse) -> list[str]:
    """Sounds are checked in lines whose every word the referee knows. It has "goin" only as a surname."""

    def is_sure(word: str) -> bool:
        return bool(referee["pronunciations"](word)) and not (
            len(word) > 3 and {word, f"{word}g"} <= referee["CMU"].keys()
        )

    said = [referee["words"](line) for line in verse]
    vowels: list[Any] = [
        [vowel for word in line for vowel in referee["vowels"](word)] if all(map(is_sure, line)) else None
        for line in said
    ]
    scheme, depth = request.get("scheme", ""), request.get("rhyme_depth", 0)
    labels = [(line // len(scheme), scheme[line % len(scheme)]) for line in range(len(verse)) if scheme]
    pairs = [
        (a, b)
        for a, b in itertools.combinations(range(len(labels)), 2)
        if labels[a] == labels[b] and vowels[a] and vowels[b]
    ]
    met = {
        "first_line": verse[0] == request.get("first_line", verse[0]),
        "include": all(any(phrase in line for line in verse) for phrase in request.get("include", [])),
        "end_word": verse[-1].endswith(request.get("end_word", "")),
        "ban": not any(_spaced(referee, [ban]) in _spaced(referee, verse) for ban in request.get("ban", [])),
        "syllables": all(
            len(own) == request.get("syllables", len(own)) for own in vowels["first_line" in request :] if own
        ),
        "scheme": all(referee["tails"](said[a][-1]) & referee["tails"](said[b][-1]) for a, b in pairs),
        "rhyme_depth": not depth or all(vowels[a][-depth:] == vowels[b][-depth:] for a, b in pairs),
    }
    return [name for name, held in met.items() if not held]
