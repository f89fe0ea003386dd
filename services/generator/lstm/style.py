"""Makes a verse follow its artist's habits, in whatever the request leaves open."""

import numpy as np

from services.generator.passage import Passage
from services.generator.voice import Voice
from shared.options import Controls
from shared.rhyme.detection import detect
from shared.rhyme.factor import rhyme_factor
from shared.text import Verse

_SHORTEST, _LONGEST = 7, 18  # syllables in a bar
_HOOK = 0.75  # of a verse's line
_COUPLETS = 3  # stanzas of them, credited to every artist
_CHAINS = 4  # how much likelier four lines of one rhyme are, where a depth is asked for
_UNAIDED = 0.28, 0.45  # the density and rhyme factor of verses written with no reward
_EXACT = 0.7  # the share of a real rhyme factor that is exact dictionary rhyme, as all that the search adds is
_RANGE = -4.0, 2.0  # nats. More than this makes tongue-twisters
_GAINS = np.array([12.0, 6.0])  # nats, for a gap of 1 in each


def stanzas(voice: Voice, options: Controls, lines: int, rng: np.random.Generator) -> list[str]:
    """A scheme for each four lines, and for the rest."""
    habits = voice.manifest["habits"]["schemes"]
    counts = np.array([count + _COUPLETS * (scheme == "AABB") for scheme, count in habits.items()])
    if options.rhyme_depth:  # a long rhyme is heard best in a chain, and is lost if another comes between its halves
        counts *= [{"AABB": 1, "AAAA": _CHAINS}.get(scheme, 0) for scheme in habits]
    return [*rng.choice(list(habits), lines // 4, p=counts / counts.sum()), *filter(None, ["AAA"[: lines % 4]])]


def lengths(
    voice: Voice, options: Controls, rng: np.random.Generator, like: list[Passage], hook: bool = False
) -> list[int]:
    """The syllables that a line may have: about as many as the user's lines `like` it, or else the artist's."""
    if options.syllables:
        return [options.syllables]
    habits = np.array(voice.manifest["habits"]["line_lengths"][_SHORTEST : _LONGEST + 1]) + 0.1
    drawn = (_SHORTEST + rng.choice(len(habits), 5, p=habits / habits.sum()).mean()) * (_HOOK if hook else 1)
    usual = round(np.clip(np.median([line.syllables for line in like]) if like else drawn, _SHORTEST, _LONGEST))
    usual = max(usual, (options.rhyme_depth or 0) + 3)
    return [usual - 1, usual, usual + 1]


class Rewards:
    """For internal rhyme and for depth, in nats. They move until the verse's scores are the artist's.

    A depth that was asked for lifts both scores, and is not made up for.
    """

    def __init__(self, voice: Voice, options: Controls) -> None:
        self._voice, self._fixed, habits = voice, bool(options.rhyme_depth), voice.manifest["habits"]
        self._wanted = np.array([habits["density"], _EXACT * habits["factor"]])
        self.rhyme, self.depth = (_GAINS * (self._wanted - _UNAIDED) * (not self._fixed)).clip(*_RANGE).tolist()

    def update(self, recent: Verse) -> None:
        if self._fixed:
            return
        [rhymes] = detect([recent], self._voice.pronouncer)
        gaps = self._wanted - [rhymes.density, rhyme_factor(rhymes, recent)]
        self.rhyme, self.depth = ([self.rhyme, self.depth] + _GAINS * gaps).clip(*_RANGE).tolist()
