"""What the `lstm` engine prefers, beyond what its model finds likely. Rewards and costs are in nats."""

import dataclasses


@dataclasses.dataclass
class Taste:
    width: int = 5  # of the beam, and one more for each syllable of a rhyme that must be matched
    enough: int = 3  # finished lines, after which the search stops

    word: float = 4.0  # for each word, about its usual loss: without this the search picks a few long words
    pace: float = -0.3  # for each syllable, so that lines of different lengths so far can be compared
    noise: float = 0.6  # the scale of the Gumbel noise on each choice, at temperature 1
    opening_noise: float = 0.7  # and besides on the word that begins a rhyme

    stock: float = 3.0  # against a pair of words that is in every verse, such as "in the"
    used_pair: float = 2.5  # against a pair that this verse has had
    used_word: float = 1.5  # against a telling word that it has had before the last line
    used_sound: float = 2.0  # against beginning a rhyme on the sound of a recent one
    again: float = 1.5  # against a word twice in one line
    pause: float = 1.0  # against a comma, which lets the model join two halves that have nothing to do with each other

    follow: float = 5.0  # for a word that is close in meaning to one of the last line's
    fondness: float = 0.3  # for each nat by which the artist uses a word more than the base does
    plain: float = 0.0
    recall: float = 0.0
    gains: tuple[float, float] = (10.0, 4.0)  # how fast the rewards for rhyme and depth answer a gap in their scores


TASTE = Taste()
