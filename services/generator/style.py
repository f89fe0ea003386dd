"""Makes a verse follow its artist's habits, in whatever the request leaves open."""

import numpy as np

from services.generator.voice import Voice
from shared.options import WriteOptions
from shared.rhyme.detection import detect
from shared.rhyme.factor import rhyme_factor
from shared.schemes import rhyme_groups
from shared.text import Verse

_SHORTEST, _LONGEST = 7, 18  # syllables in a bar
_COUPLETS = 3  # stanzas of them, credited to every artist
_CHAINS = 4  # how much likelier four lines of one rhyme are, where a depth is asked for
_CHECK = 4  # lines between two measurements
_UNAIDED = 0.25, 0.38  # the density and rhyme factor of verses written with no reward
_EXACT = 0.8  # the share of a real rhyme factor that is exact dictionary rhyme, as all that the search adds is
_RANGE = -4.0, 2.0  # nats. More than this makes tongue-twisters
_GAINS = np.array([12.0, 6.0])  # nats, for a gap of 1 in each


def groups(voice: Voice, options: WriteOptions, rng: np.random.Generator) -> list[tuple[int, str]]:
    """A label for each line, equal where lines must rhyme."""
    if options.scheme:
        return rhyme_groups(options.scheme, options.lines)
    habits = voice.manifest["habits"]["schemes"]
    counts = np.array([count + _COUPLETS * (scheme == "AABB") for scheme, count in habits.items()])
    if options.rhyme_depth:  # a long rhyme is heard best in a chain, and is lost if another comes between its halves
        counts *= [{"AABB": 1, "AAAA": _CHAINS}.get(scheme, 0) for scheme in habits]
    stanzas = [*rng.choice(list(habits), options.lines // 4, p=counts / counts.sum()), "AAA"[: options.lines % 4]]
    return [(number, letter) for number, scheme in enumerate(stanzas) for letter in scheme]


def lengths(voice: Voice, options: WriteOptions, rng: np.random.Generator) -> list[int]:
    """The syllables that a line of this verse may have."""
    if options.syllables:
        return [options.syllables]
    habits = np.array(voice.manifest["habits"]["line_lengths"][_SHORTEST : _LONGEST + 1]) + 0.1
    usual = _SHORTEST + round(rng.choice(len(habits), 5, p=habits / habits.sum()).mean())
    usual = max(usual, (options.rhyme_depth or 0) + 3)
    return [usual - 1, usual, usual + 1]


class Rewards:
    """For internal rhyme and for depth, in nats. They move until the verse's scores are the artist's.

    A depth that was asked for lifts both scores, and is not made up for.
    """

    def __init__(self, voice: Voice, options: WriteOptions) -> None:
        self._voice, self._fixed, habits = voice, bool(options.rhyme_depth), voice.manifest["habits"]
        self._wanted = np.array([habits["density"], _EXACT * habits["factor"]])
        self.rhyme, self.depth = (_GAINS * (self._wanted - _UNAIDED) * (not self._fixed)).clip(*_RANGE).tolist()

    def update(self, verse: Verse) -> None:
        if len(verse) % _CHECK or self._fixed:
            return
        recent = verse[-4 * _CHECK :]
        [rhymes] = detect([recent], self._voice.pronouncer)
        gaps = self._wanted - [rhymes.density, rhyme_factor(rhymes, recent)]
        self.rhyme, self.depth = ([self.rhyme, self.depth] + _GAINS * gaps).clip(*_RANGE).tolist()
