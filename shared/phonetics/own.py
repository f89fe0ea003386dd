"""The pronunciations that users add. They hold for every artist, and each change is a new version in the store."""

import functools
import re
from pathlib import Path

from shared.errors import NotFoundError, SixteenError
from shared.phonetics.dictionary import PHONES, VOWELS, Sound, count_vowels
from shared.phonetics.pronouncer import Pronouncer
from shared.store import Store
from shared.text import typed_words, word_key

_LOG = "pronunciations"
_LONGEST = 100  # characters in a word


@functools.lru_cache(2)
def _at(root: Path, version: int) -> Pronouncer:
    return Pronouncer(Store(root).manifest(f"{_LOG}/{version}")["words"] if version else {}, version)


def pronouncer(store: Store) -> Pronouncer:
    """The store is asked every time, so a change takes effect with the next request."""
    return _at(store.root, store.latest(_LOG))


def _sound(said: str, known: Pronouncer) -> Sound:
    """From ARPAbet in capitals, or from words that sound the same."""
    phones = said.split()
    if all(phone in PHONES or phone in VOWELS for phone in phones):
        sound = " ".join(phone + "0" * (phone in VOWELS) for phone in phones)
        sound = sound if "1" in sound else sound.replace("0", "1", 1)
    elif re.search("[A-Z]{2}[0-9]", said):
        raise SixteenError(f"{said!r} is not ARPAbet. Give phones such as K AE1 T, or words that sound the same.")
    else:
        sound = " ".join(sounds[0] for word in typed_words(said) if (sounds := known.sounds(word)))
    if not count_vowels(sound):
        raise SixteenError(f"{said!r} has no syllable. Give words that sound the same, or phones such as K AE1 T.")
    return sound


def one_word(text: str) -> str:
    if len(typed := typed_words(text)) != 1 or len(typed[0]) > _LONGEST:
        raise SixteenError(f"{text[:_LONGEST]!r} is not one word. Give each word its own pronunciation.")
    return typed[0]


def change(store: Store, word: str, said: list[str]) -> Pronouncer:
    """Gives a word these sounds in place of all others. With none, it goes back to the dictionary's."""
    while True:  # again, if another writer publishes first
        current, key = pronouncer(store), word_key(one_word(word))
        words = {**current.own, key: [_sound(text, current) for text in said]}
        if not said:
            if key not in current.own:
                raise NotFoundError(f"{word!r} has no pronunciation of yours. `sixteen pronounce` lists them.")
            del words[key]
        with store.draft() as draft:
            if words == current.own or store.publish(draft, f"{_LOG}/{current.version + 1}", {"words": words}):
                return pronouncer(store)
