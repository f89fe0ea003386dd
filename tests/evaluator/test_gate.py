"""The gate, on real models: examined by the trainer, heard by the generator, and judged by the evaluator."""

import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from services.evaluator import gate, promotion
from services.evaluator.scoring import Reference
from services.generator.audition import hear
from services.generator.voice import Voices
from services.generator.writing import write_verses
from services.ingest.editing import delete_songs
from services.trainer.examination import _by_line, examine
from services.trainer.training import Trainer
from shared.catalogues import Catalogues, Song, save_songs
from shared.errors import ConflictError, DamagedError
from shared.messages import Trial
from shared.models import UNSEEN, WEIGHTS, Models
from shared.options import WriteOptions
from shared.phonetics.pronouncer import Pronouncer
from shared.promotions import Promotions
from shared.vocabulary import LINE, UNKNOWN

BRIEF = 0.01  # minutes


@pytest.fixture
def store(trained_copy, configure):
    configure(gate_verses=2)
    return trained_copy


def noisy(scale):
    rng = np.random.default_rng(0)
    return lambda saved: saved | {"bias": saved["bias"] + rng.normal(0, scale, len(saved["bias"])).astype(np.float32)}


def republish(store, change=dict, files=(WEIGHTS, UNSEEN), **manifest):
    """Model 1 as a new version, with sound checksums, so that only its quality can tell against it."""
    models = Models(store)
    with store.draft() as draft:
        for file in models.folder("trap", 1).glob("*.*"):
            shutil.copy(file, draft)
        for name in files:
            save_file(change(load_file(draft / name)), draft / name)
        return models.add(draft, models.manifest("trap", 1) | manifest)


def through_gate(store, model):
    voices = Voices(store)

    def write(artist, version, seed):
        return write_verses(voices.version(artist, version), WriteOptions(seed=seed))[0]["lines"]

    trials = hear(write, [Trial().load(examine(store, model))])
    [verdict] = promotion.promote(store, trials)
    assert promotion.promote(store, trials) == [verdict]
    assert verdict["passed"] == (Models(store).promoted("trap") == model["version"])
    return verdict


def failed(verdict):
    return {check["name"] for check in verdict["checks"] if not check["passed"]}


def spoil(store, version):
    (Models(store).folder("trap", version) / WEIGHTS).write_bytes(b"not weights")


def test_an_equally_good_model_passes_and_can_be_rolled_back_for_good(store):
    verdict = through_gate(store, republish(store))
    assert (verdict["passed"], verdict["rival"]) == (True, 1)
    assert {check["name"] for check in verdict["checks"]} >= {"unseen_loss", "novelty", "rhyme_density"}
    promotions = Promotions(store)
    promotions.serve("trap", promotions.previous("trap"))
    assert Trainer(store, "cpu").train_changed(BRIEF)["models"] == []
    assert (promotions.models.promoted("trap"), promotions.previous("trap")) == (1, None)


@pytest.mark.parametrize(("files", "check"), [((WEIGHTS, UNSEEN), "unseen_loss"), ((WEIGHTS,), "saved_loss")])
def test_a_worse_model_is_held_back_until_an_operator_overrides(store, files, check):
    verdict = through_gate(store, republish(store, noisy(2), files))
    assert check in failed(verdict)
    assert "nats a word" in promotion.notice(verdict)
    assert Trainer(store, "cpu").train_changed(BRIEF)["models"] == []
    Promotions(store).serve("trap", 2)
    assert Voices(store).promoted("trap").manifest["version"] == 2
    assert Promotions(store).verdict("trap", 2) == verdict


def test_a_first_model_passes_unless_it_is_damaged(store):
    store.remove("artists/trap/promotions")
    assert "base_loss" in failed(through_gate(store, republish(store, noisy(3))))
    assert "base_loss" in failed(through_gate(store, republish(store, noisy(np.nan))))
    assert through_gate(store, republish(store))["reasons"] == ["It is the artist's first model."]


def test_a_model_retrained_after_a_deletion_passes(store):
    delete_songs(store, "trap", [song.id for song in Catalogues(store).songs("trap", 1)[6:]])
    [model] = Trainer(store, "cpu").train_changed(BRIEF)["models"]
    verdict = through_gate(store, model)
    assert (verdict["passed"], verdict["reasons"]) == (True, ["Model 1 learned from lyrics that have been deleted."])


