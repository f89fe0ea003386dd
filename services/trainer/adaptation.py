"""Adapts a base to one artist's catalogue."""

import copy
import time
from collections import defaultdict
from pathlib import Path

import torch
from safetensors.numpy import save_file
from torch import Tensor

from services.trainer.bases import Base
from services.trainer.corpus import Corpus, hold_out
from services.trainer.export import adapter_arrays, check_parity
from services.trainer.fitting import Fitter, Recipe
from services.trainer.lexicon import Lexicon
from services.trainer.network import ANYONE, Adapter
from shared.catalogues import Song
from shared.models import WEIGHTS
from shared.progress import Progress, part
from shared.store import Json
from shared.vocabulary import UNKNOWN, Vocabulary, key

_MAX_OWN_WORDS = 2000
_RANK = 16
_PRIOR_TOKENS = 20_000  # the base's word counts weigh as much as this many of the artist's words
_SHIFT = 0.5  # context explains the rest of the difference between the two
_SAVING = 1.0  # seconds


def _own_embeddings(base: Base, vocabulary: Vocabulary) -> Tensor:
    """A new word starts between <unknown> and the base's words that end as it does: -in', -ed, -s, -ly."""
    table = base.network.embedding
    by_ending = defaultdict(list)
    for word, token in base.vocabulary.index.items():
        for length in (2, 3):
            by_ending[word[-length:]].append(token)
    rows = [table[:0]]
    for word in map(key, vocabulary.spellings[len(table) :]):
        alike = by_ending.get(word[-3:]) or by_ending.get(word[-2:]) or [UNKNOWN]
        rows.append((table[UNKNOWN] + table[alike].mean(0))[None] / 2)
    return torch.cat(rows)


def _own_bias(base: Base, vocabulary: Vocabulary, training: Corpus) -> Tensor:
    """The base's bias, moved towards the artist's word counts. A new word starts as a rare one."""
    bias, own = base.network.bias, len(vocabulary) - len(base.vocabulary)
    before = torch.tensor(base.vocabulary.counts + [0] * own) + 1.0
    rare = bias[before[: len(bias)].argsort(stable=True)[: len(bias) // 10]].median()
    before /= before.sum()
    counts = torch.bincount(torch.from_numpy(training.tokens), minlength=len(vocabulary))
    after = (counts + _PRIOR_TOKENS * before) / (counts.sum() + _PRIOR_TOKENS)
    shift = _SHIFT * (after / before).log()
    shift[UNKNOWN] = 0
    return torch.cat([bias, rare.expand(own)]) + shift


def adapt(
    base: Base,
    base_folder: Path,
    songs: list[Song],
    folder: Path,
    seconds: float,
    device: torch.device,
    progress: Progress,
) -> Json:
    """Writes an artist model into `folder`, and returns its part of the manifest."""
    deadline = time.monotonic() + seconds - _SAVING
    progress(0, "reading the catalogue")
    vocabulary = Lexicon(songs).vocabulary(_MAX_OWN_WORDS, base.vocabulary)
    training, validation = (Corpus.of(side, vocabulary, {}) for side in hold_out(songs))

    torch.manual_seed(0)
    style = base.network.styles[base.styles.get(songs[0].artist, ANYONE), None]
    own_words, bias = _own_embeddings(base, vocabulary), _own_bias(base, vocabulary, training)
    adapter = Adapter(base.network, style, own_words, bias, _RANK).to(device)
    network = copy.deepcopy(base.network).to(device)
    recipe = Recipe(rate=3e-3, dropout=0.15, decay=0.1, rows=min(32, max(4, len(training) // 800)), max_epochs=20)
    fitter = Fitter(network, adapter, lambda: adapter.weights(network), recipe)
    report = fitter.fit(training, validation, deadline - time.monotonic(), part(progress, 0, 0.97))

    progress(0.97, "checking the export")
    parity = check_parity(base_folder, base.network, adapter.cpu(), training)
    save_file(adapter_arrays(adapter), folder / WEIGHTS)
    vocabulary.save(folder)
    return {"training": report, "parity": parity, "line_lengths": (training + validation).line_lengths()}
