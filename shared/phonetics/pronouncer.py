"""The sounds of any word that a rapper types."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping

from shared.phonetics.dictionary import Sound, count_vowels, in_dictionary, listed
from shared.phonetics.numerals import readings
from shared.text import word_key

_MAX_VARIANTS = 4
_LONGEST = 30  # letters, past which no rule is tried
_HISSED, _VOICELESS = ("S", "Z", "SH", "ZH", "CH", "JH"), ("P", "T", "K", "F", "TH", "S", "SH", "CH")
_PARTS = re.compile(r"\$?[0-9]+(?:[,.:][0-9]+)*(?:(?:st|nd|rd|th|'?s|k|mm?|x)(?![a-z])|%)?|[a-z]+(?:'[a-z]+)*")

# A typed ending and the standard one; then the standard one's phones, and those that are said.
_RESPELLINGS = (
    ("in", "ing", "NG", "N"),
    ("ins", "ings", "NG Z", "N Z"),
    ("z", "s", "", ""),
    *((typed, "er", "ER0", "AH0") for typed in ("a", "ah", "uh")),
    *((typed, "ers", "ER0 Z", "AH0 Z") for typed in ("as", "az")),
)
_SUFFIXES = {
    **{"'s": "", "s": "", "z": "", "es": "", "ed": "", "'d": ""},  # these depend on the stem
    **{"ing": "IH0 NG", "in": "IH0 N", "er": "ER0", "est": "AH0 S T", "ly": "L IY0", "y": "IY0", "ie": "IY0"},
    **{"less": "L AH0 S", "ness": "N AH0 S", "ish": "IH0 SH", "'ll": "AH0 L", "'ve": "AH0 V", "'re": "ER0"},
}


def _inflect(stem: Sound, suffix: str) -> Sound:
    last = stem.rpartition(" ")[2]
    if suffix in ("ed", "'d"):
        return f"{stem} {'IH0 D' if last in ('T', 'D') else 'T' if last in _VOICELESS else 'D'}"
    return f"{stem} {_SUFFIXES[suffix] or ('IH0 Z' if last in _HISSED else 'S' if last in _VOICELESS else 'Z')}"


def _stems(base: str, suffix: str) -> Iterator[str]:
    """How a stem may be spelled without its suffix: vibe for vibin, flip for flipped, homy for homies."""
    if suffix[0] in "eiy":
        if base[-1] == base[-2]:
            yield base[:-1]
        if re.search("[^aeiou][aeiouy][^aeiouwxy]$", base) or suffix == "es":
            yield base + "e"
    yield base
    if suffix[0] in "eiy":
        yield base + "e"
    if base[-1] == "i":
        yield base[:-1] + "y"


def _spelled(letters: str) -> Sound:
    return " ".join("EY1" if letter == "a" else listed(letter + ".")[0] for letter in letters)


def _guess(word: str) -> Sound:
    from shared.phonetics.spelling import guess  # which spares the gateway NumPy, until it meets such a word

    return guess(word.replace("'", ""))


def _joined(parts: list[list[Sound]]) -> list[Sound]:
    """Only the last part's variants matter to a rhyme."""
    return [" ".join([*(part[0] for part in parts[:-1]), last]) for last in parts[-1]] if parts else []


def _main_vowel(sound: Sound) -> list[str]:
    return re.findall("[A-Z]+1", sound)


