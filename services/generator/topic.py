"""A topic: the words that belong to it, and those of its own that should be said."""

import re

import numpy as np

from services.generator import meaning
from services.generator.voice import Voice
from shared.text import typed_words
from shared.vocabulary import key

_FRAME = re.compile(r"(?i)^\W*(?:write |make )?(?:me )?(?:an? )?(?:(?:song|verse|rap|hook|track|something) )?about ")
_BEST, _WORST = 12, 300  # ranks: words this close belong fully, and words this far not at all
_ITSELF = 1.8  # how much one of its own words belongs
_NAMED, _STRANGE = 2, 3  # words


class Topic:
    """`strange` are its words whose meaning is not known, and `foreign` others that the model cannot choose."""

    def __init__(self, voice: Voice, text: str) -> None:
        typed: dict[str, str] = {}
        for word in typed_words(_FRAME.sub("", text) or text):
            typed.setdefault(key(word), word)
        words = sorted(typed.values(), key=meaning.weight, reverse=True)
        words = [word for word in words if meaning.weight(word)] or words
        self.strange = [word for word in words if not all(map(meaning.is_known, word.split("-")))][:_STRANGE]
        named = [word for word in words if word not in self.strange][:_NAMED]
        self.foreign = [word for word in named if key(word) not in voice.vocabulary.index]

        parts = [part for word in words for part in word.split("-")]
        weights = np.array([meaning.weight(part) + 0.01 for part in parts], np.float32)
        cosines = voice.meanings.cosines(weights @ meaning.directions(parts)) * voice.telling
        ranks = np.minimum([_BEST, _WORST], len(cosines) - 1)
        best, worst = -np.partition(-cosines, ranks)[ranks]
        self.belonging = ((cosines - worst) / (best - worst + 1e-6)).clip(0, 1)  # [V]
        self.belonging[[voice.vocabulary.index[key(word)] for word in named if word not in self.foreign]] = _ITSELF
