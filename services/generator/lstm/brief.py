"""What one line must be, and what it should be."""

import dataclasses

from services.generator.passage import Passage
from shared.arrays import Array


@dataclasses.dataclass(frozen=True)
class Brief:
    """Rewards and masks are in nats."""

    lengths: list[int]  # in syllables, any one of them
    begin: Passage | None  # this and the next two are the user's words
    phrases: list[Passage]
    end: Passage | None

    steer: Array  # [V], for each word
    ending: Array  # [V], for the last word besides
    wishes: Array  # [wishes, V]. Each is granted once, and a word grants only one
    used_pairs: Array  # how often the verse has had each pair of words, by `shared.stock.slot`
    echo: Array  # [depth, V], from `RhymeIndex.echo`
    depth: int  # the syllables of the echo that must hold
    for_depth: float  # for each further one that does
    for_rhyme: float  # for a word that rhymes with another of the line

    noise: float
    kinds: int  # how many lines with different last words to look for
    width: int  # of the beam, for each kind

    @property
    def given(self) -> list[Passage]:
        """In the order of writing, which is backwards."""
        return [passage for passage in (self.end, *self.phrases, self.begin) if passage]
