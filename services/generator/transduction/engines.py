"""The paper's two engines, loaded for an artist."""

from services.generator.transduction.grammar import load_grammar
from services.generator.transduction.sharing import load_shared
from shared.models import Models
from shared.store import Json
from shared.transduction.cube_pruning import CubeDecoder
from shared.transduction.language_model import LanguageModel, NGrams
from shared.transduction.parts import ITG, LANGUAGE_MODEL, base_entry, model_entry, require
from shared.transduction.phrase_table import PhraseTable
from shared.transduction.search import Decoder, Hypothesis
from shared.transduction.stack_decoding import StackDecoder

__all__ = ["Decoder", "Hypothesis", "load_decoder"]


def load_decoder(models: Models, manifest: Json, engine: str) -> Decoder:
    """`itg` or `pbsmt`, for an artist model. The base's parts are loaded once for all of its artists."""
    store, base, own = models.store, base_entry(manifest["base"]), model_entry(manifest)
    require(store, manifest, engine)
    shared = load_shared(store, NGrams.load, f"{base}/{LANGUAGE_MODEL}")
    mixture = store.manifest(f"{own}/{LANGUAGE_MODEL}")
    ngrams = NGrams.load(store.folder(f"{own}/{LANGUAGE_MODEL}"))
    language = LanguageModel([(1 - mixture["share"], shared), (mixture["share"], ngrams)], mixture["words"])
    weights = store.manifest(f"{base}/{engine}")["weights"]
    if engine == ITG:
        return CubeDecoder(load_grammar(models, manifest).scorer, language, weights)
    tables = [
        load_shared(store, PhraseTable.load, f"{base}/{engine}"),
        PhraseTable.load(store.folder(f"{own}/{engine}")),
    ]
    return StackDecoder(tables, language, weights)
