"""The paper's two engines, loaded for an artist."""

from services.generator.transduction.grammar import Grammar
from services.generator.transduction.sharing import load_shared
from shared.models import Models
from shared.store import Json
from shared.transduction.cube_pruning import CubeDecoder
from shared.transduction.language_model import LanguageModel, NGrams
from shared.transduction.parts import ITG, LANGUAGE_MODEL, base_part, model_part, require
from shared.transduction.phrase_table import PhraseTable
from shared.transduction.search import Decoder
from shared.transduction.stack_decoding import StackDecoder


def load_decoder(models: Models, manifest: Json, engine: str, grammar: Grammar) -> Decoder:
    """`itg` or `pbsmt`, for an artist model and its grammar. The base's parts are loaded once for all its artists."""
    store, base, own = models.store, manifest["base"], model_part(manifest, LANGUAGE_MODEL)
    require(store, manifest, engine)
    shared = load_shared(store, NGrams.load, base_part(base, LANGUAGE_MODEL))
    mixture, ngrams = store.manifest(own), NGrams.load(store.folder(own))
    language = LanguageModel([(1 - mixture["share"], shared), (mixture["share"], ngrams)], mixture["words"])
    weights = store.manifest(base_part(base, engine))["weights"]
    if engine == ITG:
        return CubeDecoder(grammar.scorer, language, weights)
    tables = [
        load_shared(store, PhraseTable.load, base_part(base, engine)),
        PhraseTable.load(store.folder(model_part(manifest, engine))),
    ]
    return StackDecoder(tables, language, weights)
