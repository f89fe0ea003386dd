"""What the `lstm` engine prefers, beyond what its model finds likely. Rewards and costs are in nats."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class Taste:
    width: int = 5  # of the beam, and one more for each syllable of a rhyme that must be matched
    enough: int = 3  # finished lines, after which the search stops
    noise: float = 0.5  # the scale of the Gumbel noise on each word, at temperature 1
    opening_noise: float = 0.5  # and besides on one that begins a rhyme

    word: float = 3.8  # for each word, about its usual loss: without this the search picks a few long words
    pace: float = -0.3  # for each syllable, so that lines of different lengths so far can be compared
    rarity: float = 0.1  # for each nat of a word's surprise out of context
    fondness: float = 0.2  # for each nat by which the artist uses it more than the base does
    follow: float = 6.0  # for being close in meaning to a word of the last line
    known_pair: float = 0.9  # for a pair of words that the artist or the base has used
    known_triple: float = 0.45

    unheard: float = 3.0  # against a word that neither has used
    stock: float = 3.8  # against a pair of words that is in every verse, such as "in the"
    used_pair: float = 2.5  # against a pair that this verse has had
    used_word: float = 1.5  # against a telling word that it has had
    overused: float = 1.5  # against a small word, for each nat by which it has had more than the artist would
    used_sound: float = 2.0  # against beginning a rhyme on the sound of a recent one
    again: float = 1.5  # against a word twice in one line
    pause: float = 1.0  # against a comma, which lets the model join two halves that have nothing to do with each other


TASTE = Taste()
