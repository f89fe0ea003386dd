"""Which two lines go to the response models as challenge and response: Wu et al., sections 3.1 and 4.3."""

import numpy as np

from services.ingest.hmm.detector import rhyme_starts
from services.ingest.hmm.stanzas import LENGTHS
from shared.arrays import Array
from shared.phonetics.pronouncer import Pronouncer
from shared.progress import Progress, silent
from shared.rhyme.detection import end_chances
from shared.text import Verse

_ALONE, _SECONDED = 0.45, 0.3  # the scorer's least chance for a pair, without the HMM's word and with it


def stanza_pairs(starts: Array) -> Array:
    """[pairs, 2], in order: every two lines whose rhyme has the same first line."""
    first, gap = np.nonzero(np.stack([starts == np.roll(starts, -gap) for gap in range(1, LENGTHS.max())], 1))
    pairs: Array = np.stack([first, first + gap + 1], 1)
    inside: Array = pairs[pairs[:, 1] < len(starts)]
    return inside


def select(verses: list[Verse], pronouncer: Pronouncer, progress: Progress = silent) -> dict[str, Array]:
    """[pairs, 2] for each of `shared.options.SELECTIONS`. Lines are counted through all the verses."""
    progress(0, "learning the rhyme schemes")
    starts = rhyme_starts(verses)
    hmm, heard = stanza_pairs(starts), [np.empty((0, 2), np.int64)]
    for pairs, chance in end_chances(verses, pronouncer, _SECONDED):
        heard.append(pairs[(chance >= _ALONE) | (starts[pairs[:, 0]] == starts[pairs[:, 1]])])
        progress(0.2 + 0.8 * pairs.max(initial=0) / len(starts), "selecting rhyming pairs")

    neighbours = hmm[hmm[:, 1] - hmm[:, 0] == 1]
    followed = np.delete(np.arange(len(starts)), np.cumsum([len(verse) for verse in verses]) - 1)
    sampled = np.sort(np.random.default_rng(0).choice(followed, len(neighbours), replace=False))
    return {
        "phonetic-hmm": np.concatenate(heard),
        "hmm": hmm,
        "hmm-adjacent": neighbours,
        "adjacent": np.stack([sampled, sampled + 1], 1),
    }
