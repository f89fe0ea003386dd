import functools
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.generator import responding
from services.generator.lstm import fused
from services.generator.voice import Voices
from services.trainer.training import Trainer
from shared import language
from shared.errors import ConflictError, SixteenError
from shared.options import RESPONSE_ENGINES, RespondOptions
from shared.store import Store
from shared.text import verse_words, words
from shared.vocabulary import key

CHALLENGES = [
    "You talk a big game but you never left the block",
    "my nights are long and zorbly",
    "Nobody in this city can touch me",
    "Go",
    "I keep my money in the bank, you keep yours in a dream",
]


@pytest.fixture(scope="module")
def every_engine(trained, tmp_path_factory):
    store = Store(shutil.copytree(trained.root, tmp_path_factory.mktemp("engines") / "store"))
    for engine in RESPONSE_ENGINES[1:]:
        Trainer(store, "cpu").train_artist("trap", 0.05, engine=engine)
    return Voices(store).promoted("trap")


def respond(voice, *challenges, **options):
    return responding.respond(voice, RespondOptions(challenge=challenges, **options))[0]


@settings(max_examples=15)
@given(challenge=st.sampled_from(CHALLENGES), seed=st.integers(0, 2**50))
def test_fused_answers_rhyme_on_different_words_best_first(voice, share_vowels, challenge, seed):
    answers = respond(voice, challenge, count=3, seed=seed)
    assert len({words(one["lines"][0])[-1] for one in answers}) == 3
    assert all(share_vowels(one["lines"][0], challenge) for one in answers)
    assert [one["merit"] for one in answers] == sorted((one["merit"] for one in answers), reverse=True)


@pytest.mark.parametrize("engine", RESPONSE_ENGINES)
def test_every_engine_keeps_the_rules_and_shows_its_alignment(every_engine, songs, longest_copy, engine):
    asked = [*CHALLENGES, " ".join(songs[0][:10]), "shit damn fuck, you got no money (yeah)"]
    answers = respond(every_engine, *asked, engine=engine, count=2, lines=2, ban=["money", "I'm", "in the"], max_copy=3)
    assert {one["challenge"] for one in answers} == set(asked)
    assert sum(len(one["alignment"]) for one in answers) > len(answers)
    for one in answers:
        said = verse_words(one["lines"])
        assert len(set(one["lines"])) == 2
        assert longest_copy(one["lines"]) <= 3
        assert not any(map(language.level, said))
        assert not {"money", "i'm"} & set(said)
        assert " in the " not in f" {' '.join(said)} "
        for link in one["alignment"]:
            assert link["words"] == [
                one["challenge"][slice(*link["challenge"])],
                one["lines"][0][slice(*link["response"])],
            ]


@pytest.mark.parametrize("engine", RESPONSE_ENGINES[1:])
def test_a_challenge_from_the_catalogue_does_not_count_towards_a_copy(every_engine, songs, monkeypatch, engine):
    seen = []
    monkeypatch.setattr("services.generator.rules.Rules.objection", lambda _, lines: seen.extend(lines))
    [answer] = respond(every_engine, " ".join(songs[0][:10]), engine=engine)
    assert [line.text for line in seen] == answer["lines"]


@pytest.mark.parametrize("engine", RESPONSE_ENGINES[1:])
def test_a_decoder_finds_its_way_round_the_lines_that_it_knows_by_heart(every_engine, songs, longest_copy, engine):
    asked = [" ".join(song[:12]) for song in songs[:20]]
    answers = respond(every_engine, *asked, engine=engine)
    assert len(answers) == len(asked)
    assert max(longest_copy(one["lines"]) for one in answers) <= 6


def test_an_engine_that_is_not_trained_names_the_command(voice):
    with pytest.raises(ConflictError, match="sixteen train --artist trap --engine itg"):
        respond(voice, *CHALLENGES, engine="itg")


def test_a_longer_answer_goes_on_in_couplets(voice, share_vowels):
    [answer] = respond(voice, CHALLENGES[0], lines=4)
    first, second, third, fourth = answer["lines"]
    assert share_vowels(CHALLENGES[0], first)
    assert share_vowels(first, second)
    assert share_vowels(third, fourth)


@pytest.mark.parametrize("engine", RESPONSE_ENGINES)
def test_a_battle_does_not_repeat_itself(every_engine, engine):
    history = []
    for _ in range(8):
        [answer] = respond(every_engine, CHALLENGES[0], history=history, engine=engine)
        history += [CHALLENGES[0], *answer["lines"]]
    assert len(set(history[1::2])) == 8
    assert engine != "fused" or len({words(line)[-1] for line in history[1::2]}) == 8


def test_the_way_a_challenge_was_saved_does_not_change_its_answer(voice):
    typed = [
        "Café gone cold and I'm late",
        "Cafe\u0301\u00a0gone cold and I’m late ",
        "\x1b[1mCafé gone cold and I'm late\x1b[0m",
    ]
    assert len({one["lines"][0] for one in respond(voice, *typed)}) == 1


def test_an_answer_is_the_same_alone_and_in_a_file(voice):
    assert respond(voice, *CHALLENGES, seed=3)[2] == respond(voice, CHALLENGES[2], seed=3)[0]


@pytest.mark.parametrize("engine", RESPONSE_ENGINES)
def test_any_challenge_gets_an_answer_or_a_reason(every_engine, engine):
    asked = ["on and on " * 190, "first line here\nand a second one", "zorbly", "?!", "привет", "[Verse 1]", " "]
    answers, notices = responding.respond(every_engine, RespondOptions(challenge=asked, engine=engine))
    assert [one["challenge"] for one in answers] == asked[:3]
    assert [notice.split("'")[1] for notice in notices] == asked[3:6]
    with pytest.raises(SixteenError, match="no word that Sixteen can hear"):
        respond(every_engine, "🔥🔥", engine=engine)


def test_the_grammar_steers_fused(voice, songs, monkeypatch):
    asked, index = [" ".join(song[20:29]) for song in songs[:25]], voice.vocabulary.index

    def associated(weight):
        blend = fused.Blend(weight, 0, 0)
        monkeypatch.setitem(responding.ENGINES, "fused", functools.partial(fused.answer, blend=blend))
        pairs = ((one["challenge"], one["lines"][0]) for one in respond(voice, *asked))
        tokens = ([[index.get(key(word), 0) for word in words(line)] for line in pair] for pair in pairs)
        return np.mean([voice.telling[a] @ voice.grammar.associations(a)[:, b[:-1]].max(1).clip(0) for a, b in tokens])

    assert associated(2) > 1.15 * associated(0)
