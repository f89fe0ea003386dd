"""Adds to a base and to an artist's model the parts that an engine needs, where they lack them."""

import dataclasses
import shutil
import time
from collections.abc import Callable
from pathlib import Path

import torch

from services.trainer.bases import SHIPPED_BASE
from services.trainer.responses.bitext import Bitext
from services.trainer.responses.induction import Schedule, induce
from services.trainer.responses.kneser_ney import artists_share, fit_ngrams
from services.trainer.responses.phrase_extraction import fit_phrases
from services.trainer.responses.rule_graph import check_parity, export_rules
from services.trainer.responses.tuning import tune
from services.trainer.responses.word_alignment import align
from shared.catalogues import Catalogues
from shared.models import base_entry, model_entry
from shared.options import DISFLUENCIES, SELECTIONS
from shared.progress import Progress, part
from shared.store import Json, Store, read_manifest
from shared.transduction.cube_pruning import CubeDecoder
from shared.transduction.language_model import LanguageModel, NGrams
from shared.transduction.parts import GRAMMAR, ITG, LANGUAGE_MODEL, PARTS, PBSMT, base_part, model_part, publish_part
from shared.transduction.phrase_table import PhraseTable
from shared.transduction.rules import RuleCounts, Scorer, open_rules
from shared.transduction.search import Decoder, Weights
from shared.transduction.stack_decoding import StackDecoder
from shared.vocabulary import Vocabulary

SHIPPED_GRAMMAR = SHIPPED_BASE / GRAMMAR
_ADAPTING = Schedule(max_passes=3)  # it starts from a grammar that has converged
_PHRASE_PAIRS = 200_000  # each in both directions. This bounds the memory
_BORROWED = 10_000  # of the base's pairs, without which a small catalogue's words could not be aligned


@dataclasses.dataclass(frozen=True)
class _Work:
    """One part to fit. Its files go into `draft`, and it returns its manifest."""

    base: Json
    model: Json
    draft: Path
    deadline: float
    progress: Progress

    def seconds(self) -> float:
        return self.deadline - time.monotonic()


