import pytest

from services.generator.voice import Voices
from services.generator.writing import write_verses
from services.ingest.pipeline import ingest_folder
from services.trainer.training import SHIPPED_BASE, Trainer
from shared.catalogues import Catalogues, Song
from shared.errors import SixteenError
from shared.models import Models
from shared.options import WriteOptions
from shared.vocabulary import Vocabulary

BRIEF = 0.03  # minutes


def verse(store, artist):
    return write_verses(Voices(store).promoted(artist), WriteOptions(lines=4))[0]["lines"]


def add(store, artist, lines):
    Catalogues(store).publish(artist, 1, [Song(artist, "One", [lines])], "upload")


def test_the_shipped_base_is_small():
    assert sum(file.stat().st_size for file in SHIPPED_BASE.iterdir()) < 15_000_000


def test_too_little_text_says_how_much_is_needed(store):
    add(store, "Me", ["Just one line"])
    trainer = Trainer(store, "cpu")
    for train in (lambda: trainer.train_artist("Me"), trainer.train_changed):
        with pytest.raises(SixteenError, match="has 3 words, and training needs at least 200"):
            train()
    with pytest.raises(SixteenError, match="at least 40,000 words"):
        trainer.train_base()
    assert Models(store).bases() == []


def test_a_new_artist_brings_their_own_words_and_changes_nobody_else(trained_copy):
    store, before = trained_copy, verse(trained_copy, "trap")
    add(store, "Me", [f"Damn, we rode through Zorbville at {hour} in the rain" for hour in range(30)])
    result = Trainer(store, "cpu").train_changed(BRIEF)
    [model] = result["models"]
    assert (model["artist"], model["version"], model["base"], model["catalogue"]) == ("Me", 1, 1, 1)
    assert "Zorbville" in Vocabulary.load(Models(store).folder("Me", 1)).spellings
    assert "--language explicit" in result["notices"][0]
    assert "Zorbville" not in Voices(store).promoted("trap").vocabulary.spellings
    assert verse(store, "trap") == before

    Models(store).promote("Me", 1)
    assert Trainer(store, "cpu").train_changed(BRIEF)["models"] == []


def test_a_new_base_records_its_catalogues_and_serves_only_after_retraining(trained_copy, sample):
    store, before = trained_copy, verse(trained_copy, "trap")
    ingest_folder(store, sample)
    trainer = Trainer(store, "cpu")
    base = trainer.train_base(0.08)["base"]
    assert (base["version"], base["shipped"]) == (2, None)
    assert base["catalogues"] == {"battle": 1, "boom-bap": 1, "storyteller": 1, "trap": 1}
    assert verse(store, "trap") == before

    voices = Voices(store)
    assert voices.promoted("trap").manifest["base"] == 1
    [model] = trainer.train_artist("trap", BRIEF)["models"]
    assert (model["version"], model["base"]) == (2, 2)
    assert voices.promoted("trap").manifest["base"] == 1
    Models(store).promote("trap", 2)
    assert voices.promoted("trap").manifest["base"] == 2


def test_cancelled_training_saves_nothing(trained_copy):
    def cancel(share, doing):
        if share > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        Trainer(trained_copy, "cpu").train_artist("trap", 1, cancel)
    assert len(Models(trained_copy).versions("trap")) == 1
    assert list(trained_copy.folder("drafts").iterdir()) == []
