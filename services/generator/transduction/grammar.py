"""An artist's transduction grammar, scored by ONNX Runtime."""

import functools
from pathlib import Path
from typing import Any

from services.generator.transduction.viterbi import best_links
from shared.coefficients import Array
from shared.models import Models
from shared.step import load_graph
from shared.store import Json
from shared.transduction.parts import GRAMMAR, base_entry, model_entry, require
from shared.transduction.rules import GRAPH, RuleCounts, Scorer


class Grammar:
    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer

    def associations(self, tokens: list[int]) -> Array:
        """[tokens, vocabulary]: in nats, how much likelier each word is to answer that one than to answer any."""
        return self.scorer(tokens).associations

    def align(self, challenge: list[int], response: list[int]) -> list[tuple[int, int]]:
        """The lexical rules of the Viterbi parse, as places in the challenge and the response."""
        rules = self.scorer(challenge)
        singleton = rules.singleton
        return best_links(rules.lexical[:, response], singleton[challenge], singleton[response], rules.structure)


@functools.lru_cache(3)
def _session(folder: Path, created: str) -> Any:
    """Versions recur after a deletion."""
    return load_graph(folder / GRAPH)


def load_grammar(models: Models, manifest: Json) -> Grammar:
    """For an artist model. The base's part is loaded once for all of its artists."""
    store, shared = models.store, f"{base_entry(manifest['base'])}/{GRAMMAR}"
    require(store, manifest, "fused")
    session = _session(store.folder(shared), store.manifest(shared)["created"])
    return Grammar(Scorer(session, RuleCounts.load(store.folder(f"{model_entry(manifest)}/{GRAMMAR}"))))