class Pronouncer:
    """`own` holds a user's pronunciations by `word_key`. They replace the dictionary's."""

    def __init__(self, own: Mapping[str, list[Sound]] | None = None, version: int = 0) -> None:
        self.own, self.version = own or {}, version
        self.sounds = functools.lru_cache(1 << 16)(self.work_out)

    def is_certain(self, word: str) -> bool:
        """Of a word as `word_key` has it. "Robin" may be a bird, or be getting dressed."""
        if word in self.own or not in_dictionary(word):
            return word in self.own
        both = word.endswith("in") and listed(word) and listed(word + "g")
        return not both or _main_vowel(both[0]) == _main_vowel(listed(word)[0])

    def syllables(self, word: str) -> int:
        return count_vowels(next(iter(self.sounds(word)), ""))

    def work_out(self, typed: str) -> tuple[Sound, ...]:
        """What `sounds` remembers. The likeliest is first, and a word with no Latin letter and no digit has none."""
        word = word_key(typed)
        if word in self.own:
            return tuple(self.own[word])
        sounds = self._word(word)
        if word.endswith("in"):  # CMUdict has "chasin" and "makin" only as surnames
            sounds = [*self._respelled(word), *sounds]
        elif capitals := re.fullmatch("([A-Z]{2,4})(-?[0-9]+)?", typed):  # LA and AK-47, but perhaps a shouted NO
            letters = capitals[1].lower()
            [spelled, *_] = _joined(
                [[_spelled(letters)], *([self._word(capitals[2].lstrip("-"))] if capitals[2] else [])]
            )
            sounds = [*sounds, spelled] if self._known(letters) and not capitals[2] else [spelled, *sounds]
        return tuple(dict.fromkeys(sound for sound in sounds if count_vowels(sound)))[:_MAX_VARIANTS]

    def _listed(self, word: str) -> list[Sound]:
        return self.own.get(word) or [sound for sound in listed(word) if count_vowels(sound)]

    def _word(self, word: str) -> list[Sound]:
        if re.fullmatch(r"(?:[a-z]\.){2,}", word):
            return [_spelled(word.replace(".", ""))]
        if sounds := self._listed(word):
            return sounds
        if ways := readings(word):
            return [self._phrase(way.split())[0] for way in ways]
        word = re.sub(r"\$(?![0-9])", "s", re.sub(r"\*+", "u", word.replace("&", " and ")))
        if (parts := _PARTS.findall(word)) != [word]:
            return self._phrase(parts)
        if word[0] in "$0123456789":  # no number that can be said, such as 1.2.3
            return self._phrase(re.findall("[0-9]+", word))
        return (len(word) <= _LONGEST and self._by_rule(word)) or [_guess(word)]

    def _phrase(self, words: Iterable[str]) -> list[Sound]:
        return _joined([self._word(word) for word in words])

    def _by_rule(self, word: str) -> list[Sound]:
        if sounds := self._known(word) or self._unstretched(word):
            return sounds
        stem = word.removesuffix("s").removesuffix("'")
        if re.fullmatch("[^aeiouy']{1,5}", stem):  # BMW, CDs
            return [_spelled(stem) if stem == word else _inflect(_spelled(stem), "s")]
        if word.endswith("'s"):
            return [_inflect(sound, "s") for sound in self._word(stem.rstrip("'"))]
        return self._compound(word)

    def _known(self, word: str, depth: int = 2) -> list[Sound]:
        """A listed word, perhaps respelled, and with up to `depth` suffixes."""
        if (sounds := self._listed(word) or self._respelled(word)) or not depth:
            return sounds
        for suffix in _SUFFIXES:
            if word.endswith(suffix) and len(base := word.removesuffix(suffix)) > 2:
                for stem in _stems(base, suffix):
                    if sounds := self._known(stem, depth - 1):
                        return [_inflect(sound, suffix) for sound in sounds]
        return []

    def _respelled(self, word: str) -> list[Sound]:
        for typed, standard, phones, said in _RESPELLINGS:
            if word.endswith(typed) and (sounds := self._listed(word.removesuffix(typed) + standard)):
                return [sound.removesuffix(phones) + said for sound in sounds if sound.endswith(phones)]
        return []

    def _unstretched(self, word: str) -> list[Sound]:
        """Each run of three letters or more, or of two at the end, stands for one or two: sooo, coool, yeahh."""
        pieces = re.split(r"(.)(?:\1{2,}|\1$)", word)
        if not 1 < len(pieces) < 10:
            return []
        choices = [(piece, 2 * piece) if index % 2 else (piece,) for index, piece in enumerate(pieces)]
        spellings = ["".join(choice) for choice in itertools.product(*choices)]
        if "ooo" in word.rstrip("o"):  # goood is good before it is god
            spellings.reverse()
        return next(filter(None, map(self._known, spellings)), [_guess(spellings[0])])

    def _compound(self, word: str) -> list[Sound]:
        """Shorter parts than these are found by chance among CMUdict's surnames."""
        for cut in range(4, len(word) - 3):
            if (first := self._listed(word[:cut])) and (second := self._known(word[cut:], 1)):
                return _joined([first, [sound.replace("1", "2") for sound in second]])
        return []