def test_a_corrupt_file_is_never_promoted_and_one_that_serves_is_replaced(store):
    model = republish(store)
    spoil(store, 2)
    assert "weights.safetensors is damaged" in through_gate(store, model)["reasons"][0]
    with pytest.raises(ConflictError, match="damaged"):
        Promotions(store).serve("trap", 2)

    Models(store).promote("trap", republish(store)["version"])
    spoil(store, 3)
    assert Voices(store).promoted("trap").manifest["version"] == 1
    spoil(store, 1)
    with pytest.raises(DamagedError):
        Voices(store).promoted("trap")
    [model] = Trainer(store, "cpu").train_changed(BRIEF)["models"]
    assert through_gate(store, model)["reasons"] == ["Model 3 is damaged."]


def test_a_rival_is_not_credited_for_verses_that_it_has_learned(store):
    """The songs swap titles, so those that are now held out are among the ones that model 1 was adapted to."""
    catalogues = Catalogues(store)
    songs = catalogues.songs("trap", 1)
    with store.draft() as draft:
        save_songs([Song(song.artist, songs[n - 1].title, song.verses) for n, song in enumerate(songs)], draft)
        catalogues.publish(draft, catalogues.find("trap") | {"version": 2})
    losses = examine(store, republish(store, catalogue=2))["losses"]
    assert "unseen_loss" not in losses
    assert all(new == old for _, new, old in losses["seen_loss"])


def test_losses_are_compared_only_on_words_that_both_models_know():
    new = np.array([[10], [11], [LINE], [12], [LINE]]), np.array([[1.0], [9.0], [3.0], [4.0], [2.0]])
    old = np.array([[20], [UNKNOWN], [LINE], [22], [LINE]]), np.array([[2.0], [0.1], [4.0], [4.0], [4.0]])
    assert _by_line(new, old) == [[2, 2.0, 3.0], [2, 3.0, 4.0]]


@pytest.fixture(scope="module")
def judged(trained):
    """Real verses as a model's: some from a catalogue, and others that are not in it."""
    songs = Catalogues(trained).songs("trap", 1)
    reference = Reference(songs[:20], 1)
    seen, fresh = ([max(song.verses, key=len) for song in part] for part in (songs[:10], songs[20:]))
    trial = Trial().load({"artist": "trap", "model": 2, "rival": 1})
    density = reference.profile(Pronouncer()).mean["rhyme_density"]

    def judge(new, old=fresh, **more):
        return failed(gate.judge(trial | {"verses": [new, old]} | more, density, reference, Pronouncer()))

    return judge, seen, fresh


def test_verses_that_copy_or_stop_rhyming_like_the_artist_fail(judged):
    judge, seen, fresh = judged
    assert judge(fresh[::-1]) == set()
    assert judge(seen) == {"novelty"}
    assert judge(fresh, seen) == set()
    chant = 5 * [8 * ["The cat sat flat, a fat rat spat", "A bat that sat, a hat, a mat"]]
    assert judge(2 * chant) == {"rhyme_density"}


def test_a_difference_must_be_both_large_and_sure(judged):
    judge, _, fresh = judged
    for lines, held in (
        (50 * [[8, 5.05, 5.0]], False),
        (50 * [[8, 5.2, 5.0]], True),
        (2 * [[8, 7.0, 5.0], [8, 3.6, 5.0]], False),
    ):
        assert bool(judge(fresh, losses={"unseen_loss": lines})) == held


def test_pruning_keeps_the_newest_the_serving_and_the_way_back(store, configure):
    configure(keep_models=2)
    models, promotions = Models(store), Promotions(store)
    for base in (2, 3, 4, 5):
        store.mark(f"bases/{base}", {"version": base, "catalogues": {}})
    for base in (2, 2, 3, 5, 5):
        republish(store, files=(), base=base)
    promotions.record("trap", {"model": 4, "passed": False})
    for version in (2, 3):
        models.promote("trap", version)
    promotions.prune()
    assert (models.numbers("trap"), store.versions("bases")) == ([2, 3, 5, 6], [2, 4, 5])
    assert promotions.verdict("trap", 4)


def test_an_old_catalogue_goes_once_nothing_that_learned_from_it_is_kept(store, monkeypatch):
    catalogues = Catalogues(store)
    for version in range(2, 7):
        with store.draft() as draft:
            catalogues.publish(draft, {"artist": "trap", "version": version})
    store.mark("bases/2", {"version": 2, "catalogues": {"Trap": 3}})

    def kept():
        Promotions(store).prune()
        return store.versions("artists/trap/catalogues")

    assert kept() == [1, 2, 3, 4, 5, 6]  # a training may still be reading any of them
    monkeypatch.setattr("shared.catalogues.age", lambda manifest: 25 * 3600 * (manifest["version"] < 6))
    assert kept() == [1, 3, 5, 6]
