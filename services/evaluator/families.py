"""A verse's rhymes as a writer sees them: scheme letters, and families of words that rhyme with each other."""

import string

from services.evaluator.style import whole_rhymes
from shared.phonetics.pronouncer import Pronouncer
from shared.rhyme.detection import Rhymes
from shared.rhyme.syllables import encoder
from shared.store import Json
from shared.text import TYPED_WORD, Verse


def scheme_letters(rhymes: Rhymes) -> str:
    """One for each line, or - where nothing is heard. After Z comes the letter that has been out of use longest."""
    idle, letters = list(string.ascii_uppercase), []
    holders: dict[int, str] = {}
    for group, syllables in zip(rhymes.group.tolist(), rhymes.line_syllables.tolist(), strict=True):
        if not syllables:
            letters.append("-")
            continue
        letter = holders.setdefault(group, idle[0])
        idle.remove(letter)
        idle.append(letter)
        letters.append(letter)
    return "".join(letters)


def families(rhymes: Rhymes, verse: Verse, pronouncer: Pronouncer) -> list[list[Json]]:
    """Each is a list of spans of whole words, in the order of the verse. No two spans overlap."""
    encode, line, end = encoder(pronouncer), rhymes.line.tolist(), rhymes.end.tolist()
    columns = [typed.span() for text in verse for typed in TYPED_WORD.finditer(text) if encode(typed[0]).syllables]
    leader, reach = list(range(len(end))), [0] * len(end)

    def find(word: int) -> int:
        while leader[word] != word:
            leader[word] = leader[leader[word]]
            word = leader[word]
        return word

    for first, second, length, *_ in whole_rhymes(rhymes):
        leader[find(second)] = find(first)
        reach[first], reach[second] = max(reach[first], length), max(reach[second], length)

    found: dict[int, list[Json]] = {}
    for word in (word for word, length in enumerate(reach) if length):
        start = word
        while start and end[word] - end[start - 1] < reach[word] and not reach[start - 1]:
            start -= 1
        span = {"line": line[word], "start": columns[start][0], "end": columns[word][1]}
        found.setdefault(find(word), []).append(span)
    return list(found.values())
