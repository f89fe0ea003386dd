import pytest

from services.evaluator.copying import CopyIndex
from services.evaluator.corpus import CodedVerses
from services.generator.voice import Voices
from services.generator.writing import write_verses
from shared.catalogues import Catalogues
from shared.options import WriteOptions
from shared.text import typed_words, verse_words


@pytest.fixture(scope="session")
def voice(trained):
    return Voices(trained).promoted("trap")


@pytest.fixture(scope="session")
def songs(trained):
    return [song.words() for song in Catalogues(trained).songs("trap", 1)]


@pytest.fixture(scope="session")
def longest_copy(songs):
    index = CopyIndex(CodedVerses.of(songs))
    return lambda verse: index.longest(verse_words(verse), index.runs(verse_words(verse)))


@pytest.fixture(scope="session")
def write(voice):
    return lambda voice=voice, **options: [verse["lines"] for verse in write_verses(voice, WriteOptions(**options))]


@pytest.fixture(scope="session")
def vowels(voice):
    def of_line(line):
        sounds = (voice.pronouncer.sounds(word)[0] for word in typed_words(line))
        return [phone[:2] for sound in sounds for phone in sound.split() if phone[-1].isdigit()]

    return of_line
