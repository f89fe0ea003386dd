"""Rebuilds the base that ships in the package, from the sample catalogue and a folder of public-domain verse.

python -m scripts.build_base VERSE_FOLDER
"""

import argparse
import hashlib
import tempfile
from pathlib import Path

import torch

from services.ingest.pipeline import ingest_folder
from services.trainer.bases import Base, fit_base, save_base
from services.trainer.hardware import choose_device
from services.trainer.lexicon import Lexicon
from services.trainer.network import ANYONE
from services.trainer.training import SHIPPED_BASE
from shared.catalogues import Song
from shared.models import WEIGHTS
from shared.phonetics.dictionary import in_dictionary
from shared.progress import silent
from shared.store import Store, write_manifest
from shared.vocabulary import MARKS

SAMPLE = Path(__file__).parents[1] / "sixteen" / "sample"
RAP_WEIGHT = 2  # the verse is ten times as long, and a century older
POETS_WORD, POETS_SPELLING = 1.5, 6.0  # nats


@torch.no_grad()
def lean_to_rap(base: Base, rap: list[Song]) -> None:
    """A new writer starts among the rappers, not the poets, and is slow to use a word that only the poets have."""
    rappers = sorted({base.styles[song.artist] for song in rap})
    base.network.styles[ANYONE] = base.network.styles[rappers].mean(0)
    used = Lexicon(rap).counts
    for word, token in base.vocabulary.index.items():
        if token >= len(MARKS) and not used[word]:
            base.network.bias[token] -= POETS_WORD if in_dictionary(word) else POETS_SPELLING


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verse", type=Path)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--out", type=Path, default=SHIPPED_BASE)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        rap = ingest_folder(Store(Path(folder, "rap")), SAMPLE)
        verse = ingest_folder(Store(Path(folder, "verse")), arguments.verse)
    base, report = fit_base(RAP_WEIGHT * rap + verse, 60 * arguments.minutes, choose_device("auto"), silent)
    lean_to_rap(base, rap)

    arguments.out.mkdir(exist_ok=True)
    manifest = save_base(base, rap + verse, arguments.out)
    digest = hashlib.sha256((arguments.out / WEIGHTS).read_bytes()).hexdigest()[:16]
    write_manifest(arguments.out, manifest | {"styles": {}, "catalogues": {}, "shipped": digest, "training": report})
    print(report)


if __name__ == "__main__":
    main()
