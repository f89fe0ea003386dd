import numpy as np
import pytest
import torch

from services.generator.transduction.engines import load_decoder
from services.generator.transduction.grammar import load_grammar
from services.generator.voice import Voices
from services.generator.writing import write_verses
from services.ingest.editing import delete_artist
from services.trainer.responses.bitext import Bitext
from services.trainer.responses.fitting import ResponseFitter
from services.trainer.training import Trainer
from shared.catalogues import Catalogues
from shared.errors import ConflictError
from shared.models import Models
from shared.options import WriteOptions
from shared.progress import silent
from shared.transduction.rules import RuleCounts
from shared.vocabulary import Vocabulary, key

BRIEF = 0.005  # minutes


def tokens(store, artist, line, version=1):
    return [Vocabulary.load(Models(store).folder(artist, version)).index[key(word)] for word in line.split()]


def answer(store, artist, engine, line, version=1):
    models = Models(store)
    vocabulary = Vocabulary.load(models.folder(artist, version))
    model = models.manifest(artist, version)
    decoder = load_decoder(models, model, engine, load_grammar(models, model))
    [best] = decoder.decode(tokens(store, artist, line, version), np.ones(len(vocabulary), bool), 1)
    return vocabulary.render(best.tokens)


def test_plain_training_gives_a_grammar_that_knows_rhymes_and_names_the_command_for_the_rest(trained):
    models, model = Models(trained), Models(trained).manifest("trap", 1)
    night, light, money = tokens(trained, "trap", "night light money")
    grammar = load_grammar(models, model)
    [row] = grammar.associations([night])
    assert len(row) == len(Vocabulary.load(models.folder("trap", 1)))
    assert row[light] > 2 > 0.5 > row[money]
    assert (1, 1) in grammar.align([money, night], [money, light])
    for engine in ("itg", "pbsmt"):
        with pytest.raises(ConflictError, match=f"`sixteen train --artist trap --engine {engine}`"):
            load_decoder(models, model, engine, grammar)


def test_a_model_left_without_its_grammar_writes_as_before_and_training_adds_only_that(trained_copy):
    store, models = trained_copy, Models(trained_copy)
    before = write_verses(Voices(store).promoted("trap"), WriteOptions(lines=2))
    for entry in ("bases/1/grammar", "artists/trap/models/1/grammar"):
        store.remove(entry)
    assert write_verses(Voices(store).promoted("trap"), WriteOptions(lines=2)) == before
    with pytest.raises(ConflictError, match="sixteen train --artist trap"):
        load_grammar(models, models.manifest("trap", 1))

    result = Trainer(store, "cpu").train_changed(BRIEF)
    assert (result["models"], result["added"]) == ([], [{"artist": "trap", "model": 1, "engine": "fused"}])
    assert (len(models.bases()), len(models.versions("trap"))) == (1, 1)
    assert load_grammar(models, models.manifest("trap", 1)).associations(tokens(store, "trap", "night")).max() > 2
    assert Trainer(store, "cpu").train_changed(BRIEF)["added"] == []


def test_engines_are_added_to_a_model_and_pass_to_the_next(trained_copy, send, share_vowels):
    store, trainer, line = trained_copy, Trainer(trained_copy, "cpu"), "I was working on the block all night"
    assert trainer.train_artist("trap", BRIEF, engine="itg")["models"] == []
    assert share_vowels(line, answer(store, "trap", "itg", line))
    assert trainer.train_changed(BRIEF, engine="pbsmt")["models"] == []
    assert len(answer(store, "trap", "pbsmt", line).split()) > 3

    verses = (f"Number {n} went to Zorbville\nThen {n} more came from Quorbville" for n in range(40))
    send({"One.txt": "\n\n".join(verses)}, "trap", store)
    assert [model["version"] for model in trainer.train_changed(BRIEF)["models"]] == [2]
    for engine in ("itg", "pbsmt"):
        assert answer(store, "trap", engine, "went to Zorbville", 2).lower().endswith("orbville")


def test_a_catalogue_with_no_pairs_answers_from_the_base(trained_copy, send):
    words = Vocabulary.load(Models(trained_copy).base_folder(1)).spellings[200:500]
    send({f"{n}.txt": "And the " + " ".join(words[n::20]) for n in range(20)}, "Me", trained_copy)
    catalogues = Catalogues(trained_copy)
    assert not len(Bitext.of(catalogues, [catalogues.find("Me")], Vocabulary([], [], [])).pairs)
    Trainer(trained_copy, "cpu").train_artist("Me", BRIEF, engine="itg")
    Trainer(trained_copy, "cpu").train_artist("Me", BRIEF, engine="pbsmt")
    assert all(answer(trained_copy, "Me", engine, "all night") for engine in ("itg", "pbsmt"))


def test_a_stutter_is_corrected_or_its_pairs_are_filtered_out(store, send):
    send(
        {"One.txt": "I ran ran all through the night\nWe came up to the light\nYou left the door\nI want some more"},
        "Me",
    )
    catalogues = Catalogues(store)
    vocabulary = Vocabulary(["<unknown>", "<verse>", "<line>", ",", "ran", "night"], [], [])
    corrected, filtered = (
        Bitext.of(catalogues, catalogues.all(), vocabulary, disfluency=how) for how in ("correct", "filter")
    )
    assert (corrected.line(0), corrected.pairs.tolist()) == ([0, 4, 0, 0, 0, 5], [[0, 1], [2, 3]])
    assert (filtered.line(0), filtered.pairs.tolist()) == ([], [[2, 3]])


def test_a_base_of_ones_own_learns_the_pairs_that_are_asked_for(trained_copy):
    store, models = trained_copy, Models(trained_copy)
    base, sizes = models.bases()[0] | {"shipped": None, "catalogues": {"trap": 1}}, {}
    for selection in ("phonetic-hmm", "adjacent"):
        store.remove("bases/1/grammar")
        ResponseFitter(store, torch.device("cpu"), selection).fit(base, None, ["fused"], 0, silent)
        assert store.manifest("bases/1/grammar")["selection"] == selection
        sizes[selection] = RuleCounts.load(store.folder("bases/1/grammar")).structure.sum()
    assert sizes["phonetic-hmm"] != sizes["adjacent"]


def test_nothing_is_left_of_an_artist_deleted_while_their_grammar_is_induced(trained_copy, monkeypatch):
    store, models = trained_copy, Models(trained_copy)
    store.remove("artists/trap/models/1/grammar")
    monkeypatch.setattr(RuleCounts, "save", lambda *_: delete_artist(store, "trap"))
    with pytest.raises(ConflictError, match="deleted"):
        ResponseFitter(store, torch.device("cpu")).fit(
            models.bases()[0], models.manifest("trap", 1), ["fused"], 0, silent
        )
    assert store.names("artists") == store.names("drafts") == []
