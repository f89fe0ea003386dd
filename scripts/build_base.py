"""Rebuilds the base that ships in the package, from the sample catalogue and a folder of public-domain verse.

python -m scripts.build_base VERSE_FOLDER
"""

import argparse
import hashlib
import tempfile
from pathlib import Path

import torch

from services.ingest.pipeline import ingest_folder
from services.trainer.bases import fit_base, save_base
from services.trainer.hardware import choose_device
from services.trainer.network import ANYONE
from services.trainer.training import SHIPPED_BASE
from shared.models import WEIGHTS
from shared.progress import silent
from shared.store import Store, write_manifest

SAMPLE = Path(__file__).parents[1] / "sixteen" / "sample"
RAP_WEIGHT = 3  # the verse is ten times as long, and a century older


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
    with torch.no_grad():  # a new writer starts among the rappers, not the poets
        rappers = sorted({base.styles[song.artist] for song in rap})
        base.network.styles[ANYONE] = base.network.styles[rappers].mean(0)

    arguments.out.mkdir(exist_ok=True)
    manifest = save_base(base, rap + verse, arguments.out)
    digest = hashlib.sha256((arguments.out / WEIGHTS).read_bytes()).hexdigest()[:16]
    write_manifest(arguments.out, manifest | {"styles": {}, "catalogues": {}, "shipped": digest, "training": report})
    print(report)


if __name__ == "__main__":
    main()
