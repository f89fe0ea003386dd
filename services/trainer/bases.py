"""Trains, stores and loads bases."""

import dataclasses
import time
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from services.trainer import inheritance
from services.trainer.corpus import Corpus, hold_out
from services.trainer.export import check_parity, export_batched, export_int8, no_adapter
from services.trainer.fitting import Fitter, Recipe
from services.trainer.lexicon import Lexicon
from services.trainer.network import ANYONE, Network, Shape
from shared import runs
from shared.arrays import distinct
from shared.catalogues import Song
from shared.checkpoints import Checkpoints
from shared.models import RUNS, WEIGHTS
from shared.phrases import save_phrases
from shared.progress import Progress, part
from shared.stock import save_stock
from shared.store import Json, read_manifest
from shared.vocabulary import Vocabulary

SHIPPED_BASE = Path(__file__).parent / "base"
MAX_WORDS = 16_000
_SAVING = 0.03  # the share of the time allowed that is kept for the export


@dataclasses.dataclass(frozen=True)
class Base:
    network: Network
    vocabulary: Vocabulary
    styles: dict[str, int]  # by artist


def base_recipe(tokens: int, device: torch.device) -> Recipe:
    """A small corpus is read many times over, so it needs more noise. A GPU is idle below a few thousand tokens."""
    large = tokens > 1_500_000
    rows = min(256 if device.type == "cuda" else 64, max(8, tokens // 4000))
    dropout, decay = (0.1, 0.1) if large else (0.5, 0.5)
    return Recipe(rate=3e-3, dropout=dropout, decay=decay, rows=rows, max_epochs=30)


def untrained(songs: list[Song], vocabulary: Vocabulary) -> Base:
    """A base that knows only how common each word is."""
    styles = {artist: style for style, artist in enumerate(dict.fromkeys(song.artist for song in songs), 1)}
    torch.manual_seed(0)
    network = Network(Shape(len(vocabulary), len(styles) + 1))
    with torch.no_grad():
        counts = torch.tensor(vocabulary.counts) + 1.0
        network.bias.copy_((counts / counts.sum()).log())
    return Base(network, vocabulary, styles)


def _inherited(songs: list[Song]) -> Base:
    """A base for these songs that knows what the shipped one does."""
    base = untrained(songs, Lexicon(songs).vocabulary(MAX_WORDS))
    old = load_base(SHIPPED_BASE, read_manifest(SHIPPED_BASE))
    spellings, counts = base.vocabulary.spellings, torch.tensor(base.vocabulary.counts)
    weights = old.network.state_dict() | {
        "embedding": inheritance.embeddings(old.network, old.vocabulary, spellings),
        "bias": inheritance.biases(old.network, old.vocabulary, spellings, counts),
        "styles": old.network.styles[ANYONE].expand_as(base.network.styles),
    }
    base.network.load_state_dict(weights)
    return base


def fit_base(
    songs: list[Song], seconds: float, device: torch.device, progress: Progress, checkpoints: Checkpoints | None = None
) -> tuple[Base, Json]:
    deadline = time.monotonic() + seconds * (1 - _SAVING)
    progress(0, "reading the catalogues")
    base = _inherited(songs)
    training, validation = (Corpus.of(side, base.vocabulary, base.styles) for side in hold_out(songs))
    network = base.network.to(device)
    fitter = Fitter(network, network, network.weights, base_recipe(len(training), device))
    report = fitter.fit(
        training, validation, deadline - time.monotonic(), part(progress, 0.01, 1 - _SAVING), checkpoints=checkpoints
    )
    network.cpu()
    return base, report


def save_base(base: Base, songs: list[Song], earlier: runs.Fingerprints, folder: Path) -> Json:
    """Writes what cannot be made again without the songs, and returns its part of the manifest.

    `earlier` are the runs of whatever else it has learned from.
    """
    save_file({name: value.half() for name, value in base.network.state_dict().items()}, folder / WEIGHTS)
    base.vocabulary.save(folder)
    np.save(folder / RUNS, distinct(np.append(earlier, runs.collect(song.words() for song in songs))))
    tokens = Corpus.of(songs, base.vocabulary, {}).tokens
    save_stock(tokens, folder)
    save_phrases(tokens, folder)
    return {"shape": dataclasses.asdict(base.network.shape), "styles": base.styles}


def load_base(folder: Path, manifest: Json) -> Base:
    network = Network(Shape(**manifest["shape"]))
    network.load_state_dict(load_file(folder / WEIGHTS))
    return Base(network.requires_grad_(False), Vocabulary.load(folder), manifest["styles"])


def export_base(folder: Path, manifest: Json, songs: list[Song]) -> Json:
    """Adds the graphs to a saved base, checked on some of `songs`, and returns the whole manifest."""
    base = load_base(folder, manifest)
    export_int8(base.network, folder)
    export_batched(base.network, folder)
    text = Corpus.of(songs[:10], base.vocabulary, {})
    return manifest | {"parity": check_parity(folder, base.network, no_adapter(base.network), text)}
