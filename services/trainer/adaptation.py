"""Adapts a base to one artist's catalogue."""

import copy
import functools
import time
from pathlib import Path

import torch
from safetensors.numpy import save_file

from services.trainer import inheritance
from services.trainer.bases import Base
from services.trainer.corpus import Corpus, hold_out
from services.trainer.export import adapter_arrays, check_parity
from services.trainer.fitting import Fitter, Recipe
from services.trainer.habits import measure_habits
from services.trainer.lexicon import Lexicon
from services.trainer.network import ANYONE, Adapter
from shared.catalogues import Song
from shared.checkpoints import Checkpoints
from shared.models import UNSEEN, WEIGHTS
from shared.phrases import save_phrases
from shared.progress import Progress, part
from shared.step import RANK
from shared.store import Json

_MAX_OWN_WORDS = 2000
_SAVING = 1.0  # seconds


def adapt(
    base: Base,
    base_folder: Path,
    songs: list[Song],
    folder: Path,
    seconds: float,
    device: torch.device,
    progress: Progress,
    checkpoints: Checkpoints | None = None,
) -> Json:
    """Writes an artist model into `folder`, and returns its part of the manifest."""
    deadline = time.monotonic() + seconds - _SAVING
    progress(0, "reading the catalogue")
    vocabulary = Lexicon(songs).vocabulary(_MAX_OWN_WORDS, base.vocabulary)
    training, validation = (Corpus.of(side, vocabulary, {}) for side in hold_out(songs))

    habits = measure_habits(songs) | {"line_lengths": (training + validation).line_lengths()}

    torch.manual_seed(0)
    style = base.network.styles[base.styles.get(songs[0].artist, ANYONE), None]
    own_words = inheritance.embeddings(base.network, base.vocabulary, vocabulary.spellings[len(base.vocabulary) :])
    counts = torch.bincount(torch.from_numpy(training.tokens), minlength=len(vocabulary))
    bias = inheritance.biases(base.network, base.vocabulary, vocabulary.spellings, counts)
    adapter = Adapter(base.network, style, own_words, bias, RANK).to(device)
    network = copy.deepcopy(base.network).to(device)
    recipe = Recipe(rate=3e-3, dropout=0.15, decay=0.1, rows=min(32, max(4, len(training) // 800)), max_epochs=20)
    fitter = Fitter(network, adapter, functools.partial(adapter.weights, network), recipe)
    report = fitter.fit(
        training, validation, deadline - time.monotonic(), part(progress, 0, 0.97), checkpoints=checkpoints
    )

    progress(0.97, "checking the export")
    parity = check_parity(base_folder, base.network, adapter.cpu(), training)
    save_file(adapter_arrays(adapter), folder / WEIGHTS)
    adapter.load_state_dict(fitter.run.kept)
    save_file(adapter_arrays(adapter), folder / UNSEEN)
    vocabulary.save(folder)
    save_phrases((training + validation).tokens, folder)
    return {"training": report, "parity": parity, "habits": habits}
