"""Chooses the words that a model knows, and how each is spelled."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from shared.catalogues import Song
from shared.phonetics.dictionary import in_dictionary
from shared.phonetics.pronouncer import Pronouncer
from shared.verse_tokens import END_VERSE, STRUCTURE
from shared.vocabulary import COMMA, LINE, MARKS, VERSE, Vocabulary, key, split

_MAX_WORD = 24  # characters; a longer one is a held note or an address


class Lexicon:
    """How often some songs use each word, and how they spell it."""

    def __init__(self, songs: Iterable[Song]) -> None:
        typed: Counter[str] = Counter()
        unsure: Counter[str] = Counter()  # where a capital says nothing about the word
        lines = verses = 0
        for verse in (verse for song in songs for verse in song.verses):
            verses, lines = verses + 1, lines + len(verse)
            for line in verse:
                tokens = split(line)
                if sum(token[0].isupper() for token in tokens) > max(3, 0.7 * len(tokens)) or line.isupper():
                    unsure.update(tokens)
                else:
                    unsure.update(tokens[:1])
                    typed.update(tokens[1:])
        self.counts = Counter({MARKS[VERSE]: verses, MARKS[LINE]: lines})
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for token, count in typed.items():
            self._spellings[key(token)][token] += count
            self.counts[key(token)] += count
        self._fallback = {key(token): token.lower() for token, _ in reversed(unsure.most_common())}
        for token, count in unsure.items():
            self.counts[key(token)] += count

    def spelling(self, word: str, inherited: str | None = None) -> str:
        """The commonest spelling inside a line. It takes three uses to overrule the one a base has."""
        if word in MARKS:
            return word
        if word.partition("'")[0] == "i":
            return word.capitalize()
        seen = self._spellings.get(word, Counter())
        if inherited and seen.total() < 3:
            return inherited
        spelling = seen.most_common(1)[0][0] if seen else self._fallback[word]
        if spelling.lower() == inherited:  # Young and Rich may be names here, but the model uses them as words
            return spelling.lower()
        if "'" in word and "'" not in spelling:  # dont
            return word
        return spelling.lower() if spelling.isupper() and len(word) > 3 and in_dictionary(word) else spelling

    def closed(self) -> Vocabulary:
        """Potash et al.'s: every word of the songs, and no other. Their models are told no syllables."""
        words = [word for word, _ in self.counts.most_common() if word not in MARKS]
        counts = [self.counts[word] for word in [*STRUCTURE, *words]]
        counts[COMMA], counts[END_VERSE] = 0, counts[VERSE]
        return Vocabulary([*STRUCTURE, *map(self.spelling, words)], [0] * len(counts), counts)

    def vocabulary(self, limit: int, base: Vocabulary | None = None) -> Vocabulary:
        """A base's words, then up to `limit` more. A new base takes a word seen once only if the dictionary has it."""
        adapting = base is not None
        base = base or Vocabulary(MARKS, [0] * (COMMA + 1), [0] * (COMMA + 1))
        pronouncer = Pronouncer()  # the generator corrects the words that users pronounce otherwise
        new = [
            word
            for word, count in self.counts.most_common()
            if word not in base.index
            and len(word) <= _MAX_WORD
            and (count > 1 or in_dictionary(word) or (adapting and word.isalpha()))
        ][:limit]
        return Vocabulary(
            [self.spelling(key(old), old) for old in base.spellings] + [self.spelling(word) for word in new],
            base.syllables + [max(1, pronouncer.syllables(word)) for word in new],
            [self.counts[word] for word in [*map(key, base.spellings), *new]],
        )
