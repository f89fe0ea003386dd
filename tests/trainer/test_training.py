import pytest

from services.generator.voice import Voices
from services.generator.writing import write_verses
from services.ingest.editing import delete_artist
from services.ingest.pipeline import ingest_folder
from services.trainer.bases import SHIPPED_BASE
from services.trainer.training import Trainer
from shared.errors import SixteenError
from shared.models import Models
from shared.options import WriteOptions
from shared.transduction.parts import is_trained
from shared.vocabulary import Vocabulary

BRIEF = 0.03  # minutes


def verse(store, artist):
    return write_verses(Voices(store).promoted(artist), WriteOptions(lines=4))[0]["lines"]


def test_the_shipped_base_is_small():
    assert sum(file.stat().st_size for file in SHIPPED_BASE.rglob("*.*")) < 15_000_000


def test_too_little_text_says_how_much_is_needed(store, send):
    send({"One.txt": "Just one line"}, "Me")
    trainer = Trainer(store, "cpu")
    for train in (lambda: trainer.train_artist("Me"), trainer.train_changed):
        with pytest.raises(SixteenError, match="has 3 words, and training needs at least 200"):
            train()
    with pytest.raises(SixteenError, match="at least 40,000 words"):
        trainer.train_base()
    assert Models(store).bases() == []


def test_a_new_artist_brings_their_own_words_and_changes_nobody_else(trained_copy, send):
    store, before = trained_copy, verse(trained_copy, "trap")
    lines = (f"Damn, we rode through Zorbville at {hour} in the rain" for hour in range(30))
    send({"One.txt": "\n".join(lines)}, "Me", store)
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
    assert store.manifest("bases/2/grammar")["training"]["pairs"] > 1000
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
    def cancel(share, doing, curve=()):
        if share > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        Trainer(trained_copy, "cpu").train_artist("trap", 1, cancel)
    assert len(Models(trained_copy).versions("trap")) == 1
    assert list(trained_copy.folder("drafts").iterdir()) == []


@pytest.mark.parametrize(("deleted", "shipped"), [(["battle"], False), (["battle", "boom-bap", "storyteller"], True)])
def test_a_base_that_learned_from_a_deleted_artist_is_replaced(trained_copy, sample, deleted, shipped):
    store, models, trainer = trained_copy, Models(trained_copy), Trainer(trained_copy, "cpu")
    ingest_folder(store, sample)
    trainer.train_base(BRIEF)
    models.promote("trap", trainer.train_artist("trap", BRIEF)["models"][0]["version"])

    assert all(delete_artist(store, artist) for artist in deleted)
    models.purge()
    assert verse(store, "trap")  # the old model serves until there is a new one
    [model] = trainer.replace_retired(BRIEF)["models"]
    models.promote("trap", model["version"])
    models.purge()

    assert models.learned_from("battle") == []
    assert not store.exists("bases/2/grammar")
    assert is_trained(store, model, "fused")
    assert [m["base"] for m in models.versions("trap")] == [1, 1 if shipped else 3]
    assert verse(store, "trap")


def test_a_job_that_runs_again_makes_no_second_model(trained_copy):
    def die(share, doing, curve=()):
        if doing == "inducing the grammar":
            raise InterruptedError

    with pytest.raises(InterruptedError):
        Trainer(trained_copy, "cpu", "job").train_artist("trap", 0.01, die)
    [model] = Trainer(trained_copy, "cpu", "job").train_artist("trap", 0.01)["models"]
    assert (model["version"], Models(trained_copy).numbers("trap")) == (2, [1, 2])
    assert is_trained(trained_copy, model, "fused")


def test_one_artists_failure_does_not_stop_the_others(trained_copy, sample, send):
    for artist, song in zip(("Bad", "Good"), sorted((sample / "battle").iterdir()), strict=False):
        send({"song.txt": song.read_text()}, artist, trained_copy)
    (trained_copy.folder("artists/bad/catalogues/1") / "songs.jsonl").write_text("{")
    result = Trainer(trained_copy, "cpu").train_changed(0.01)
    assert [model["artist"] for model in result["models"]] == ["Good"]
    assert [failure.partition(".")[0] for failure in result["failures"]] == ["'Bad' could not be trained"]