@dataclasses.dataclass(frozen=True)
class ResponseFitter:
    """`selection` and `disfluency` hold for whatever is fitted now. The shipped base's were the defaults."""

    store: Store
    device: torch.device
    selection: str = SELECTIONS[0]
    disfluency: str = DISFLUENCIES[0]

    def fit(self, base: Json, model: Json | None, engines: list[str], end: float, progress: Progress) -> None:
        """The base's parts, then the model's if there is one. EM and tuning stop by the monotonic time `end`."""
        steps: dict[str, tuple[Callable[[_Work], Json], ...]] = {
            GRAMMAR: (self._base_grammar, self._artist_grammar),
            LANGUAGE_MODEL: (self._base_ngrams, self._artist_ngrams),
            ITG: (self._base_itg, lambda work: {}),  # an artist's is their grammar and their 4-gram model
            PBSMT: (self._base_phrases, self._artist_phrases),
        }
        names = dict.fromkeys(name for engine in engines for name in PARTS[engine])
        needed = [(base_part(base["version"], name), name, steps[name][0]) for name in names]
        if model:
            needed += [(model_part(model, name), name, steps[name][1]) for name in names]
        lacking = [(entry, name, step) for entry, name, step in needed if not self.store.exists(entry)]
        for done, (entry, name, step) in enumerate(lacking):
            share = part(progress, done / len(lacking), (done + 1) / len(lacking))
            share(0, f"fitting the {name} model" if name != GRAMMAR else "inducing the grammar")
            # While more is to come, a part leaves it a quarter of the time.
            deadline = end - (end - time.monotonic()) / 4 * (done + 1 < len(lacking))
            with self.store.draft() as draft:
                manifest = step(_Work(base, model or {}, draft, deadline, share))
                publish_part(self.store, draft, entry, manifest)

    def decoder(self, base: Json, engine: str, tuned: bool) -> Decoder:
        """Of a base that has been fitted, adapted to no artist."""
        weights = self.store.manifest(base_part(base["version"], engine))["weights"] if tuned else None
        if engine == ITG:
            return self._cube_decoder(base, weights)
        return StackDecoder([PhraseTable.load(self._shared(base, PBSMT))], self._base_language(base), weights)

    def _cube_decoder(self, base: Json, weights: Weights | None = None) -> Decoder:
        scorer = Scorer(open_rules(self._shared(base, GRAMMAR)), RuleCounts.none(base["shape"]["words"]))
        return CubeDecoder(scorer, self._base_language(base), weights)

    def _shared(self, base: Json, name: str) -> Path:
        return self.store.folder(base_part(base["version"], name))

    def _text(self, versions: dict[str, int], owner: str) -> tuple[Bitext, int]:
        """Of some catalogues, in the vocabulary of a base or a model; and the size of that."""
        vocabulary = Vocabulary.load(self.store.folder(owner))
        catalogues = [{"artist": artist, "version": version} for artist, version in versions.items()]
        text = Bitext.of(Catalogues(self.store), catalogues, vocabulary, self.selection, self.disfluency)
        return text, len(vocabulary)

    def _artist_text(self, work: _Work) -> tuple[Bitext, int]:
        artist = work.model["artist"]
        return self._text({artist: work.model["catalogue"]}, model_entry(artist, work.model["version"]))

    def _choices(self) -> Json:
        return {"selection": self.selection, "disfluency": self.disfluency}

    def _base_grammar(self, work: _Work) -> Json:
        """The development set is left out, to tune the decoders on."""
        if work.base["shipped"]:
            for file in SHIPPED_GRAMMAR.iterdir():
                shutil.copyfile(file, work.draft / file.name)
            manifest = read_manifest(SHIPPED_GRAMMAR)
        else:
            text, words = self._text(work.base["catalogues"], base_entry(work.base["version"]))
            text.save(work.draft)
            counts, report = induce(
                text.side(held=False), words, self.device, Schedule(), None, work.seconds(), work.progress
            )
            counts.save(work.draft)
            manifest = self._choices() | {"training": report}
        counts = RuleCounts.load(work.draft)
        export_rules(counts, work.draft)
        return manifest | {"parity": check_parity(work.draft, counts, RuleCounts.none(len(counts.singletons)))}

    def _artist_grammar(self, work: _Work) -> Json:
        (text, words), folder = self._artist_text(work), self._shared(work.base, GRAMMAR)
        base = RuleCounts.load(folder)
        own, report = induce(text, words, self.device, _ADAPTING, base, work.seconds(), work.progress)
        own.save(work.draft)
        return self._choices() | {"training": report, "parity": check_parity(folder, base, own)}

    def _base_text(self, work: _Work) -> tuple[Bitext, int]:
        return Bitext.load(self._shared(work.base, GRAMMAR)), work.base["shape"]["words"]

    def _base_language(self, base: Json) -> LanguageModel:
        return LanguageModel([(1, NGrams.load(self._shared(base, LANGUAGE_MODEL)))], base["shape"]["words"])

    def _base_ngrams(self, work: _Work) -> Json:
        text, words = self._base_text(work)
        fit_ngrams(text.side(held=False), words).save(work.draft)
        return {}

    def _artist_ngrams(self, work: _Work) -> Json:
        text, words = self._artist_text(work)
        fit_ngrams(text, words).save(work.draft)
        shared = NGrams.load(self._shared(work.base, LANGUAGE_MODEL))
        return {"words": words, "share": artists_share(shared, text, words)}

    def _base_itg(self, work: _Work) -> Json:
        return tune(self._cube_decoder(work.base), self._base_text(work)[0], work.deadline, work.progress)

    def _base_phrases(self, work: _Work) -> Json:
        text, words = self._base_text(work)
        learned = text.side(held=False).usable(_PHRASE_PAIRS)
        aligned = align(learned, words, None, part(work.progress, 0, 0.25))
        table = fit_phrases(aligned, words, part(work.progress, 0.25, 0.5))
        table.save(work.draft)
        decoder = StackDecoder([table], self._base_language(work.base))
        return {"pairs": 2 * len(learned.pairs)} | tune(decoder, text, work.deadline, part(work.progress, 0.5, 1))

    def _artist_phrases(self, work: _Work) -> Json:
        (text, words), borrowed = self._artist_text(work), self._base_text(work)[0].usable(_BORROWED)
        learned = text.usable(_PHRASE_PAIRS)
        fit_phrases(align(learned, words, borrowed, work.progress), words).save(work.draft)
        return self._choices() | {"pairs": 2 * len(learned.pairs)}
