import shutil

import pytest
from marshmallow import ValidationError

from services.evaluator.originality import Originality
from services.generator.voice import Voices
from services.generator.writing import write_verses
from services.trainer.training import Trainer
from shared import language
from shared.catalogues import Catalogues
from shared.errors import ConflictError, SixteenError
from shared.messages import TrainRequest
from shared.options import UNCONSTRAINED_ENGINES, WriteOptions
from shared.store import Store
from shared.text import verse_words, words
from shared.writing_messages import WriteRequest

each_engine = pytest.mark.parametrize("engine", UNCONSTRAINED_ENGINES)


@pytest.fixture(scope="module")
def both(trained, tmp_path_factory, small_lstm):
    store = Store(shutil.copytree(trained.root, tmp_path_factory.mktemp("both") / "store"))
    for engine in UNCONSTRAINED_ENGINES:
        result = Trainer(store, "cpu", weight_noise=0.01).train_artist("trap", engine=engine)
        assert (result["models"], result["added"]) == ([], [{"artist": "trap", "model": 1, "engine": engine}])
    return store


@pytest.fixture(scope="module")
def songs(both):
    return Catalogues(both).songs("trap", 1)


@pytest.fixture(scope="module")
def write(both):
    voice = Voices(both).promoted("trap")
    return lambda engine, **options: [
        one["lines"] for one in write_verses(voice, WriteOptions(engine=engine, **options))
    ]


def test_a_high_order_gives_its_verses_back_unless_the_guard_is_on(write, songs):
    known, originality = [list(map(words, verse)) for song in songs for verse in song.verses], Originality(songs)
    for verse in write("ngram", order=50, count=5, max_copy=None, language="uncensored"):
        assert list(map(words, verse)) in known
    for limit in (6, 3):
        verses = write("ngram", order=50, count=5, max_copy=limit, language="uncensored")
        assert max(originality.judge(verse, 5)[0]["longest_copy"] for verse in verses) == limit


@each_engine
def test_a_seed_gives_its_verse_in_the_catalogues_words(write, songs, engine):
    verses = write(engine, count=4, seed=7)
    assert write(engine, seed=9) == [verses[2]]
    assert len(set(map(len, verses))) > 1
    assert {word for verse in verses for word in verse_words(verse)} <= {w for song in songs for w in song.words()}


@each_engine
def test_lines_a_first_line_and_bans_are_met(write, engine):
    assert {"the", "my"} <= set(verse_words(write(engine, lines=40)[0]))
    [verse] = write(engine, lines=40, first_line="Zorbly nights, again", ban=["the", "my", "and I"])
    assert (len(verse), verse[0]) == (40, "Zorbly nights, again")
    assert all(map(words, verse))
    assert not any(f" {banned} " in f" {' '.join(verse_words(verse))} " for banned in ("the", "my", "and i"))


@each_engine
def test_language_is_filtered(write, engine, monkeypatch):
    monkeypatch.setattr("services.generator.rules.level", lambda word: int(word == "the") or language.level(word))
    assert "the" in verse_words(write(engine, lines=40, language="explicit")[0])
    assert "the" not in verse_words(write(engine, lines=40)[0])


def test_with_every_word_banned_it_says_so(write, songs):
    with pytest.raises(SixteenError, match="Ban less"):
        write("ngram", ban=list({word for song in songs for word in song.words()}))


@each_engine
@pytest.mark.parametrize(
    "asked",
    [
        {"scheme": "AABB"},
        {"syllables": 8},
        {"rhyme_depth": 2},
        {"topic": "rain"},
        {"include": ["rain"]},
        {"end_word": "rain"},
        {"structure": "hook"},
    ],
)
def test_a_control_that_it_cannot_meet_is_refused_by_name(write, engine, asked):
    [name] = asked
    assert list(WriteRequest().validate({"engine": engine} | asked)) == [name]
    with pytest.raises(SixteenError, match=f"{engine} cannot meet --{name.replace('_', '-')}"):
        write(engine, **asked)


@pytest.mark.parametrize(
    ("schema", "asked", "field"),
    [
        (WriteRequest, {"order": 4}, "order"),
        (TrainRequest, {"engine": "ngram", "weight_noise": 0.1}, "weight_noise"),
        (TrainRequest, {"engine": "ngram", "base": True}, "engine"),
    ],
)
def test_an_option_of_another_engine_is_refused(schema, asked, field):
    with pytest.raises(ValidationError, match=field):
        schema().load(asked)


@each_engine
def test_an_untrained_engine_names_its_command(trained, engine):
    with pytest.raises(ConflictError, match=f"`sixteen train --artist trap --engine {engine}`"):
        write_verses(Voices(trained).promoted("trap"), WriteOptions(engine=engine))


@pytest.mark.parametrize(("engine", "noise", "kept"), [("lstm", None, 0.01), ("lstm-free", 0.02, 0.02)])
def test_the_next_model_has_both_and_their_noise_unless_other_is_asked_for(both, tmp_path, engine, noise, kept):
    store = Store(shutil.copytree(both.root, tmp_path / "copy"))
    Trainer(store, "cpu", weight_noise=noise).train_artist("trap", 0.001, engine=engine)
    assert store.manifest("artists/trap/models/2/lstm-free")["weight_noise"] == kept
    assert store.exists("artists/trap/models/2/ngram")
