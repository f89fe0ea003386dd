"""The sample catalogue is large, clean, and does not repeat itself."""

from collections import Counter

import pytest

from shared import language, runs
from shared.text import verse_words
from sixteen.commands.demo import SAMPLE


@pytest.fixture(scope="module")
def songs():
    texts = (path.read_text().splitlines() for path in sorted(SAMPLE.glob("*/*.txt")))
    return [[line for line in lines if line and line[0] != "["] for lines in texts]


def test_it_is_large_and_clean(songs):
    said = Counter(word for song in songs for word in verse_words(song))
    assert said.total() > 120_000
    assert len(said) > 10_000
    assert [word for word in said if language.level(word)] == []


def test_songs_share_next_to_nothing(songs):
    shared = Counter(run for song in songs for run in set(runs.fingerprints(verse_words(song), 7).tolist()))
    assert sum(count > 1 for count in shared.values()) < 0.002 * len(shared)
