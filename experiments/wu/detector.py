"""The rhyme-scheme HMM against verses that people have marked: section 5.1."""

import numpy as np

from scripts.fitting.gold import Marked
from services.ingest.hmm.detector import parse_unseen
from services.ingest.pair_selection import stanza_pairs
from shared.arrays import Array
from shared.text import Verse


def agreement(gold: list[Marked], found: Array) -> Array:
    """[3, verses]: hits, pairs found and pairs marked. `found` counts lines through the marked verses, then others."""
    counts, start = [], 0
    for verse in gold:
        own = found[(start <= found[:, 1]) & (found[:, 1] < start + len(verse.lines))] - start
        ours, true = {(i, j) for i, j in own.tolist()}, verse.end_rhymes()
        counts.append((len(ours & true), len(ours), len(true)))
        start += len(verse.lines)
    return np.array(counts).T


def hmm_agreement(training: list[Verse], gold: list[Marked]) -> Array:
    back = parse_unseen(training, [verse.lines for verse in gold])
    return agreement(gold, stanza_pairs(np.arange(len(back)) - back))


def accuracy(counts: Array) -> dict[str, Array]:
    """Each is [2, verses]: what a verse adds above the line, and below it."""
    hits, found, marked = counts
    parts = {"precision": (hits, found), "recall": (hits, marked), "F1": (2 * hits, found + marked)}
    return {name: np.stack(part) for name, part in parts.items()}
