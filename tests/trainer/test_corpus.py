import numpy as np
import pytest
import torch

from services.trainer.corpus import Corpus, encode, hold_out
from services.trainer.lexicon import Lexicon
from shared.catalogues import Song
from shared.vocabulary import NO_BUDGET, VERSE, key, split


def song(*lines, title="One"):
    return Song("Me", title, [list(lines)])


def test_lines_keep_their_order_and_words_are_reversed():
    text = song("Rain falls, slowly", "We wait")
    vocabulary = Lexicon([text]).vocabulary(100)
    tokens = [vocabulary.spellings[token] for token in encode(text.verses[0], vocabulary)]
    assert tokens == ["<verse>", "slowly", ",", "falls", "rain", "<line>", "wait", "we", "<line>"]
    assert Corpus.of([text], vocabulary, {}).budgets.tolist() == [4, 2, 2, 1, 0, 2, 1, 0, NO_BUDGET]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("so i said im comin' to Harlem", "So I said I'm comin' to Harlem"),
        ("'cause we dont wait, ever", "'Cause we don't wait, ever"),
        ("We Ride The Bus All Night", "We ride the bus all night"),
        ("WE RIDE THE BUS", "We ride the bus"),
        ("the DJ spent $100 on hip-hop!", "The DJ spent $100 on hip-hop"),
    ],
)
def test_a_line_comes_back_as_a_person_would_type_it(typed, shown):
    vocabulary = Lexicon([song(typed, typed, "just 'cause")]).vocabulary(100)
    assert vocabulary.render(vocabulary.index[key(token)] for token in split(typed)) == shown


def test_an_artist_adds_words_after_the_bases():
    base = Lexicon([song("we ride the bus")]).vocabulary(100)
    own = Lexicon([song("we ride to Zorbville", "back from Zorbville")]).vocabulary(100, base)
    assert own.spellings[: len(base)] == base.spellings
    assert set(own.spellings[len(base) :]) == {"to", "Zorbville", "back", "from"}


def test_a_name_does_not_put_a_capital_on_a_common_word():
    base = Lexicon([song("we get rich", "I know Paris")]).vocabulary(100)
    own = Lexicon([song(*["call me Rich, we in Paris"] * 3)]).vocabulary(100, base)
    assert {"rich", "Paris"} <= set(own.spellings)


def test_a_song_keeps_its_side_as_the_catalogue_grows():
    songs = [song("a line", title=str(number)) for number in range(300)]
    training, held = hold_out(songs)
    assert 5 <= len(held) == 300 - len(training) <= 30
    assert hold_out(songs[:200])[1] == [one for one in held if int(one.title) < 200]


def test_one_song_still_has_two_sides():
    lines = [f"line {number}" for number in range(32)]
    training, held = ([line for part in side for line in part.verses[0]] for side in hold_out([song(*lines)]))
    assert training
    assert held
    assert sorted(training + held) == sorted(lines)


def test_an_epoch_has_every_verse_and_each_target_is_the_next_token():
    songs = [song(f"{word} and more", f"more {word}") for word in ("rain", "snow", "hail", "wind", "fog")]
    corpus = Corpus.of(songs, Lexicon(songs).vocabulary(100), {})
    shuffled = corpus.shuffled(np.random.default_rng(0))

    def verses(tokens):
        return sorted(part.tolist() for part in np.split(tokens, np.flatnonzero(tokens == VERSE)[1:]))

    assert verses(shuffled.tokens) == verses(corpus.tokens)
    batches = list(shuffled.batches(2, 5, torch.device("cpu")))
    tokens, targets = torch.cat([b.tokens for b in batches]), torch.cat([b.targets for b in batches])
    assert torch.equal(tokens[1:], targets[:-1])
    assert tokens.T.flatten().tolist() == shuffled.tokens.tolist()
