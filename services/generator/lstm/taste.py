"""What the `lstm` engine prefers, beyond what its model finds likely. Rewards and costs are in nats."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class Taste:
    width: int = 5  # of the beam, and one more for each syllable of a rhyme that must be matched
    enough: int = 3  # finished lines, after which the search stops
    narrow: int = 3  # the same for each kind of line, where several are sought
    to_fit: int = 8  # kinds, for a line with the user's phrase in it: few will suit it
    to_finish: int = 24  # the same for a begun line, which the search meets only at its last step
    noise: float = 0.47  # the scale of the Gumbel noise on each word, at temperature 1
    opening_noise: float = 0.5  # and besides on one that begins a rhyme

    word: float = 3.8  # for each word, about its usual loss: without this the search picks a few long words
    pace: float = -0.3  # for each syllable, so that lines of different lengths so far can be compared
    rarity: float = 0.08  # for each nat of a word's surprise out of context
    fondness: float = 0.2  # for each nat by which the artist uses it more than the base does
    follow: tuple[float, ...] = (4.0, 2.5)  # for a line's first word that is close to the last line's, and its second
    subject: float = 0.5  # the `meaning.weight` from which a word is worth following
    known_pair: float = 0.9  # for a pair of words that the artist or the base has used
    known_triple: float = 0.45
    long_opening: float = 1.0  # of the reward for depth, for a word that begins a rhyme of several syllables
    topic: tuple[float, ...] = (6.0, 3.5)  # for a line's first word on the topic, and for its second
    heed: float = 2.0  # for each nat by which the user's words are likelier where they stand than anywhere
    joins: float = 2.0  # for a word that has been known to follow the last of a begun line

    unheard: float = 3.0  # against a word that neither has used
    stock: float = 3.8  # against a pair of words that is in every verse, such as "in the"
    used_pair: float = 2.5  # against a pair that this verse has had
    used_word: float = 1.5  # against a telling word that it has had
    overused: float = 1.5  # against a small word, for each nat by which it has had more than the artist would
    used_ending: float = 40.0  # against ending on the same word as another line: only if nothing else rhymes
    used_sound: float = 2.0  # against beginning a rhyme on the sound of a recent one
    new_rhyme: float = 4.0  # against a next line that leaves a rhyme which it could keep up
    small_start: float = 4.0  # against a line that begins with the user's phrase in lower case
    elastic: float = 8.0  # against a word of no sure length, where the syllables are set
    again: float = 1.5  # against a word twice in one line
    pause: float = 1.0  # against a comma, which lets the model join two halves that have nothing to do with each other


TASTE = Taste()
