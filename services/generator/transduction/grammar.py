"""An artist's transduction grammar, scored by ONNX Runtime."""

import functools

from services.generator.transduction.sharing import load_shared
from services.generator.transduction.viterbi import best_links
from shared.arrays import Array
from shared.models import Models
from shared.store import Json
from shared.transduction.parts import GRAMMAR, base_part, model_part, require
from shared.transduction.rules import RuleCounts, RuleScores, Scorer, open_rules


class Grammar:
    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self._rules = functools.lru_cache(1)(self._score)  # one answer asks three times

    def _score(self, *tokens: int) -> RuleScores:
        return self.scorer(list(tokens))

    def associations(self, tokens: list[int]) -> Array:
        """[tokens, vocabulary]: in nats, how much likelier each word is to answer that one than to answer any."""
        return self._rules(*tokens).associations

    def align(self, challenge: list[int], response: list[int]) -> list[tuple[int, int]]:
        """The lexical rules of the Viterbi parse, as places in the challenge and the response."""
        rules = self._rules(*challenge)
        singleton = rules.singleton
        return best_links(rules.lexical[:, response], singleton[challenge], singleton[response], rules.structure)


def load_grammar(models: Models, manifest: Json) -> Grammar:
    """For an artist model. The base's part is loaded once for all of its artists."""
    store = models.store
    require(store, manifest, "fused")
    session = load_shared(store, open_rules, base_part(manifest["base"], GRAMMAR))
    return Grammar(Scorer(session, RuleCounts.load(store.folder(model_part(manifest, GRAMMAR)))))
