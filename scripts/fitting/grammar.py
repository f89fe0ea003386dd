"""Induces the grammar that ships with the base."""

from pathlib import Path

from services.trainer.hardware import choose_device
from services.trainer.responses.bitext import Bitext
from services.trainer.responses.induction import Schedule, induce
from shared.catalogues import Catalogues
from shared.options import DISFLUENCIES, SELECTIONS
from shared.store import Json, Store, write_manifest
from shared.transduction.parts import GRAMMAR
from shared.vocabulary import Vocabulary


def build_grammar(rap: Store, verse: Store, base: Path) -> Json:
    """The poets add rhymes to the grammar. The text kept for the 4-gram model and the phrases is rap alone."""
    vocabulary, folder = Vocabulary.load(base), base / GRAMMAR
    text, poems = (Bitext.of(Catalogues(store), Catalogues(store).all(), vocabulary) for store in (rap, verse))
    counts, report = induce((text + poems).side(held=False), len(vocabulary), choose_device("auto"), Schedule())
    folder.mkdir(exist_ok=True)
    text.save(folder)
    counts.save(folder)
    write_manifest(folder, {"selection": SELECTIONS[0], "disfluency": DISFLUENCIES[0], "training": report})
    return report
