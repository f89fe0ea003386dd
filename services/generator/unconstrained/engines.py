"""Engines `lstm-free` and `ngram`: Potash et al.'s models, held to the rules that every engine keeps."""

import functools
from pathlib import Path

import numpy as np

from services.generator.rules import Rules
from services.generator.transduction.sharing import load_shared
from services.generator.unconstrained.lstm import FreeLSTM, Reading
from services.generator.unconstrained.ngram import NGramModel
from services.generator.unconstrained.sampling import Chances, Sampler
from services.generator.voice import Voice
from shared.options import NGRAM, ORDER, WriteOptions
from shared.text import Verse
from shared.transduction.parts import model_part, require
from shared.verse_tokens import TOKENS
from shared.vocabulary import Vocabulary


def _load_ngram(folder: Path) -> tuple[Vocabulary, NGramModel]:
    vocabulary = Vocabulary.load(folder)
    return vocabulary, NGramModel(np.load(folder / TOKENS), len(vocabulary))


def _load_lstm(folder: Path) -> tuple[Vocabulary, FreeLSTM]:
    return Vocabulary.load(folder), FreeLSTM(folder)


def _model(voice: Voice, options: WriteOptions) -> tuple[Vocabulary, Chances]:
    store, entry = voice.models.store, model_part(voice.manifest, options.engine)
    require(store, voice.manifest, options.engine)
    if options.engine == NGRAM:
        vocabulary, counts = load_shared(store, _load_ngram, entry)
        return vocabulary, functools.partial(counts.chances, options.order or ORDER)
    vocabulary, network = load_shared(store, _load_lstm, entry)
    return vocabulary, Reading(network).chances


def write(voice: Voice, options: WriteOptions, seed: int) -> list[Verse]:
    rules, rng = Rules(voice, options), np.random.default_rng(seed)
    if options.first_line:
        rules.bans.refuse("--first-line", options.first_line)
    return [Sampler(*_model(voice, options), rng, rules, options.lines, options.temperature).write(options.first_line)]
