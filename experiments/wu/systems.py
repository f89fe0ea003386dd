"""The eight systems of Table 1. Each learns from the whole corpus as one catalogue, and is adapted to no artist."""

import itertools
import time
from typing import NamedTuple

import numpy as np

from experiments.models import UNHURRIED, catalogue
from services.trainer.bases import MAX_WORDS
from services.trainer.hardware import choose_device
from services.trainer.lexicon import Lexicon
from services.trainer.responses.bitext import MAX_LINE
from services.trainer.responses.fitting import ResponseFitter
from shared.catalogues import Song
from shared.models import Models
from shared.notes import rapped
from shared.progress import Progress, part
from shared.settings import settings
from shared.store import Json, Store
from shared.transduction.parts import GRAMMAR, ITG, PBSMT, base_part
from shared.vocabulary import UNKNOWN, Vocabulary, line_words

_CORPUS = "corpus"
ADJACENT, RHYME_SCHEME = "adjacent", "hmm-adjacent"  # section 4.3
FILTERING, CORRECTION = "filter", "correct"  # section 4.4


class System(NamedTuple):
    disfluency: str
    engine: str
    selection: str

    def __str__(self) -> str:
        strategy = "filtering" if self.disfluency == FILTERING else "correction"
        return f"{self.engine.upper()}{'+RS' * (self.selection == RHYME_SCHEME)}, {strategy}"


SYSTEMS = [System(*way) for way in itertools.product((FILTERING, CORRECTION), (PBSMT, ITG), (ADJACENT, RHYME_SCHEME))]


def _base(store: Store, songs: list[Song], system: System, progress: Progress) -> Json:
    """One for each way of preparing the pairs. It has a vocabulary, and no LSTM."""
    models, setting = Models(store), [system.selection, system.disfluency]
    if made := [base for base in models.bases() if base["setting"] == setting]:
        return made[0]
    lineage = {_CORPUS: catalogue(store, _CORPUS, songs, progress)["version"]}
    with store.draft() as draft:
        (vocabulary := Lexicon(songs).vocabulary(MAX_WORDS)).save(draft)
        manifest = {"setting": setting, "catalogues": lineage, "shipped": None, "shape": {"words": len(vocabulary)}}
        return models.add_base(draft, manifest)


def respond(
    store: Store, songs: list[Song], system: System, tuned: bool, challenges: list[str], progress: Progress
) -> Json:
    """The best response to each challenge, with no word and no copy forbidden; and how the system was fitted."""
    base = _base(store, songs, system, part(progress, 0, 0.1))
    fitter = ResponseFitter(store, choose_device(settings().device), system.selection, system.disfluency)
    fitter.fit(base, None, [system.engine], time.monotonic() + 60 * UNHURRIED, part(progress, 0.1, 0.9))
    decoder = fitter.decoder(base, system.engine, tuned)
    vocabulary, responses = Vocabulary.load(Models(store).base_folder(base["version"])), []
    for done, challenge in enumerate(challenges):
        progress(0.9 + 0.1 * done / len(challenges), "responding")
        tokens = [vocabulary.index.get(word, UNKNOWN) for word in line_words(rapped(challenge))[-MAX_LINE:]]
        best = decoder.decode(tokens, np.ones(len(vocabulary), np.bool_), 1) if tokens else []
        responses.append(vocabulary.render(best[0].tokens) if best else "")
    weights = dict(zip(decoder.UNTUNED, decoder.weights.tolist(), strict=True))
    pairs = store.manifest(base_part(base["version"], GRAMMAR))["training"]["pairs"]
    return {"responses": responses, "pairs": pairs, "weights": weights}
