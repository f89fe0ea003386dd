"""Rebuilds the base that ships in the package, from the sample catalogue and a folder of public-domain verse.

python -m scripts.build_base VERSE_FOLDER [--grammar-only]
"""

import argparse
import hashlib
import tempfile
from pathlib import Path

import torch

from scripts.fitting import wordlist
from scripts.fitting.grammar import build_grammar
from scripts.fitting.seeded import Seeded
from scripts.fitting.seeding import seeds
from services.ingest.pipeline import ingest_folder
from services.trainer.bases import MAX_WORDS, SHIPPED_BASE, Base, save_base, untrained
from services.trainer.corpus import Corpus, hold_out
from services.trainer.fitting import Fitter, Recipe
from services.trainer.hardware import choose_device
from services.trainer.network import ANYONE
from shared import runs
from shared.catalogues import Song
from shared.models import WEIGHTS
from shared.progress import silent
from shared.store import Json, Store, write_manifest
from shared.vocabulary import MARKS

SAMPLE = Path(__file__).parents[1] / "sixteen" / "sample"
RECIPE = Recipe(rate=3e-3, dropout=0.3, decay=0.4, rows=64, max_epochs=20, patience=3)
POETS_WORD = 0.7  # nats


def fit(rap: list[Song], poems: list[Song], seconds: float) -> tuple[Base, Json]:
    """It is validated on rap alone, and reads the rap twice in each pass of its cool-down."""
    base, device = untrained(rap + poems, wordlist.choose(rap, poems, MAX_WORDS)), choose_device("auto")
    learned, held, verse = (Corpus.of(songs, base.vocabulary, base.styles) for songs in (*hold_out(rap), poems))
    learner = Seeded(base.network.to(device), seeds(base.vocabulary)).to(device)
    finish = learned + held + learned + held + verse
    report = Fitter(base.network, learner, learner.weights, RECIPE).fit(learned + verse, held, seconds, silent, finish)
    learner.fold()
    base.network.cpu()
    return base, report


@torch.no_grad()
def lean_to_rap(base: Base, rap: list[Song]) -> None:
    """A new writer starts among the rappers, not the poets, and is slow to use a word that the rappers do not."""
    rappers = sorted({base.styles[song.artist] for song in rap})
    base.network.styles[ANYONE] = base.network.styles[rappers].mean(0)
    base.network.bias[len(MARKS) :] -= POETS_WORD * (torch.tensor(base.vocabulary.counts[len(MARKS) :]) == 0)


def build_network(rap: list[Song], verse: list[Song], seconds: float, folder: Path) -> Json:
    base, report = fit(rap, verse, seconds)
    lean_to_rap(base, rap)
    folder.mkdir(exist_ok=True)
    manifest = save_base(base, rap, runs.collect(poem.words() for poem in verse), folder)
    digest = hashlib.sha256((folder / WEIGHTS).read_bytes()).hexdigest()[:16]
    write_manifest(folder, manifest | {"styles": {}, "catalogues": {}, "shipped": digest, "training": report})
    return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verse", type=Path)
    parser.add_argument("--minutes", type=float, default=25, help="for the LSTM")
    parser.add_argument("--grammar-only", action="store_true", help="keep the LSTM and the vocabulary")
    parser.add_argument("--out", type=Path, default=SHIPPED_BASE)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        rappers, poets = Store(Path(folder, "rap")), Store(Path(folder, "verse"))
        rap, verse = ingest_folder(rappers, SAMPLE), ingest_folder(poets, arguments.verse)
        if not arguments.grammar_only:
            print(build_network(rap, verse, 60 * arguments.minutes, arguments.out))
        print(build_grammar(rappers, poets, arguments.out))


if __name__ == "__main__":
    main()
