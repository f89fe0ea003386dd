"""Verses as Potash et al.'s models read them (sections 3.3 and 4.3): left to right, with tokens for their structure."""

from collections.abc import Iterable

from shared.text import Verse
from shared.vocabulary import LINE, MARKS, UNKNOWN, VERSE, Vocabulary, line_words

START_VERSE, END_LINE, END_VERSE = VERSE, LINE, len(MARKS)
STRUCTURE = [*MARKS, "<end>"]  # the tokens that come before the words
TOKENS = "tokens.npy"  # the n-gram model's verses, end to end


def encode_line(line: str, vocabulary: Vocabulary) -> list[int]:
    return [*(vocabulary.index.get(word, UNKNOWN) for word in line_words(line)), END_LINE]


def encode(verses: Iterable[Verse], vocabulary: Vocabulary) -> list[int]:
    return [
        token
        for verse in verses
        for token in (START_VERSE, *(token for line in verse for token in encode_line(line, vocabulary)), END_VERSE)
    ]
